import { FIRST_CRASH_CODE, type Params, type Result, Size } from '@deskwire/protocol';
import { z } from 'zod';
import { area, dialogName, windowLines, windowName, windowRef } from '../replies/describe.ts';
import { invalid, type ToolOutput } from '../replies/reply.ts';
import { count, quote } from '../replies/text.ts';
import { type Statement, stating, unchecked, unverified, verified } from '../replies/verdict.ts';
import type { ToolContext } from '../session/context.ts';
import type { Fields, Tool } from '../session/tool.ts';
import { defineTool } from './define-tool.ts';
import { pair, toPoint, windowQuery } from './targets.ts';
import { inFlowWindow, OPERATES, PLAIN_STEP, readsIn, recordChanges, textArgument } from './traits.ts';

const LAUNCH_MS = 45_000;

const input = {
  mode: z
    .enum(['launch', 'launch_executable', 'switch', 'resize', 'minimize', 'maximize', 'restore', 'close', 'list'])
    .default('launch'),
  name: windowQuery.describe('launch: Start-menu name or program. Else a window title or process; default last used'),
  handle: z.string().optional().describe('Instead of name'),
  window_loc: pair.optional().describe('resize: [x, y]'),
  window_size: pair.optional().describe('resize: [width, height]'),
  executable: z.string().max(32_000).optional().describe('launch_executable: .exe, .msi or .lnk path'),
  args: z.array(z.string()).max(1000).optional().describe('One item per argument'),
  cwd: z.string().max(32_000).optional().describe('Working folder'),
};
type Args = z.infer<z.ZodObject<typeof input>>;

/** A parameter that the mode would ignore is most likely a wrong mode. */
function rejectStrays(args: Args): void {
  const stray = (names: (keyof Args)[], mode: Args['mode']): void => {
    const name = names.find((candidate) => args[candidate] !== undefined && String(args[candidate]) !== '');
    if (name && args.mode !== mode)
      throw invalid(`${name} has no meaning in mode ${args.mode}. Pass mode=${mode}, or leave it out.`);
  };
  stray(['executable', 'args', 'cwd'], 'launch_executable');
  stray(['window_loc', 'window_size'], 'resize');
  if (args.mode === 'launch' || args.mode === 'launch_executable') stray(['handle'], 'switch');
}

function windowArgument({ name, handle }: Args): string | undefined {
  if (handle === undefined) return name;
  const text = handle.trim();
  if (!/^(0x[0-9a-f]{1,16}|\d{1,15})$/i.test(text))
    throw invalid(`handle ${quote(handle)} is not a number. Pass it like 0x1A2B or 6699.`);
  return `0x${Number(text).toString(16)}`;
}

function launchVerdict({ program, pid, exitCode, window, reused }: Result<'app.launch'>): Statement {
  const started = `started ${quote(program, 300)}${pid === undefined ? '' : ` (pid ${pid})`}`;
  if (window)
    return verified(
      `${started}. ${reused ? 'A copy that was already running took over in' : 'Its window is'} ${windowRef(window)}.`,
    );
  if (exitCode === undefined) return unchecked(`${started}. It has shown no window yet.`);
  if (exitCode === 0) return unchecked(`${started}. It exited at once with code 0 and showed no window.`);
  const end =
    exitCode >= FIRST_CRASH_CODE
      ? `crashed at once with code 0x${exitCode.toString(16).toUpperCase()}`
      : `exited at once with code ${exitCode}`;
  return unverified(`${started}, but it ${end}.`);
}

function arrangeVerdict(action: Params<'window.arrange'>['action'], result: Result<'window.arrange'>): Statement {
  const { reached, before, after, wanted, foreground, dialog } = result;
  const question = dialog && dialogName(dialog.window, dialog.content);
  if (action === 'close') {
    if (reached) return verified(`closed ${windowRef(before)}.`);
    return unverified(
      `still open: ${windowRef(after ?? before)}. ${question ? `It shows ${question}.` : 'It was asked to close and showed no dialog.'}`,
    );
  }
  if (!after) return unverified(`${windowRef(before)} closed or hid itself.`);
  const name = windowRef(after);
  if (action === 'switch') {
    if (reached) return verified(`${name} is in front${question ? `, waiting for ${question}` : ''}.`);
    return unverified(`expected ${name} in front, found ${foreground ? windowRef(foreground) : 'no window'}.`);
  }
  const state =
    after.state === 'minimized' ? 'minimized' : `${after.state === 'normal' ? '' : 'maximized, '}${area(after.rect)}`;
  if (reached) return verified(`${name} is ${action === 'restore' ? 'restored: ' : ''}${state}.`);
  return unverified(`expected ${windowName(after)} to be ${wanted ? area(wanted) : `${action}d`}, found ${state}.`);
}

async function launch(args: Args, context: ToolContext): Promise<ToolOutput> {
  const { name, executable, cwd } = args;
  let result: Result<'app.launch'>;
  if (args.mode === 'launch') {
    if (!name?.trim()) throw invalid('App needs name to launch. Pass a Start-menu name such as "Calculator".');
    result = await context.call('app.launch', { name }, LAUNCH_MS);
  } else {
    if (!executable?.trim())
      throw invalid('App needs executable in mode launch_executable. Pass the path of the program.');
    result = await context.call('app.start', { executable, args: args.args ?? [], cwd }, LAUNCH_MS);
  }
  // The new window is left out of the effects, since the verdict has named it.
  const effects = result.effects.filter(
    ({ kind, window }) => kind !== 'opened' || window.handle !== result.window?.handle || window.kind === 'dialog',
  );
  const warning =
    result.textLength === undefined
      ? undefined
      : `Its focused field already holds ${count(result.textLength, 'character')}, which may be the user's own. Read it before you type there.`;
  return { ...stating(launchVerdict(result), warning), effects };
}

function placement(
  { mode, window_loc: loc, window_size: pixels }: Args,
  context: ToolContext,
): Pick<Params<'window.arrange'>, 'position' | 'size'> {
  if (mode === 'resize' && !loc && !pixels)
    throw invalid('App needs window_loc or window_size to resize. Pass [x, y] or [width, height].');
  const size = pixels && Size.safeParse({ width: pixels[0], height: pixels[1] });
  if (size?.error)
    throw invalid(`window_size [${pixels?.join(', ')}] is out of range. Pass [width, height], each from 1 to 65535.`);
  return { position: loc && toPoint(context, loc), size: size?.data };
}

const modeOf = (args: Fields): string => textArgument(args, 'mode')?.toLowerCase() ?? 'launch';

export const app: Tool = defineTool({
  name: 'App',
  description: 'Launches a program and waits for its window, or lists or arranges windows.',
  safety: OPERATES,
  input,
  paths: () => ({ executable: 'target', cwd: 'target' }),
  fanOut: readsIn('list'),
  step: {
    ...PLAIN_STEP,
    retriable: (args) => !modeOf(args).startsWith('launch'),
    windows: (args) => [args.name, args.handle],
    // A program that has shown no window yet has not taken over the keys.
    setsWindow: (args, verdict) =>
      modeOf(args) === 'list' ? undefined : modeOf(args) !== 'close' && verdict === 'verified',
    withDefaults(args, flow) {
      if (/^(launch|list)/.test(modeOf(args)) || 'handle' in args) return args;
      if (textArgument(args, 'name') === undefined && flow.window === undefined && !flow.hasWorkingWindow)
        throw invalid(
          'no step has had a window yet, so App would take whichever is in front. Give name, or the flow a window.',
        );
      return inFlowWindow(args, flow, 'name');
    },
  },
  recording: recordChanges({
    'window.arrange': ({ result }, { handle: _handle, ...given }, describe) => [
      { tool: app.name, args: { ...given, name: describe.window(result.before) }, optional: !result.reached },
    ],
  }),
  async run(args, context) {
    const { mode } = args;
    rejectStrays(args);
    if (mode === 'launch' || mode === 'launch_executable') return launch(args, context);
    const window = windowArgument(args);
    if (mode === 'list') {
      const { windows, foreground } = await context.call('windows.list', { window });
      const none = window === undefined ? 'No window is open.' : `No window matches ${quote(window)}.`;
      return { lines: windows.length > 0 ? ['Windows, front to back:', ...windowLines(windows, foreground)] : [none] };
    }
    const result = await context.call('window.arrange', { window, action: mode, ...placement(args, context) });
    const told = (handle: number): boolean =>
      handle === result.before.handle || handle === result.dialog?.window.handle;
    const effects = result.effects.filter(
      ({ kind, window: { handle } }) => kind === 'retitled' || kind === 'focus' || !told(handle),
    );
    return { ...stating(arrangeVerdict(mode, result)), effects };
  },
});
