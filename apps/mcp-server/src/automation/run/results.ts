// The results from which the reports are made. Detail is kept within budgets as it arrives, so that neither memory nor
// a report grows with a long run. Failures have budgets of their own, which passes cannot use up.
import type { Image } from '../../replies/reply.ts';
import { type RunReport, stepName } from '../flows/report.ts';
import type { Case, Plan } from './plan.ts';

const MEGABYTE = 1_000_000;
const LONGEST_REPLY = 4000;
const LONGEST_TREE = 40_000;
const LONGEST_HEADLINE = 300;
/** The approximate size of a step's markup, in bytes. */
const STEP_COST = 250;

/** `held` is a row that an earlier run left in doubt, and `done` one that it finished. */
export const STATUSES = ['failed', 'unknown', 'stopped', 'held', 'no host', 'not run', 'passed', 'done'] as const;
export type Status = (typeof STATUSES)[number];

export const LABELS: Record<Status, string> = {
  failed: 'failed',
  unknown: 'outcome unknown',
  stopped: 'stopped',
  held: 'held back',
  'no host': 'got no host',
  'not run': 'not run',
  passed: 'passed',
  done: 'done earlier',
};

export interface Detail extends Pick<RunReport, 'steps' | 'evidence' | 'returned'> {
  params: [name: string, value: string][];
  picturesLeftOut: boolean;
}

export interface Attempt {
  host: string;
  ms: number;
  /** The step that failed, and the first line of its reply. */
  failure: { code: string; step: string; headline: string } | undefined;
  /** Is undefined once the budget for detail is spent. */
  detail: Detail | undefined;
}

export interface Result {
  job: Case;
  status: Status;
  /** What the steps do not say, such as why it started again. */
  notes: string[];
  attempts: Attempt[];
}

export interface Summary {
  results: readonly Result[];
  started: Date;
  ms: number;
  notes: readonly string[];
  /** Why the run did not get to its end. */
  cutShort?: string | undefined;
}

export const isGood = ({ status }: Result): boolean => status === 'passed' || status === 'done';
export const timeOf = ({ attempts }: Result): number => attempts.reduce((sum, { ms }) => sum + ms, 0);

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Groups the results by status, in the order of the reports, and leaves out the statuses that none has. */
export function byStatus(results: readonly Result[]): [Status, Result[]][] {
  const group = (status: Status): [Status, Result[]] => [status, results.filter((result) => result.status === status)];
  return STATUSES.map(group).filter(([, own]) => own.length > 0);
}

export function tallyText(results: readonly Result[]): string {
  return byStatus(results)
    .map(([status, { length }]) => `${length} ${LABELS[status]}`)
    .join(', ');
}

/** Returns one line that says why a case did not pass. */
export function headline({ attempts, notes }: Result): string {
  const failure = attempts.at(-1)?.failure;
  return failure ? `${failure.step}: ${failure.headline}` : (notes[0] ?? '');
}

function cut(text: string, longest: number): string {
  return text.length <= longest
    ? text
    : `${text.slice(0, longest).toWellFormed()}… [${text.length - longest} more characters]`;
}

/** Returns the most bytes that a text can take once it is escaped. */
function weight(text = ''): number {
  return Buffer.byteLength(text) + 5 * (text.match(/[&<>"\p{C}]/gu)?.length ?? 0);
}

export class DetailBudget {
  private readonly room = {
    passed: { text: 6 * MEGABYTE, pictures: 3 * MEGABYTE },
    failed: { text: 6 * MEGABYTE, pictures: 12 * MEGABYTE },
  };

  constructor(private readonly plan: Pick<Plan, 'secrets' | 'secretNames'>) {}

  keep(job: Case, host: string, report: RunReport): Attempt {
    const { failure, ms } = report;
    return {
      host,
      ms,
      failure: failure && {
        code: failure.code ?? 'CheckFailed',
        step: stepName(failure),
        headline: cut(failure.reply.split('\n', 1).join(''), LONGEST_HEADLINE),
      },
      detail: this.detail(job, report),
    };
  }

  private detail(job: Case, report: RunReport): Detail | undefined {
    const room = this.room[report.failure ? 'failed' : 'passed'];
    const shown = (text: string, longest = LONGEST_REPLY): string => {
      const kept = cut(text, longest);
      room.text -= weight(kept);
      return kept;
    };
    let picturesLeftOut = false;
    const fits = ({ bytes }: Image): boolean => {
      const fitting = bytes.length <= room.pictures;
      if (fitting) room.pictures -= bytes.length;
      else picturesLeftOut = true;
      return fitting;
    };
    if (room.text <= 0) return undefined;
    const { screenshot, tree, missing = [] } = report.evidence ?? {};
    const evidence = report.evidence && {
      screenshot: screenshot && fits(screenshot) ? screenshot : undefined,
      tree: tree && shown(tree, LONGEST_TREE),
      missing,
    };
    const steps = report.steps.map((step) => {
      room.text -= STEP_COST + weight(step.title) + weight(step.at);
      const longest = step === report.failure ? LONGEST_TREE : room.text > 0 ? LONGEST_REPLY : 0;
      const effects = longest > 0 ? step.effects.map((line) => shown(line)) : [];
      return {
        ...step,
        brief: undefined,
        reply: shown(step.reply, longest),
        effects,
        images: step.images.filter(fits),
      };
    });
    const params = [...job.values].map(([name, value]): [string, string] => [
      name,
      this.plan.secretNames.has(name) ? '•••' : shown(this.plan.secrets.hideValue(value), LONGEST_HEADLINE),
    ]);
    return { steps, evidence, params, returned: report.returned && shown(report.returned), picturesLeftOut };
  }
}
