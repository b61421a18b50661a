// JUnit XML, with only the elements and attributes that Jenkins, GitLab and GitHub's reporters have in common.
import { VERDICT_WORDS } from '../../replies/verdict.ts';
import { stepLabel } from '../flows/report.ts';
import { type Markup, markup } from './markup.ts';
import { caseName } from './plan.ts';
import { type Attempt, duration, headline, LABELS, type Result, type Status, type Summary, timeOf } from './results.ts';

/** A case that got no host is an error, so that a pipeline which reads only this file does not pass. */
const ELEMENTS: Record<Status, 'failure' | 'error' | 'skipped' | undefined> = {
  failed: 'failure',
  unknown: 'error',
  stopped: 'error',
  held: 'error',
  'no host': 'error',
  'not run': 'skipped',
  done: 'skipped',
  passed: undefined,
};

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

/** `own` is the number of errors of the run itself, which belong to no case. */
function counts(results: readonly Result[], own = 0): Markup {
  const of = (element: string): number => results.filter(({ status }) => ELEMENTS[status] === element).length;
  return markup`tests="${results.length + own}" failures="${of('failure')}" errors="${of('error') + own}" skipped="${of('skipped')}"`;
}

/** Defuses the marker with which an app's text could make Jenkins or GitLab attach any file to the report. */
function inert(text: string): string {
  return text.replaceAll('[[ATTACHMENT|', '[[ATTACHMENT |');
}

function log({ host, detail }: Attempt): string[] {
  const steps = (detail?.steps ?? []).flatMap((step) => [
    `${stepLabel(step)}. ${step.title}: ${step.status}${step.verdict ? ` (${VERDICT_WORDS[step.verdict]})` : ''}${step.status === 'not run' ? '' : `, ${duration(step.ms)}`}`,
    ...[step.reply, ...step.effects].filter(Boolean).map((text) => text.replace(/^/gm, '  ')),
  ]);
  return [`Host: ${host}`, ...steps];
}

function verdict(result: Result): Markup | undefined {
  const { status, attempts, notes } = result;
  const element = ELEMENTS[status];
  if (element === undefined) return undefined;
  const message = inert(`${status === 'failed' ? '' : `${LABELS[status]}: `}${headline(result)}`);
  if (element === 'skipped') return markup`<skipped message="${message}"/>`;
  const { failure, detail } = attempts.at(-1) ?? {};
  const reply = detail?.steps.find((step) => step.status === 'failed')?.reply ?? failure?.headline;
  const text = inert([failure?.step, reply, ...notes].filter(Boolean).join('\n'));
  return markup`<${element} type="${failure?.code ?? LABELS[status]}" message="${message}">${text}</${element}>`;
}

function testCase(result: Result): Markup {
  const { job, attempts, notes } = result;
  const output = attempts.length > 0 && inert([...notes, ...attempts.flatMap(log)].join('\n'));
  return markup`    <testcase classname="${job.suite}" name="${caseName(job)}" file="${job.flow.file}" time="${seconds(timeOf(result))}">${verdict(result)}${output && markup`<system-out>${output}</system-out>`}</testcase>\n`;
}

function runError(message: string): Markup {
  const error = markup`<testcase classname="deskwire run" name="the run ends" time="0.000"><error message="${inert(message)}"/></testcase>`;
  return markup`  <testsuite name="deskwire run" tests="1" failures="0" errors="1" skipped="0" time="0.000">${error}</testsuite>\n`;
}

/** Returns an error for cases that were not run, if nothing else failed. They count as skipped, which would pass. */
function unexplained(results: readonly Result[]): string | undefined {
  if (results.some(({ status }) => ELEMENTS[status] === 'failure' || ELEMENTS[status] === 'error')) return undefined;
  const left = results.find(({ status }) => status === 'not run');
  return left && `Not every case was run. ${left.notes.at(-1) ?? ''}`;
}

export function junitReport({ results, started, ms, cutShort = unexplained(results) }: Summary): string {
  const suites = new Map<string, Result[]>(results.map(({ job }) => [job.suite, []]));
  for (const result of results) suites.get(result.job.suite)?.push(result);
  const body = [...suites].map(([name, own]) => {
    const time = seconds(own.reduce((sum, result) => sum + timeOf(result), 0));
    return markup`  <testsuite name="${name}" ${counts(own)} time="${time}" timestamp="${started.toISOString().slice(0, 19)}">\n${own.map(testCase)}  </testsuite>\n`;
  });
  const own = cutShort === undefined ? [] : [runError(cutShort)];
  return (
    DECLARATION +
    markup`<testsuites name="deskwire run" ${counts(results, own.length)} time="${seconds(ms)}">\n${body}${own}</testsuites>\n`
      .text
  );
}

/** Returns the report that stands in the file while the run goes on, or after it was refused. */
export function unfinishedJunit({ notes }: Summary): string {
  return DECLARATION + markup`<testsuites>\n${runError(notes.join(' '))}</testsuites>\n`.text;
}
