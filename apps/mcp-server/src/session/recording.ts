// A client's recent actions, from which Flow writes a flow. They are kept in memory only.
import {
  type ActionName,
  type ControlInfo,
  type Hit,
  isAction,
  type MethodName,
  type Place,
  type UiNode,
  type WindowInfo,
} from '@deskwire/protocol';
import type { ToolOutput } from '../replies/reply.ts';
import type { Answered } from './activity.ts';
import type { Fields, Tool } from './tool.ts';

export const MAX_RECORDED = 200;
const MAX_CHARACTERS = 2_000_000;

type RecordedMethod = ActionName | 'ui.wait';
/** A request to the desktop, with its result. */
export type Exchange<Method extends RecordedMethod = RecordedMethod> = Answered<Method>;

/** A step of a flow that is being written from a recording. */
export interface DraftStep {
  tool: string;
  args: Fields;
  optional?: boolean;
}

/** Describes what a recorded call met in terms that a flow finds again on another day, unlike handles and pixels. */
export interface Describer {
  window(window: WindowInfo): string;
  /** Names the window that keys went to. A dialog that has no title of its own gets steps that wait for it instead. */
  keysTo(window: WindowInfo | undefined): { window: string | undefined; before: DraftStep[] };
  control(node: UiNode, window: WindowInfo, cell: ControlInfo['cell']): Fields;
  /** Returns a control where that says it all, and otherwise an offset within the control or its window. */
  place(at: Place, hit: Pick<Hit, 'window' | 'control'>): { label: Fields } | { loc: Fields };
  /** Returns the text itself, or a parameter in its place if it is a password. */
  text(text: string, control: ControlInfo | undefined, mayHoldOne?: boolean): unknown;
}

/** For each method that a tool calls, the steps that repeat that call. `given` holds the tool's arguments. */
export type Drafters = {
  [M in RecordedMethod]?: (exchange: Exchange<M>, given: Fields, describe: Describer) => DraftStep[];
};

/** How the calls of a tool get into a saved flow. */
export interface RecordingTraits {
  /** Whether a call that worked is recorded. */
  keeps(input: Fields, isReadOnly: boolean): boolean;
  /** A call with no drafter is written as it was given. Without any, it is left out of the flow and the user is told. */
  drafters: Drafters | undefined;
}

export function isRecorded(exchange: { method: MethodName; params: unknown; result: unknown }): exchange is Exchange {
  return exchange.method === 'ui.wait' || isAction(exchange.method);
}

export interface RecordedCall {
  host: string;
  tool: Tool;
  input: Fields;
  exchange: Exchange | undefined;
}

function isWorthKeeping({ tool, input, exchange }: RecordedCall, output: ToolOutput): boolean {
  // A close that only brought up a dialog is not verified, but the steps that answer the dialog depend on it.
  if (exchange?.method === 'window.arrange' && exchange.result.dialog) return true;
  if (output.failed || output.status || output.verdict === 'unverified') return false;
  return tool.recording.keeps(input, tool.isReadOnly(input));
}

export class Recording {
  private kept: (RecordedCall & { size: number })[] = [];
  /** The hosts whose oldest actions have made room for newer ones. */
  private readonly cut = new Set<string>();

  note(call: RecordedCall, output: ToolOutput): void {
    if (!isWorthKeeping(call, output)) return;
    this.kept.push({ ...call, size: JSON.stringify(call.input).length });
    let size = this.kept.reduce((sum, kept) => sum + kept.size, 0);
    while (this.kept.length > MAX_RECORDED || size > MAX_CHARACTERS) {
      const oldest = this.kept.shift();
      if (!oldest) break;
      size -= oldest.size;
      this.cut.add(oldest.host);
    }
  }

  lastHost(): string | undefined {
    return this.kept.at(-1)?.host;
  }

  on(host: string): { calls: RecordedCall[]; cut: boolean } {
    return { calls: this.kept.filter((call) => call.host === host), cut: this.cut.has(host) };
  }

  forget(host: string): void {
    this.kept = this.kept.filter((call) => call.host !== host);
    this.cut.delete(host);
  }
}
