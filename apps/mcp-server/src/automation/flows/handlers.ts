// The `dialogs:` of a flow or of a profile's tool: known dialogs, and how each is answered whenever it comes up.
import type { Dialog, WindowInfo } from '@deskwire/protocol';
import { SetupError } from '@deskwire/runtime/text-file';
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import type { Fields } from '../../session/tool.ts';
import { act } from '../../tools/act.ts';
import { asksForChange } from './assertions.ts';
import { selectorsIn } from './selectors.ts';
import { readSteps, requireKnownNames, type Step, traitsOf } from './steps.ts';
import { fill, namesIn, type Values } from './template.ts';
import { type Path, type Source, Switch, validate } from './yaml-file.ts';

export const MAX_HANDLERS = 100;
/** The most dialogs that one run answers, so that a dialog which keeps coming back cannot hold it for ever. */
export const MAX_ANSWERS = 50;

const part = z.string().trim().min(1, 'it is empty, and so would fit every dialog').max(2000).optional();
const Written = table({
  title: part,
  text: part,
  answer: z.string().min(1).optional(),
  steps: z.unknown().optional(),
  fail: Switch.default(false),
});

export interface Handler extends Pick<z.infer<typeof Written>, 'title' | 'text' | 'fail'> {
  steps: Step[];
  /** The file and line, such as `form.yaml:12`. */
  at: string;
  line: number;
}

/** A dialog can come up before any step has saved a value, so a handler may use only the parameters. */
export function readHandlers(source: Source, path: Path, raw: unknown, params: ReadonlySet<string>): Handler[] {
  const list = validate(source, path, raw ?? [], z.array(z.unknown()));
  if (list.length > MAX_HANDLERS)
    throw new SetupError(`${source.at(path)}: there are more than ${MAX_HANDLERS} handlers. Split the flow.`);
  return list.map((given, index) => {
    const own = [...path, index];
    const [at, line] = [source.at(own), source.lineOf(own)];
    const { title, text, answer, steps: written, fail } = validate(source, own, given, Written);
    if (title === undefined && text === undefined)
      throw new SetupError(`${at}: a handler must say which dialog it is for. Give it title, text or both.`);
    requireKnownNames(at, namesIn([title, text, answer]), params);
    const steps = readSteps(source, [...own, 'steps'], written, new Set(params));
    if ((answer === undefined) === (steps.length === 0))
      throw new SetupError(
        `${at}: a handler needs either answer, such as "answer: OK", or steps. Give it one of them.`,
      );
    const compares = steps.find(asksForChange);
    if (compares)
      throw new SetupError(`${compares.at}: a check in a handler cannot have changed. Use equals or contains.`);
    if (answer !== undefined) steps.push({ tool: act.name, args: { target: answer }, optional: false, at, line });
    return { title, text, fail, steps, at, line };
  });
}

/** Programs wrap a message where they like, so a line break counts as a space. */
const plain = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

function holds(text: string, wanted: string): boolean {
  return plain(wanted) !== '' && plain(text).includes(plain(wanted));
}

export function isFor({ title, text }: Handler, { window, content }: Dialog, values: Values): boolean {
  return (
    (title === undefined || holds(window.title, fill(title, values))) &&
    (text === undefined || holds(content?.text ?? '', fill(text, values)))
  );
}

/** Returns the windows that a step names, before parameters are filled in. */
function windowsNamed(step: Step): unknown[] {
  const args: Fields = step.check ?? step.args;
  return [...traitsOf(step.tool).windows(args), ...selectorsIn(args).map(({ window }) => window)];
}

/** Whether a step names this dialog. A name that also fits the window under the dialog means that window. */
export function namesDialog(step: Step, { window }: Dialog, under: WindowInfo | undefined, values: Values): boolean {
  return windowsNamed(step).some((written) => {
    if (typeof written !== 'string') return false;
    const query = fill(written, values);
    if (Number(query) === window.handle >>> 0) return true;
    const isUnder = under !== undefined && under.handle !== window.handle && holds(under.title, query);
    return holds(window.title, query) && !isUnder;
  });
}
