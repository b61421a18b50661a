// Which dialogs one client knows of. A single call knows those that a reply has reported. A step of a Batch or flow
// knows only those that a step has named, since nobody reads the replies in between.
import type { StepOf, WindowInfo } from '@deskwire/protocol';
import type { Run } from '../action.ts';
import { isDialog } from '../windows/dialogs.ts';

/** A client has few runs at once, since they overlap only when all but one of them are read-only. */
const MAX_RUNS = 16;
const MAX_RUN_WINDOWS = 16;
/** This depth reaches the window of an effect, and that of the dialog in a result. */
const FACT_DEPTH = 3;

/** The handles of the windows among the facts of a reply. Those in lists of controls and rows are not looked for. */
function windowsAmong(facts: unknown, depth = FACT_DEPTH): number[] {
  if (typeof facts !== 'object' || facts === null || facts instanceof Uint8Array || 'locator' in facts) return [];
  if ('handle' in facts && 'owner' in facts) return [Number(facts.handle)];
  return depth === 0 ? [] : Object.values(facts).flatMap((part) => windowsAmong(part, depth - 1));
}

export class KnownDialogs {
  private reported = new Set<number>();
  /** The windows that late effects have named, which the client will read of in its next reply. */
  private streamed: number[] = [];
  private readonly runs = new Map<string, Run & { named: Set<number> }>();

  /** `reportedWindows` came in late effects that the server put in a reply without calling the agent. */
  knownTo(step: StepOf | undefined, reportedWindows: readonly number[], open: readonly WindowInfo[]): number[] {
    const handles = new Set(open.map(({ handle }) => handle));
    this.reported = new Set([...this.reported, ...reportedWindows].filter((handle) => handles.has(handle)));
    // Listing the windows that are no dialogs spares the action finding that out again.
    const plain = open.filter((window) => !isDialog(open, window)).map(({ handle }) => handle);
    return [...plain, ...(step ? this.record(step, open).named : this.reported)];
  }

  runOf(step: StepOf, open: readonly WindowInfo[]): Run {
    const { windows, openAtStart } = this.record(step, open);
    return { ...step, windows, openAtStart };
  }

  stream(facts: unknown): void {
    this.streamed = [...new Set([...this.streamed, ...windowsAmong(facts)])].slice(-256);
  }

  /** Marks as reported the windows in a reply's facts, and those in the late effects that precede it. */
  report(facts: unknown): void {
    for (const handle of [...this.streamed.splice(0), ...windowsAmong(facts)]) this.reported.add(handle);
  }

  name(step: StepOf | undefined, handle: number): void {
    this.reported.add(handle);
    if (step) this.runs.get(step.id)?.named.add(handle);
  }

  workIn(step: StepOf | undefined, window: WindowInfo): void {
    const run = step && this.runs.get(step.id);
    if (run)
      run.windows = [...run.windows.filter(({ handle }) => handle !== window.handle), window].slice(-MAX_RUN_WINDOWS);
  }

  private record(step: StepOf, open: readonly WindowInfo[]): Run & { named: Set<number> } {
    const run = this.runs.get(step.id) ?? {
      ...step,
      windows: [],
      openAtStart: open.map(({ handle }) => handle),
      named: new Set<number>(),
    };
    this.runs.delete(step.id);
    this.runs.set(step.id, run);
    const [oldest] = this.runs.keys();
    if (oldest !== undefined && this.runs.size > MAX_RUNS) this.runs.delete(oldest);
    return run;
  }
}
