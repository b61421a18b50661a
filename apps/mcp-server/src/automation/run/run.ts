import type { Environment } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { type Hosts, isSeveral } from '../../hosts/hosts.ts';
import { ToolError } from '../../replies/reply.ts';
import { count, quote } from '../../replies/text.ts';
import { Session } from '../../session/session.ts';
import { type RunReport, stepLabel, type StepReport } from '../flows/report.ts';
import { flowTool } from '../flows/tool.ts';
import type { ConsoleReporter } from './console-reporter.ts';
import type { Mark } from './journal.ts';
import { type Case, caseName, makePlan, MAX_CASES, type Plan, type PlanFlags, rowValues } from './plan.ts';
import { CaseQueue, type QueueOptions } from './queue.ts';
import { inputsOf, refuse, type ReportFlags, requireOwnFiles, writeReports } from './reports.ts';
import { DetailBudget, headline, isGood, type Result, type Status, type Summary } from './results.ts';
import { type ResumeFlags, ResumeState } from './resume.ts';
import { type CaseVerdict, judge } from './verdict.ts';
import { type Fleet, HostWorker } from './worker.ts';

const BUSY_SECONDS = 600;
/** The limit keeps a flow that crashes its host from going through the whole fleet. */
const MOST_ATTEMPTS = 3;
const MOST_OBSTACLES = 5;

export interface RunFlags extends PlanFlags, ResumeFlags, ReportFlags {
  host?: string[];
  wait?: number;
  maxFailures?: number;
}

export interface RunParts extends Fleet {
  env: Environment;
  progress: ConsoleReporter;
}

function requireCompanions(flags: RunFlags): void {
  const { resume, restart, journal, encoding, redo, markDone, acceptChanges } = flags;
  const need = (needed: string, present: unknown, dependants: Record<string, unknown>): void => {
    const [name] = Object.entries(dependants).find(([, value]) => value !== undefined) ?? [];
    if (name !== undefined && present === undefined) throw new SetupError(`--${name} needs ${needed}. Add it.`);
  };
  need('--resume', resume, { redo, 'mark-done': markDone, 'accept-changes': acceptChanges });
  need('--each', flags.each, { resume, restart, journal, encoding });
  need('--host', flags.host, { 'all-hosts': flags.allHosts });
}

function chooseHosts(hosts: Hosts, spec: string | undefined): string[] {
  try {
    return spec !== undefined && isSeveral(spec) ? hosts.select(spec) : [hosts.choose(spec).name];
  } catch (error) {
    throw error instanceof ToolError ? new SetupError(error.message.replace('Pass host.', 'Pass --host.')) : error;
  }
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
    return Run.check(named, flags, parts, inputs).catch((error: unknown) => refuse(error, flags, inputs));
  }

  private static async check(
    named: readonly string[],
    flags: RunFlags,
    parts: RunParts,
    inputs: readonly string[],
  ): Promise<Run> {
    const { hosts, catalog, log, env } = parts;
    requireCompanions(flags);
    // Named hosts are checked before the slow plan. The default comes after it, so that flow errors are shown first.
    const asked = flags.host && chooseHosts(hosts, flags.host.join(','));
    const session = new Session('', hosts, hosts.settings, log, catalog);
    const plan = await session
      .work(flowTool.name, undefined, { signal: new AbortController().signal }, (context) =>
        makePlan(named, flags, context, env),
      )
      .finally(() => session.close());
    const names = asked ?? chooseHosts(hosts, undefined);
    if (flags.allHosts && names.length * plan.cases.length > MAX_CASES)
      throw new SetupError(`that makes more than ${MAX_CASES} runs of a flow. Split the rows or the hosts.`);
    if (flags.allHosts) plan.cases = plan.cases.flatMap((job) => names.map((host) => ({ ...job, host })));
    requireOwnFiles(flags, inputs);
    return new Run(plan, names, flags, parts, inputs);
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
    const queues = allHosts
      ? workers.map(
          (worker) =>
            new CaseQueue(
              pending.filter(({ host }) => host === worker.name),
              [worker],
              work,
            ),
        )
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
    const note = this.explain(job, worker.name, verdict, again);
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

  private explain({ flow, row }: Case, host: string, verdict: CaseVerdict, again: boolean): string | undefined {
    const lost = `Host ${quote(host)} was lost`;
    if (verdict.neverStarted) return `${lost} before the flow began there.`;
    if (again) return `${lost} under it. It is repeatable, so it starts again from the top on another host.`;
    if (verdict.status === 'passed') return undefined;
    if (verdict.finished)
      return `Its steps passed${row ? ', so the row counts as finished' : ''}. Its teardown did not.`;
    if (verdict.status === 'unknown' && verdict.died)
      return `${lost} under it, so its outcome is unknown. It does not start again, ${flow.repeatable ? `having lost ${MOST_ATTEMPTS} hosts` : 'since it is not marked repeatable'}.`;
    if (!row || flow.repeatable) return undefined;
    return verdict.touched
      ? `It may have been submitted. Look in the app, then resume with --redo ${row.line} or --mark-done ${row.line}.`
      : 'Its steps had changed nothing, so --resume runs it again.';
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
