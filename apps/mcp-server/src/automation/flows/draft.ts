// Writes a flow from a client's recorded actions.
import type { ControlInfo, Dialog, Effect, Locator, UiNode, WindowInfo } from '@deskwire/protocol';
import { Document, isPair, visit } from 'yaml';
import type { Describer, DraftStep, Exchange, RecordedCall } from '../../session/recording.ts';
import type { Fields } from '../../session/tool.ts';
import { WindowNames } from './describing.ts';
import { Passwords, VARIABLE_PREFIX } from './passwords.ts';
import { selectorsIn } from './selectors.ts';
import { waitFor } from '../../tools/wait-for.ts';

export interface Draft {
  text: string;
  steps: number;
  variables: string[];
  /** Whether a password was taken out of a script. */
  inScript: boolean;
  /** The tools whose calls cannot be steps of a flow. */
  leftOut: string[];
}

function windowsIn({ result }: Exchange): WindowInfo[] {
  const hits = 'clicks' in result ? result.clicks.map(({ hit }) => hit) : 'hit' in result ? [result.hit] : [];
  const holders = [
    ...hits,
    ...('fields' in result ? result.fields : []),
    'before' in result && 'reached' in result ? { window: result.before } : result,
  ];
  return holders.flatMap((holder) => ('window' in holder && holder.window ? holder.window : []));
}

function effectsOf({ result }: Exchange): Effect[] {
  return 'effects' in result ? result.effects : [];
}

class Drafter extends WindowNames implements Describer {
  readonly passwords = new Passwords();
  private readonly dialogs = new Map<number, Dialog>();
  /** The dialogs that a step already waits for by their message. */
  private readonly awaited = new Set<number>();

  constructor(calls: readonly RecordedCall[], hasNamesake: (locator: Locator) => boolean) {
    super(hasNamesake);
    for (const { exchange } of calls) {
      if (!exchange) continue;
      for (const window of windowsIn(exchange)) this.meet(window);
      for (const effect of effectsOf(exchange)) {
        if (effect.kind === 'retitled') this.meet({ ...effect.window, title: effect.from });
        if (effect.kind === 'opened' && effect.window.kind === 'dialog') this.dialogs.set(effect.window.handle, effect);
      }
    }
  }

  stepsOf({ tool, input, exchange }: RecordedCall): DraftStep[] {
    const { drafters } = tool.recording;
    if (!drafters) return [];
    const { host: _host, shot: _shot, ...given } = input;
    const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
    const draft = <M extends Exchange['method']>(made: Exchange<M>): DraftStep[] | undefined =>
      drafters[made.method]?.(made, args, this);
    const answered = exchange && 'answered' in exchange.result ? exchange.result.answered : undefined;
    const question = answered && !this.awaited.has(answered.window.handle) ? this.awaitingQuestion(answered) : [];
    return [...question, ...((exchange && draft(exchange)) ?? [{ tool: tool.name, args }])];
  }

  keysTo(target: WindowInfo | undefined): ReturnType<Describer['keysTo']> {
    const window = target && this.forKeys(target);
    return {
      window,
      before: target && window === undefined && !this.awaited.has(target.handle) ? this.expecting(target) : [],
    };
  }

  control(node: UiNode, window: WindowInfo, cell: ControlInfo['cell']): Fields {
    return this.controlOf(node.locator, window, { ...node, cell });
  }

  text(text: string, control: ControlInfo | undefined, mayHoldOne?: boolean): unknown {
    return this.passwords.textFor(text, control, mayHoldOne);
  }

  /** A flow fails if it ends with a dialog open that no step has expected, so one that the job left open gets a step. */
  lastSteps(calls: readonly RecordedCall[]): DraftStep[] {
    const open = new Map<number, WindowInfo>();
    for (const exchange of calls.flatMap((call) => call.exchange ?? [])) {
      // A dialog needs no step if a later one works in it, or works in its owner, which shows that it has closed.
      const used = windowsIn(exchange).map(({ handle }) => handle);
      for (const { handle, owner } of open.values())
        if (used.includes(handle) || used.includes(owner)) open.delete(handle);
      for (const { kind, window } of effectsOf(exchange)) {
        if (kind === 'opened' && window.kind === 'dialog') open.set(window.handle, window);
        if (kind === 'closed') open.delete(window.handle);
      }
    }
    return [...open.values()].flatMap((dialog) => this.expecting(dialog));
  }

  /** A program may give all of its message boxes one title, so a flow waits for the words. Numbers in them may differ next time. */
  private awaitingQuestion({ window, content }: Dialog): DraftStep[] {
    const pieces = (content?.message ?? '').split(/[\d\r\n]+/).map((piece) => piece.trim());
    const [text] = pieces.toSorted((a, b) => b.length - a.length);
    if (!text) return [];
    this.awaited.add(window.handle);
    return [{ tool: waitFor.name, args: { condition: 'text_exists', text, window_name: this.window(window) } }];
  }

  /** A step that waits for a dialog. One that has its owner's title is known by its message, or else by a button. */
  private expecting(dialog: WindowInfo): DraftStep[] {
    const question = this.awaitingQuestion({ window: dialog, content: this.dialogs.get(dialog.handle)?.content });
    if (question.length > 0) return question;
    const window = this.window(dialog);
    const [button] = this.dialogs.get(dialog.handle)?.content?.buttons ?? [];
    const target =
      this.forKeys(dialog) === undefined
        ? { name: button, type: 'Button', nth: button === undefined ? 1 : undefined, window }
        : { window };
    return [{ tool: 'check', args: { target } }];
  }
}

/** Removes the most common window from the selectors, and returns it to be the flow's own `window`. */
function liftWindow(steps: readonly DraftStep[]): unknown {
  const descriptions = steps.flatMap(({ args }) => selectorsIn(args));
  const uses = (window: unknown): number => descriptions.filter((other) => other.window === window).length;
  const [usual] = descriptions.map(({ window }) => window).toSorted((a, b) => uses(b) - uses(a));
  for (const description of descriptions)
    if (description.window === usual && Object.keys(description).length > 1) delete description.window;
  return usual;
}

/** Drafts a flow of the `last` calls. `hasNamesake` says whether the client has seen another control like this one. */
export function draftFlow(
  name: string,
  all: readonly RecordedCall[],
  last = all.length,
  hasNamesake: (locator: Locator) => boolean = () => false,
): Draft {
  const drafter = new Drafter(all, hasNamesake);
  // Earlier calls are drafted too and then dropped, since they may show that some text is a password.
  const drafted = all.map((call) => drafter.stepsOf(call)).slice(-last);
  const steps = [...drafted.flat(), ...drafter.lastSteps(all.slice(-last))].map((step) => ({
    ...step,
    args: drafter.passwords.asTemplates(step.tool, step.args),
  }));
  const window = liftWindow(steps);
  const params = [...drafter.passwords.used].map(
    (param) => [param, { env: VARIABLE_PREFIX + param.toUpperCase() }] as const,
  );
  const flow = {
    version: 1,
    name,
    window,
    params: params.length > 0 ? Object.fromEntries(params) : undefined,
    steps: steps.map(({ tool, args, optional }) => ({ [tool]: args, optional: optional || undefined })),
  };
  // YAML 1.1 quotes the most, so that other readers of the file also take `on` and `007` as text.
  const document = new Document(flow, { compat: 'yaml-1.1', aliasDuplicateObjects: false });
  const inline = (_: unknown, node: { flow?: boolean }, path: readonly unknown[]): void => {
    const keys = path.filter(isPair).length;
    node.flow = keys > 2 || (keys === 2 && /^params$/.test(String(path.find(isPair)?.key)));
  };
  visit(document, { Map: inline, Seq: inline });
  return {
    text: document.toString({ lineWidth: 0, singleQuote: true }),
    steps: steps.length,
    variables: params.map(([, { env }]) => env),
    inScript: drafter.passwords.inScript,
    leftOut: [...new Set(all.slice(-last).flatMap(({ tool }) => (tool.recording.drafters ? [] : tool.name)))],
  };
}
