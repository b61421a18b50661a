// Which keys may call what. The agent goes by the method and its parameters, since the name of the tool is only the
// server's word.
import { Fault, type MethodName, type Params, type ToolName, VIEW_TOOLS } from '@deskwire/protocol/model';
import { type Policy } from './policy.ts';

type Need =
  /** Any one of these tools. */
  | readonly ToolName[]
  | 'anyKey'
  | 'notViewOnly'
  | 'allTools'
  /** It tells of every client's windows. */
  | 'allToolsAndWindows'
  | 'noLimits';

type Listed = Exclude<MethodName, `${'audit' | 'watch'}.${string}`>;

const FILES = ['FileSystem'] as const;
const TRANSFER = ['Transfer'] as const;

const NEEDS: { [M in Listed]: Need | ((params: Params<M>) => Need) } & {
  [M in MethodName]?: Need | ((params: Params<M>) => Need);
} = {
  'host.status': 'anyKey',
  'agent.status': 'anyKey',
  'hold.renew': 'anyKey',
  'hold.release': 'anyKey',
  'control.pause': 'notViewOnly',
  'control.resume': 'allTools',
  'doctor.facts': 'allTools',
  'doctor.uia': 'allTools',
  'pairing.redeem': 'noLimits',
  'lease.acquire': ['Hosts'],
  'lease.renew': ['Hosts'],
  'lease.release': ['Hosts'],

  'displays.list': ['DisplayInventory'],
  'windows.list': ['App', 'Snapshot', 'Screenshot'],
  'screen.capture': ['Screenshot', 'Snapshot'],
  'ui.snapshot': ['Snapshot'],
  'ui.find': ['Find'],
  'ui.read': ({ dom, target }) => (dom && !target ? ['Read', 'Scrape'] : ['Read']),
  'ui.locate': ({ text }) => (text ? ['Read'] : ['Find', 'Snapshot', 'Read', 'Act']),
  'ui.wait': ['WaitFor'],
  'ui.review': ['Act', 'App', 'Click', 'Type', 'Shortcut', 'MultiEdit', 'MultiSelect', 'Find', 'Read', 'WaitFor'],

  'ui.act': ({ action, via }) => (action === 'set_value' && via === 'uia' ? ['Act', 'Type'] : ['Act']),
  'ui.selectMany': ['MultiSelect'],
  'ui.editMany': ['MultiEdit'],
  'app.launch': ['App'],
  'app.start': ['App'],
  'window.arrange': ['App'],
  'pointer.click': ['Click'],
  'pointer.move': ({ drag }) => (drag ? ['Move'] : ['Move', 'Click']),
  'pointer.scroll': ['Scroll'],
  'keys.type': ['Type'],
  'keys.press': ['Shortcut'],

  'shell.run': ['PowerShell'],
  'file.read': FILES,
  'file.write': FILES,
  'file.copy': FILES,
  'file.move': FILES,
  'file.delete': FILES,
  'file.list': FILES,
  'file.info': FILES,
  'transfer.offer': TRANSFER,
  'transfer.seek': TRANSFER,
  'transfer.read': TRANSFER,
  'transfer.digest': TRANSFER,
  'transfer.begin': TRANSFER,
  'transfer.write': TRANSFER,
  'transfer.commit': TRANSFER,
  'transfer.close': TRANSFER,
  'registry.get': ['Registry'],
  'registry.list': ['Registry'],
  'registry.set': ['Registry'],
  'registry.delete': ['Registry'],
  'process.list': ['Process'],
  'process.kill': ['Process'],
  'clipboard.get': ['Clipboard'],
  'clipboard.set': ['Clipboard'],
  'notification.show': ['Notification'],
};

function needOf<M extends MethodName>(method: M, params: Params<M>): Need {
  if (method.startsWith('audit.')) return 'allToolsAndWindows';
  // A mark tells nothing to its sender, and reaches only that client's own calls.
  if (method === 'watch.mark') return 'anyKey';
  if (method.startsWith('watch.')) return ['Screenshot', 'Snapshot'];
  const table: { [N in MethodName]?: Need | ((params: Params<N>) => Need) } = NEEDS;
  const need: Need | ((params: Params<M>) => Need) = table[method] ?? 'noLimits';
  return typeof need === 'function' ? need(params) : need;
}

/** Why a key may not make a call, if it may not. */
export function refusal<M extends MethodName>(
  key: string,
  policy: Policy,
  method: M,
  params: Params<M>,
): Fault | undefined {
  const { view_only: viewOnly, tools, hidden_programs: hidden } = policy;
  const need = needOf(method, params);
  if (need === 'anyKey') return undefined;
  if (typeof need !== 'string') {
    const usable = viewOnly ? need.filter((tool) => VIEW_TOOLS.some((looks) => looks === tool)) : need;
    if (usable.length === 0) return new Fault('viewOnly', { key });
    return tools && !usable.some((tool) => tools.includes(tool)) ? new Fault('toolDenied', { key, tools }) : undefined;
  }
  if (viewOnly) return new Fault('viewOnly', { key });
  if (need === 'notViewOnly') return undefined;
  if (tools) return new Fault('keyLimited', { key, limit: 'tools' });
  if (need !== 'allTools' && hidden?.length) return new Fault('keyLimited', { key, limit: 'programs' });
  if (need === 'noLimits' && policy.folders) return new Fault('keyLimited', { key, limit: 'folders' });
  return undefined;
}
