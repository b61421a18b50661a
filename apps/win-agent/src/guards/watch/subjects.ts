// What a watcher may learn of each call. Only what is picked out here leaves, so a new method shows as its name alone.
import type {
  Chord,
  ControlInfo,
  Hit,
  MethodName,
  Params,
  RegistryKey,
  Result,
  WindowInfo,
} from '@deskwire/protocol/model';
import { recordableProgram } from '../program-name.ts';
import { mayWrite } from '../text-keys.ts';

export interface Subject {
  action?: string;
  characters?: number;
  path?: string;
  window?: WindowInfo;
  control?: ControlInfo;
}

function shortcut(chord: Chord): string {
  return chord.map((key) => (mayWrite(key, chord) ? '•' : key)).join('+');
}

const hit = (found: Hit | undefined): Subject => ({ window: found?.window, control: found?.control });
const file = ({ path }: { path: string }): Subject => ({ path });
const relocation = ({ path, destination }: Params<'file.copy'>): Subject => ({ path: `${path} → ${destination}` });
const registry = ({ key }: { key: RegistryKey }): Subject => ({ path: [key.hive, ...key.parts].join('\\') });

const SUBJECTS: { [M in MethodName]?: (params: Params<M>, result: Result<M> | undefined) => Subject } = {
  'pointer.click': ({ button, clicks }, result) => ({
    action: [button === 'left' ? '' : button, ['', 'double', 'triple'][clicks - 1]].join(' ').trim() || undefined,
    ...hit(result?.hit),
  }),
  'pointer.move': ({ drag }, result) => ({ action: drag ? 'drag' : undefined, ...hit(result?.hit) }),
  'pointer.scroll': ({ direction }, result) => ({ action: direction, ...hit(result?.hit) }),
  'keys.type': ({ text }, result) => ({
    // Even the length of a password is kept back, and only the result says whether it was one.
    characters: result?.control && !result.control.password ? text.length : undefined,
    window: result?.window,
    control: result?.control,
  }),
  'keys.press': ({ chords }, result) => ({ action: chords.map(shortcut).join(' '), window: result?.window }),
  'ui.act': ({ action }, result) => ({ action, window: result?.window, control: result?.node }),
  'ui.selectMany': (_, result) => ({ window: result?.clicks[0]?.hit.window }),
  'ui.editMany': (_, result) => ({ window: result?.fields[0]?.window }),
  'ui.wait': ({ condition }, result) => ({ action: condition, window: result?.window }),
  'ui.locate': (_, result) => ({ window: result?.window, control: result?.node }),
  'screen.capture': (_, result) => ({ window: result?.window }),
  'window.arrange': ({ action }, result) => ({ action, window: result?.before }),
  'app.launch': (_, result) => ({ action: 'launch', window: result?.window }),
  'app.start': ({ executable }, result) => ({
    action: 'launch',
    path: recordableProgram(executable, result),
    window: result?.window,
  }),
  'file.read': file,
  'file.write': file,
  'file.delete': file,
  'file.list': file,
  'file.info': file,
  'file.copy': relocation,
  'file.move': relocation,
  'transfer.offer': file,
  'transfer.begin': file,
  'registry.get': registry,
  'registry.list': registry,
  'registry.set': registry,
  'registry.delete': registry,
};

export function subjectOf<M extends MethodName>(method: M, params: Params<M>, result?: Result<M>): Subject {
  return SUBJECTS[method]?.(params, result) ?? {};
}
