// Prints a run's progress. A terminal also gets a status that is redrawn, and a log gets that status now and then, so
// that CI does not take a long wait for a hang.
import { styleText } from 'node:util';
import type { Environment } from '@deskwire/runtime/environment';
import { count, escapeControls, someOf } from '../../replies/text.ts';
import { ownSteps } from '../flows/flow.ts';
import { stepLabel, stepName, type StepReport } from '../flows/report.ts';
import { titleOf } from '../flows/steps.ts';
import { type Case, caseName } from './plan.ts';
import { duration, isGood, LABELS, type Result, type Summary, tallyText, timeOf } from './results.ts';

const REDRAW_MS = 200;
const QUIET_MS = 30_000;
const MOST_SHOWN = 8;
const MOST_LINES = 12;
const MOST_HELD = 20;

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
}

/** An app's text must not move the cursor, nor read as a command to GitHub's or Azure's runner. */
function tame(line: string): string {
  return escapeControls(line)
    .replace(/^(\s*):(?=:)/, '$1: ')
    .replace(/##(?=(vso)?\[)/gi, '# #');
}

export class ConsoleReporter {
  private readonly live: boolean;
  private readonly coloured: boolean;
  private readonly running = new Map<Case, { host: string; since: number; done: number }>();
  private readonly waitedFor = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private total = 0;
  private done = 0;
  private drawn = 0;
  private spoke = 0;

  constructor(
    private readonly out: Output,
    env: Environment,
  ) {
    this.live = out.isTTY === true && env.TERM !== 'dumb' && !env.CI;
    this.coloured = this.live && !env.NO_COLOR;
  }

  begin(total: number, hosts: readonly string[], { notes, results }: Summary): void {
    this.total = total;
    for (const note of notes) this.say(`Note: ${note}`);
    const held = results.filter(({ status }) => status === 'held');
    for (const { job, notes: why } of held.slice(0, MOST_HELD))
      this.say(`Held back: ${caseName(job)}. ${why.join(' ')}`);
    if (held.length > MOST_HELD) this.say(`Held back: ${held.length - MOST_HELD} more, which the reports list.`);
    this.say(total === 0 ? 'No row is left to run.' : `Running ${count(total, 'case')} on ${someOf(hosts, 100)}.`);
    this.timer = setInterval(() => this.tick(), REDRAW_MS).unref();
  }

  waiting(host: string, why: string): void {
    if (this.waitedFor.add(host).size <= MOST_SHOWN) this.say(`Cannot use ${host} yet: ${why}`);
  }

  started(job: Case, host: string): void {
    this.running.set(job, { host, since: performance.now(), done: 0 });
  }

  stepped(job: Case, step: StepReport, done: number): void {
    const state = this.running.get(job);
    if (state) state.done = done;
    if (this.total === 1 && step.status !== 'not run')
      this.say(`  ${stepLabel(step)}. ${step.title}: ${step.status}, ${duration(step.ms)}`);
  }

  moved(job: Case, why: string): void {
    this.running.delete(job);
    this.say(why);
  }

  ended(result: Result): void {
    const { job, status, attempts, notes } = result;
    const { host, failure, detail } = attempts.at(-1) ?? {};
    this.running.delete(job);
    this.done += 1;
    const good = isGood(result);
    const label = this.paint(good ? LABELS[status] : LABELS[status].toUpperCase(), good);
    const name = `${caseName({ ...job, host })}, ${duration(timeOf(result))}`;
    const failed = detail?.steps.filter((step) => step.status === 'failed');
    const why = failed?.flatMap((step) => [stepName(step), ...step.reply.split('\n', MOST_LINES), ...step.effects]);
    const lines = good ? [] : [...(why ?? [failure?.step, failure?.headline]), notes.at(-1)];
    const more = lines.flatMap((line) => (line ? `    ${tame(line)}\n` : []));
    this.write(`[${this.done}/${this.total}] ${label}: ${tame(name)}\n${more.join('')}`);
  }

  end({ results, ms }: Summary): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.write(`${this.paint(tallyText(results), results.every(isGood))}, in ${duration(ms)}.\n`);
  }

  say(line: string): void {
    this.write(`${tame(line)}\n`);
  }

  private paint(text: string, good: boolean): string {
    return this.coloured ? styleText(good ? 'green' : 'red', text, { validateStream: false }) : text;
  }

  private status(): string[] {
    const lines = [...this.running].slice(0, MOST_SHOWN).map(([job, { host, since, done }]) => {
      const steps = ownSteps(job.flow);
      const next = steps[done];
      const at = next ? `, ${done + 1} of ${steps.length}: ${titleOf(next)}` : '';
      return `  ${caseName({ ...job, host })}, ${Math.floor((performance.now() - since) / 1000)} s${at}`;
    });
    const doing = this.running.size > 0 ? `${this.running.size} running` : 'waiting for a host';
    return [`${this.done} of ${this.total} done, ${doing}`, ...lines].map(tame);
  }

  private tick(): void {
    if (this.live) this.write('');
    else if (performance.now() - this.spoke >= QUIET_MS) this.write(`${this.status().join('\n')}\n`);
  }

  private write(text: string): void {
    const erase = this.drawn > 0 ? `\r\u001b[${this.drawn}A\u001b[J` : '';
    const status = this.live && this.timer ? this.status() : [];
    // With wrapping off, each line of the status takes one line of the terminal, however wide its characters are.
    const drawing = status.length > 0 ? `\u001b[?7l${status.join('\n')}\u001b[?7h\n` : '';
    this.drawn = status.length;
    this.spoke = performance.now();
    this.out.write(erase + text + drawing);
  }
}
