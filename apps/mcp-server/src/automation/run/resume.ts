// Decides from the journal which rows this run skips. Nothing says which step of a flow submits, so a row that sent
// input and did not finish is in doubt, and runs again only if the user says so. A row is identified by its cells.
import { createHmac } from 'node:crypto';
import { SetupError } from '@deskwire/runtime/text-file';
import { count, quote, someOf } from '../../replies/text.ts';
import { type Flow, PHASES } from '../flows/flow.ts';
import type { Row } from './csv.ts';
import { type Began, digestIn, digestOf, type Entry, historyOf, Journal, type Mark, seal, unseal } from './journal.ts';
import { neighboursOf } from './journal-neighbours.ts';
import type { Case, Plan } from './plan.ts';

export interface ResumeFlags {
  journal?: string;
  resume?: boolean;
  restart?: boolean;
  redo?: string[];
  markDone?: string[];
  acceptChanges?: boolean;
  allHosts?: boolean;
}

type Data = NonNullable<Plan['data']>;
type Ranges = [from: number, to: number][];

const now = (): string => new Date().toISOString();
const inDoubt = ({ state }: Mark): boolean => state === 'started' || state === 'failed';
const covers = (ranges: Ranges, line: number): boolean => ranges.some(([from, to]) => line >= from && line <= to);

function linesOf(lines: readonly number[]): string {
  const each = [...new Set(lines)].toSorted((a, b) => a - b).map(String);
  return `line${each.length > 1 ? 's' : ''} ${someOf(each, 120)}`;
}

function parseRanges(flag: string, given: readonly string[] = []): Ranges {
  return given
    .flatMap((list) => list.split(','))
    .map((part) => {
      const [, from, to = from] = /^\s*(\d+)(?:-(\d+))?\s*$/.exec(part) ?? [];
      if (Number(from) <= Number(to)) return [Number(from), Number(to)];
      throw new SetupError(`${flag}: ${quote(part)} is not a line of the CSV. Give lines like 4,7-9.`);
    });
}

export function journalFile(csv: string, { journal }: ResumeFlags): string {
  return journal ?? `${csv}.journal`;
}

export class ResumeState implements Disposable {
  /** The cases that are not to run, each with its latest mark in the journal. */
  readonly settled = new Map<Case, Mark>();
  readonly notes: string[] = [];
  private readonly keys = new Map<Case, string>();
  /** The columns by which the journal knows each flow's rows. */
  private readonly columns = new Map<Flow, readonly string[]>();
  private readonly journal: Journal;
  private entries: Entry[];

  /** Locks the journal, but writes nothing until `begin`. */
  constructor(
    private readonly plan: Plan,
    private readonly data: Data,
    private readonly flags: ResumeFlags,
  ) {
    const [redo, done] = [parseRanges('--redo', flags.redo), parseRanges('--mark-done', flags.markDone)];
    this.journal = new Journal(journalFile(data.table.file, flags));
    this.entries = this.journal.entries;
    try {
      for (const flow of plan.flows) this.reconcile(flow);
      this.decide(redo, done);
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  begin(): void {
    this.journal.replace(this.entries);
  }

  mark(job: Case, state: Mark['state'], host: string, failure?: { step: string; reason: string }): void {
    this.journal.append({
      flow: job.flow.name,
      row: this.keys.get(job) ?? '',
      line: job.row?.line ?? 0,
      state,
      host,
      step: failure?.step,
      reason: failure && seal(failure.reason, this.sealingKey(job)),
      at: now(),
    });
  }

  /** Returns why a skipped case failed earlier, if the journal says. */
  reasonFor(job: Case): string | undefined {
    const { reason } = this.settled.get(job) ?? {};
    return reason === undefined ? undefined : unseal(reason, this.sealingKey(job));
  }

  [Symbol.dispose](): void {
    this.journal[Symbol.dispose]();
  }

  private digest(value: unknown): string {
    return digestOf(this.journal.salt, value);
  }

  private sealingKey({ flow, row }: Case): Buffer {
    const cells = this.cellsOf(row, this.columns.get(flow) ?? []);
    return createHmac('sha256', this.journal.salt).update(JSON.stringify({ cells })).digest();
  }

  private describe(flow: Flow): Began {
    const { given, secretNames } = this.plan;
    const open = flow.params.map(({ name }) => name).filter((name) => !secretNames.has(name));
    return {
      flow: flow.name,
      columns: open.filter((name) => this.data.columns.has(name)).toSorted(),
      allHosts: this.flags.allHosts === true,
      steps: this.digest(PHASES.map((phase) => flow[phase].map((step) => ({ ...step, at: '', line: 0 })))),
      params: this.digest(open.toSorted().flatMap((name) => (given.has(name) ? [name, given.get(name)] : []))),
      saved: this.data.table.savedMs,
      at: now(),
    };
  }

  /** Equal rows are told apart by their order. */
  private identify(
    flow: Flow,
    columns: readonly string[],
  ): { cases: Map<string, Case>; copies: Record<string, number> } {
    this.columns.set(flow, columns);
    const cases = new Map<string, Case>();
    const seen = new Map<string, number>();
    const repeats: number[] = [];
    for (const job of this.plan.cases.filter((each) => each.flow === flow)) {
      const digest = this.digest([job.host, this.cellsOf(job.row, columns)]);
      const nth = (seen.get(digest) ?? 0) + 1;
      seen.set(digest, nth);
      if (nth > 1) repeats.push(job.row?.line ?? 0);
      cases.set(`${digest}.${nth}`, job);
      this.keys.set(job, `${digest}.${nth}`);
    }
    if (repeats.length > 0 && columns.length > 0 && !flow.repeatable)
      this.notes.push(`For ${quote(flow.name)}, an earlier row is repeated on ${linesOf(repeats)}. Each copy counts.`);
    return { cases, copies: Object.fromEntries([...seen].filter(([, copies]) => copies > 1)) };
  }

  private differInSecretsAlone({ params }: Flow, columns: readonly string[]): boolean {
    const secret = params.map(({ name }) => name).filter((name) => this.plan.secretNames.has(name));
    const kinds = (names: readonly string[]): number =>
      new Set(this.data.table.rows.map((row) => JSON.stringify(this.cellsOf(row, names)))).size;
    return secret.length > 0 && kinds([...columns, ...secret]) > kinds(columns);
  }

  private cellsOf(row: Row | undefined, names: readonly string[]): (string | undefined)[] {
    return names.map((name) => row?.cells[this.data.columns.get(name) ?? -1]);
  }

  private reconcile(flow: Flow): void {
    const { file } = this.journal;
    const { resume, restart } = this.flags;
    const began = this.describe(flow);
    const former = restart ? undefined : this.followRenaming(flow, began);
    const { before, ran } = historyOf(this.entries, flow.name);
    if (!before && !restart && !flow.repeatable && this.flags.journal === undefined) this.requireNewRows(flow);
    if (resume && !before)
      throw new SetupError(
        `there is nothing to resume: ${file} has no run of ${quote(flow.name)}. If the CSV was moved, name its journal with --journal. To run every row, run that flow alone and leave --resume out.`,
      );
    if (!resume && !restart && !flow.repeatable && ran.length > 0)
      throw new SetupError(
        `${quote(flow.name)} has run before on ${count(ran.length, 'row')}${former === undefined ? '' : `, as ${quote(former)}`}, says ${file}. Pass --resume to go on with the rest, or --restart to run every row again.`,
      );
    if (!resume || !before || ran.length === 0) {
      const { copies } = this.identify(flow, began.columns);
      this.entries = [...this.entries.filter((entry) => entry.flow !== flow.name), { ...began, copies }];
      return;
    }
    if (former !== undefined)
      this.notes.push(`${quote(flow.name)} ran before as ${quote(former)}, and goes on from there.`);
    this.requireSameJob(before, began);
    // A column that the flow has come to take since must not make every row look new.
    const { cases, copies } = this.identify(flow, before.columns);
    if (before.saved !== began.saved && !this.flags.acceptChanges && this.differInSecretsAlone(flow, before.columns))
      throw new SetupError(
        `${this.data.table.file} has been saved since the last run, and some of its rows differ only in secrets, so they are known only by their order. If that order is the same, pass --accept-changes.`,
      );
    const hosts = new Set([...cases.values()].map(({ host }) => host));
    const isHere = ({ host }: Mark): boolean => !began.allHosts || hosts.has(host);
    const gone = ran.filter((mark) => isHere(mark) && !cases.has(mark.row) && !mark.gone);
    if (gone.length > 0 && !this.flags.acceptChanges)
      throw new SetupError(
        `${this.data.table.file} has changed: ${count(gone.length, 'row')} that ran, then on ${linesOf(gone.map(({ line }) => line))}, cannot be found. A changed row counts as new and would run again, and a spreadsheet may change rows as it saves, such as 007 to 7. Restore the file, or pass --accept-changes.`,
      );
    this.requireEveryCopy(ran.filter(isHere), before, copies);
    // A host that is not part of this run keeps its counts for a later run.
    for (const digest of ran.filter((mark) => !isHere(mark)).map(({ row }) => digestIn(row))) {
      const earlier = before.copies?.[digest];
      if (earlier !== undefined) copies[digest] = earlier;
    }
    this.entries = [
      ...this.entries,
      { ...began, columns: before.columns, copies },
      ...gone.map((mark) => ({ ...mark, gone: true })),
    ];
    for (const mark of ran) {
      const job = cases.get(mark.row);
      if (job) this.settled.set(job, mark);
    }
  }

  /**
   * A flow that has run no row may have run under another name. One with the same steps takes that history over, and the
   * former name is returned. With other steps it may be an edited flow or a new job, which only the user can tell.
   */
  private followRenaming({ name, repeatable }: Flow, { steps }: Began): string | undefined {
    if (historyOf(this.entries, name).ran.length > 0 || (repeatable && !this.flags.resume)) return undefined;
    // Entries from before the flow's own last start were dealt with at that time.
    const since = this.journal.entries.slice(this.journal.entries.findLastIndex(({ flow }) => flow === name) + 1);
    const strangers = [...new Set(since.map(({ flow }) => flow).toReversed())]
      .filter((other) => !this.plan.flows.some((flow) => flow.name === other))
      .map((other) => historyOf(this.entries, other))
      .filter(({ ran }) => ran.length > 0);
    const twins = strangers.filter(({ before }) => before?.steps === steps);
    const [former] = twins.length > 0 ? twins : strangers;
    if (!former) return undefined;
    if (twins.length !== 1)
      throw new SetupError(
        `${this.journal.file} has no run of ${quote(name)}, but ${quote(former.name)} has run on ${count(former.ran.length, 'row')}. If this is that flow under a new name, give it name: ${quote(former.name)} and pass --resume. If it is another job, pass --restart to run it on every row.`,
      );
    this.entries = this.entries
      .filter(({ flow }) => flow !== name)
      .map((entry) => (entry.flow === former.name ? { ...entry, flow: name } : entry));
    return former.name;
  }

  /** Refuses a CSV that holds half or more of the rows that a flow ran from another, since that is a copy. */
  private requireNewRows(flow: Flow): void {
    const cases = this.plan.cases.filter((job) => job.flow === flow);
    for (const { file, salt, entries } of neighboursOf(this.journal.file)) {
      // The flow may have been renamed along with the CSV.
      for (const name of new Set(entries.map((entry) => entry.flow))) {
        const { before, ran } = historyOf(entries, name);
        if (!before?.columns.length || !before.columns.every((column) => this.data.columns.has(column))) continue;
        const here = new Set(cases.map(({ host, row }) => digestOf(salt, [host, this.cellsOf(row, before.columns)])));
        const repeated = ran.filter(({ row }) => here.has(digestIn(row))).length;
        if (repeated > 0 && 2 * repeated >= ran.length)
          throw new SetupError(
            `${quote(name)} has run before on ${count(repeated, 'row')} of ${this.data.table.file}, says ${file}. Pass --journal with that file and --resume to go on with the rest, or --restart to run every row again.`,
          );
      }
    }
  }

  /** Equal rows are known by their order, so after one is removed the next could pass for one that has run. */
  private requireEveryCopy(ran: readonly Mark[], before: Began, copies: Record<string, number>): void {
    const thinned = ran.filter(({ row }) => (copies[digestIn(row)] ?? 1) < (before.copies?.[digestIn(row)] ?? 1));
    if (thinned.length > 0 && !this.flags.acceptChanges)
      throw new SetupError(
        `${this.data.table.file} has lost one of several rows that are equal but for any secrets, so it is not known which of the rest ran (then on ${linesOf(thinned.map(({ line }) => line))}). Restore the file, or take out every row that ran and pass --restart. If only rows that had not run were removed, pass --accept-changes.`,
      );
  }

  private requireSameJob(before: Began, began: Began): void {
    const flow = quote(began.flow);
    const lost = before.columns.find((name) => !this.data.columns.has(name));
    if (lost !== undefined)
      throw new SetupError(
        `the journal knows the rows of ${flow} by ${lost}, which is no longer both a column and a parameter. Bring it back, or take the finished rows out of the CSV and pass --restart.`,
      );
    if (before.allHosts !== began.allHosts)
      throw new SetupError(`${flow} ran with${before.allHosts ? '' : 'out'} --all-hosts. Resume it the same way.`);
    if (before.params !== began.params && !this.flags.acceptChanges)
      throw new SetupError(
        `${flow} ran with other --param values. Give the same ones, or pass --accept-changes to use these for the remaining rows.`,
      );
    if (before.steps !== began.steps) this.notes.push(`${flow} has been edited since. Finished rows stay finished.`);
  }

  private decide(redo: Ranges, done: Ranges): void {
    const doubts = [...this.settled].filter(([, mark]) => inDoubt(mark));
    const lines = doubts.map(([job]) => job.row?.line ?? 0);
    const idle = [...redo, ...done].find((range) => !lines.some((line) => covers([range], line)));
    if (idle)
      throw new SetupError(
        `no row on line ${[...new Set(idle)].join('-')} failed or was cut off. ${lines.length > 0 ? `Choose from ${linesOf(lines)}.` : 'Leave --redo and --mark-done out.'}`,
      );
    for (const [job, mark] of doubts) {
      const line = job.row?.line ?? 0;
      if (covers(redo, line) && covers(done, line))
        throw new SetupError(`line ${line} is in both --redo and --mark-done. Choose one.`);
      if (covers(done, line)) {
        const finished = { ...mark, line, state: 'done', step: undefined, reason: undefined, at: now() } as const;
        this.entries.push(finished);
        this.settled.set(job, finished);
      } else if (covers(redo, line) || job.flow.repeatable) this.settled.delete(job);
    }
  }
}
