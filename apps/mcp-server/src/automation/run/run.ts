import type { Environment } from '@deskwire/runtime/environment';
import { isSeveral } from '../../hosts/hosts.ts';
import { count, quote } from '../../replies/text.ts';
import { type RunReport, stepLabel, type StepReport } from '../flows/report.ts';
import { checkRun, type RunFlags } from './check.ts';
import type { ConsoleReporter } from './console-reporter.ts';
import type { Mark } from './journal.ts';
import { type Case, caseName, type Plan, rowValues } from './plan.ts';
import { CaseQueue, type QueueOptions } from './queue.ts';
import { inputsOf, refuse, requireOwnFiles, writeReports } from './reports.ts';
import { DetailBudget, headline, isGood, type Result, type Status, type Summary } from './results.ts';
import { ResumeState } from './resume.ts';
import { explainAttempt, judge, MOST_ATTEMPTS } from './verdict.ts';
import { type Fleet, HostWorker } from './worker.ts';

const BUSY_SECONDS = 600;
const MOST_OBSTACLES = 5;

export interface RunParts extends Fleet {
  env: Environment;
  progress: ConsoleReporter;
}

function doubt({ state, step, host = '', at }: Mark, line: number, values: string): string {
  const how = state === 'failed' ? `did not get past ${/^\d/.test(String(step)) ? 'step ' : ''}${step}` : 'was cut off';
  return `It ${how} on ${quote(host)} at ${at}, and may have been submitted. Look in the app for ${values}, then resume with --redo ${line} or --mark-done ${line}.`;
}

export class Run {
  private readonly results = new Map<Case, Result>();
  private readonly notes: string[];
  private readonly budget: DetailBudget;
  private readonly started = new Date();
  /** The first keeps cases from starting, the second stops their steps, and the third their teardowns. */
  private readonly stops = {
    cases: new AbortController(),
    steps: new AbortController(),
    teardown: new AbortController(),
  };
  private resumeState: ResumeState | undefined;
  private failures = 0;
  private whyStopped = 'The run ended before its turn.';

  private constructor(
    private readonly plan: Plan,
    private readonly hostNames: readonly string[],
    private readonly flags: RunFlags,
    private readonly parts: RunParts,
    private readonly inputs: readonly string[],
  ) {
    this.notes = [...(plan.data?.table.notes ?? [])];
    this.budget = new DetailBudget(plan);
    for (const job of plan.cases) this.results.set(job, { job, status: 'not run', notes: [], attempts: [] });
  }

  /** Checks everything, and calls no host. What is wrong is thrown as a `SetupError`. */
  static async prepare(named: readonly string[], flags: RunFlags, parts: RunParts): Promise<Run> {
    const inputs = inputsOf(named, flags, parts.hosts.settings);
    try {
      const { plan, hostNames } = await checkRun(named, flags, parts, parts.env);
      requireOwnFiles(flags, inputs);
      return new Run(plan, hostNames, flags, parts, inputs);
    } catch (error) {
      return refuse(error, flags, inputs);
    }
  }

  interrupt(): void {
    const { steps, teardown } = this.stops;
    const first = !steps.signal.aborted;
    this.parts.progress.say(
      first ? 'Stopping. The teardown still runs; Ctrl+C again stops that too.' : 'Stopping the teardown.',
    );
    this.stop('The run was interrupted before its turn.');
    (first ? steps : teardown).abort();
  }

  /** Returns the exit status. The reports are written even when it throws. */
  async all(): Promise<0 | 1> {
    const { plan, flags } = this;
    const { progress } = this.parts;
    using resumeState = this.openResumeState();
    this.resumeState = resumeState;
    for (const [job, mark] of resumeState?.settled ?? []) {
      if (mark.state === 'done') this.settle(job, 'done', `It was finished at ${mark.at}.`);
      else {
        const { notes } = this.settle(job, 'held', doubt(mark, job.row?.line ?? 0, rowValues(job, plan)));
        const reason = resumeState?.reasonFor(job);
        if (reason !== undefined) notes.push(`It failed in ${plan.secrets.hide(reason)}`);
      }
    }
    this.notes.push(...(resumeState?.notes ?? []));
    const pending = plan.cases.filter((job) => !resumeState?.settled.has(job));
    // A run that is killed must not leave the last run's reports to be taken for its own.
    writeReports(flags, this.summary(['This run has not ended, or was killed. Its results are not known.']), true);
    resumeState?.begin();
    progress.begin(pending.length, this.hostNames, this.summary());
    const [first] = pending;
    if (first?.row) progress.say(`The first row is line ${first.row.line}: ${rowValues(first, plan)}.`);
    let cutShort: string | undefined;
    try {
      await this.spread(pending);
    } catch (error) {
      cutShort = plan.secrets.hide(`The run had to end: ${error instanceof Error ? error.message : String(error)}`);
      this.notes.push(cutShort);
      throw error;
    } finally {
      for (const result of this.results.values()) if (result.status === 'not run') result.notes.push(this.whyStopped);
      const summary = { ...this.summary(), cutShort };
      if (resumeState && !summary.results.every(isGood))
        progress.say('To go on without repeating a row, pass --resume.');
      progress.end(summary);
      for (const file of writeReports(flags, summary, false)) progress.say(`Report: ${file}`);
    }
    return [...this.results.values()].every(isGood) ? 0 : 1;
  }

  private openResumeState(): ResumeState | undefined {
    const { plan, flags } = this;
    try {
      return plan.data && new ResumeState(plan, plan.data, flags);
    } catch (error) {
      return refuse(error, flags, this.inputs);
    }
  }

  private async spread(pending: readonly Case[]): Promise<void> {
    const { hosts, progress } = this.parts;
    const { host: specs, allHosts, wait } = this.flags;
    const terms = specs?.flatMap((spec) => spec.split(',')).map((term) => term.trim()) ?? this.hostNames;
    const alone = !isSeveral(terms.join(','));
    const workers = this.hostNames.map(
      (name) => new HostWorker(hosts.choose(name), { named: terms.includes(name), alone }, this.parts),
    );
    const work: QueueOptions = {
      signal: this.stops.cases.signal,
      patienceMs: { busy: 1000 * (wait ?? BUSY_SECONDS), down: 1000 * (wait ?? 0) },
      attempt: (job, worker) =>
        this.attempt(job, worker).catch((error: unknown) => {
          this.stop('The run had to end before its turn.');
          throw error;
        }),
      waiting: (worker, { words }) => progress.waiting(worker.name, words),
    };
    const casesOn = ({ name }: HostWorker): Case[] => pending.filter(({ host }) => host === name);
    const queues = allHosts
      ? workers.map((worker) => new CaseQueue(casesOn(worker), [worker], work))
      : [new CaseQueue([...pending], workers, work)];
    const ends = await Promise.allSettled(queues.map((queue) => queue.run().then(() => this.abandon(queue))));
    for (const worker of workers) worker.close();
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  private abandon({ pending, obstacles }: CaseQueue): void {
    const stopped = this.stops.cases.signal.aborted;
    const all = [...obstacles].map(([{ name }, { words }]) => `${name}: ${words.replace(/\.?$/, '.')}`);
    const more = all.length > MOST_OBSTACLES ? [`And ${all.length - MOST_OBSTACLES} more.`] : [];
    const note = ['No host could be had.', ...all.slice(0, MOST_OBSTACLES), ...more].join(' ');
    if (pending.length > 0 && !stopped) {
      this.notes.push(note);
      this.parts.progress.say(note);
    }
    for (const job of pending) {
      const began = this.resultOf(job).attempts.length > 0;
      if (began) this.parts.progress.ended(this.settle(job, 'unknown', 'It could not start again on another host.'));
      else if (!stopped) this.settle(job, 'no host', pending.length > 100 ? 'No host could be had.' : note);
    }
  }

  private async attempt(job: Case, worker: HostWorker): Promise<{ again: boolean; lost: string | undefined }> {
    const { resumeState, stops } = this;
    const { progress } = this.parts;
    const result = this.resultOf(job);
    const { upSince } = worker.host;
    resumeState?.mark(job, 'started', worker.name);
    progress.started(job, worker.name);
    const report = await worker.run(job, stops.steps.signal, {
      kind: 'flow',
      shared: { secrets: this.plan.secrets, screen: worker.screen },
      evidence: this.flags.html !== undefined,
      teardownSignal: stops.teardown.signal,
      onStep: (step: StepReport, done: number) => progress.stepped(job, step, done),
    });
    const verdict = await judge(report, {
      interrupted: stops.steps.signal.aborted,
      linkDropped: worker.host.upSince !== upSince,
      answers: async () => (await worker.check()) === undefined,
    });
    const { finished, died, neverStarted } = verdict;
    const touched = verdict.touched || result.attempts.length > 0;
    if (!neverStarted) result.attempts.push(this.budget.keep(job, worker.name, report));
    const again =
      neverStarted ||
      (died && verdict.status === 'unknown' && job.flow.repeatable && result.attempts.length < MOST_ATTEMPTS);
    const note = explainAttempt(job, worker.name, verdict, again);
    if (note !== undefined) result.notes.push(note);
    if (!neverStarted) this.settle(job, verdict.status);
    const failure = report.failure && { step: stepLabel(report.failure), reason: headline(result) };
    resumeState?.mark(job, finished ? 'done' : touched ? 'failed' : 'untouched', worker.name, failure);
    if (again) progress.moved(job, `${caseName(job)}: ${note}`);
    else progress.ended(result);
    if (!again && !isGood(result) && ++this.failures === this.flags.maxFailures)
      this.stop(`The run stopped after ${count(this.failures, 'failure')}.`);
    return { again, lost: this.whyLeft(job, worker.name, report, died) };
  }

  /** Returns why a host gets no more cases, or undefined if it can go on. */
  private whyLeft(job: Case, host: string, { steps, failure, blocked }: RunReport, died: boolean): string | undefined {
    if (died) return 'it was lost during a flow';
    if (steps.some(({ code }) => code === 'HostPaused')) return 'its stop switch was used during a flow';
    // A test that passes may leave a dialog for the next one, but every row starts from the same place.
    if (blocked === undefined || !(failure ?? job.row)) return undefined;
    const note = `Host ${quote(host)} is not used again in this run: after ${caseName(job)}, ${blocked}. Close that there, and have the flow do so with a handler under "dialogs:" or in its teardown.`;
    this.notes.push(note);
    this.parts.progress.say(note);
    return `its program was left blocked by ${caseName(job)}`;
  }

  private stop(why: string): void {
    if (!this.stops.cases.signal.aborted) this.whyStopped = why;
    this.stops.cases.abort();
  }

  private resultOf(job: Case): Result {
    const result = this.results.get(job);
    if (!result) throw new Error(`${caseName(job)} is not in the plan.`);
    return result;
  }

  private settle(job: Case, status: Status, ...notes: string[]): Result {
    const result = this.resultOf(job);
    result.status = status;
    result.notes.push(...notes);
    return result;
  }

  private summary(notes: readonly string[] = this.notes): Summary {
    const { started } = this;
    return { results: [...this.results.values()], started, ms: Date.now() - started.getTime(), notes };
  }
}
