// The HTML report is one page with no script and nothing to fetch. Failures come first and are open. The rest is folded
// into pages, which a browser can search but does not lay out until they are opened.
import { createHash } from 'node:crypto';
import { VERSION } from '@deskwire/runtime/environment';
import type { Image } from '../../replies/reply.ts';
import { VERDICT_WORDS } from '../../replies/verdict.ts';
import { stepLabel, type StepReport } from '../flows/report.ts';
import { STYLE } from './html-style.ts';
import { Markup, markup, type Part } from './markup.ts';
import { caseName } from './plan.ts';
import {
  type Attempt,
  byStatus,
  type Detail,
  duration,
  headline,
  isGood,
  LABELS,
  type Result,
  type Status,
  type Summary,
  tallyText,
  timeOf,
} from './results.ts';

const PAGE = 200;
const MOST_OPEN = 3;
/** The most cases that are listed for each status. */
const MOST_LISTED = 10_000;

const POLICY = `default-src 'none'; img-src data:; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'; base-uri 'none'; form-action 'none'`;

const TONES: Record<Status | StepReport['status'], string> = {
  failed: 'bad',
  unknown: 'bad',
  stopped: 'odd',
  held: 'odd',
  'no host': 'odd',
  'not run': 'idle',
  skipped: 'idle',
  passed: 'good',
  done: 'idle',
};

const anchor = (status: Status): string => status.replace(' ', '-');
const notesOf = (notes: readonly string[]): Part => notes.map((note) => markup`<p class="note">${note}</p>`);

function picture({ bytes, format }: Image, words: string): Markup {
  return markup`<img alt="${words}" tabindex="0" src="data:image/${format};base64,${new Markup(Buffer.from(bytes).toString('base64'))}">`;
}

function stepRow(step: StepReport): Markup {
  const { title, at, status, verdict, reply, effects, images, ms } = step;
  const shown = [
    reply !== '' && markup`<pre>${reply}</pre>`,
    effects.map((line) => markup`<pre class="effect">${line}</pre>`),
    images.map((image) => picture(image, 'What this step captured')),
  ];
  return markup`<tr class="${TONES[status]}"><td>${stepLabel(step)}<td>${title}<small>${at}</small><td><b>${status}</b>${verdict && markup`<small>${VERDICT_WORDS[verdict]}</small>`}<td>${shown}<td>${status !== 'not run' && duration(ms)}`;
}

function evidenceOf({ evidence }: Detail): Part {
  const { screenshot, tree, missing = [] } = evidence ?? {};
  const parts = [
    screenshot &&
      markup`<figure><figcaption>The screen at the failure</figcaption>${picture(screenshot, 'The screen at the failure')}</figure>`,
    tree &&
      markup`<figure><figcaption>The tree at the failure</figcaption><pre class="tree" tabindex="0">${tree}</pre></figure>`,
  ];
  return [notesOf(missing), parts.some(Boolean) && markup`<div class="evidence">${parts}</div>`];
}

function attemptOf({ host, detail }: Attempt, index: number, all: readonly Attempt[]): Part {
  const heading = all.length > 1 && markup`<h3>Attempt ${index + 1}, on ${host}</h3>`;
  if (!detail) return [heading, notesOf(['Its steps are left out, to keep this file small.'])];
  const { params, steps, returned, picturesLeftOut } = detail;
  return [
    heading,
    params.length > 0 && markup`<dl>${params.map(([name, value]) => markup`<div><dt>${name}<dd>${value}</div>`)}</dl>`,
    markup`<table><thead><tr><th>No.<th>Step<th>Result<th>Reply and effects<th>Time<tbody>${steps.map(stepRow)}</table>`,
    returned && markup`<h3>It returned</h3><pre>${returned}</pre>`,
    evidenceOf(detail),
    picturesLeftOut && notesOf(['A picture is left out, to keep this file small.']),
  ];
}

function caseOf(result: Result, open: boolean): Markup {
  const { job, status, attempts, notes } = result;
  const last = attempts.at(-1);
  const where =
    last && markup`<span>${attempts.length > 1 && 'started again · '}${last.host} · ${duration(timeOf(result))}</span>`;
  const why = last?.failure && markup`<small>${headline(result)}</small>`;
  return markup`<details class="case ${TONES[status]}"${open && markup` open`}><summary><b>${LABELS[status]}</b> <strong>${caseName(job)}</strong> ${where}${why}</summary>${notesOf(notes)}${attempts.map(attemptOf)}</details>\n`;
}

function section(status: Status, all: readonly Result[], isFirst: boolean): Markup {
  const listed = all.slice(0, MOST_LISTED);
  const opens = (result: Result, index: number): boolean =>
    all.length === 1 && isFirst ? true : index < MOST_OPEN && !isGood(result) && status !== 'not run';
  const cases = listed.map((result, index) => caseOf(result, opens(result, index)));
  const pages = Array.from({ length: Math.ceil(listed.length / PAGE) }, (_, page) => {
    const [from, to] = [page * PAGE, Math.min(listed.length, (page + 1) * PAGE)];
    const names = [listed[from], listed[to - 1]].map((result) => result && caseName(result.job)).join(' to ');
    return markup`<details class="page"${isFirst && page === 0 && markup` open`}><summary>${names}</summary>${cases.slice(from, to)}</details>`;
  });
  const rest =
    all.length > listed.length &&
    notesOf([`${all.length - listed.length} more are not listed. The JUnit report has them all.`]);
  return markup`<section id="${anchor(status)}"><h2>${all.length} ${LABELS[status]}</h2>${pages.length > 1 ? pages : cases}${rest}</section>`;
}

export function htmlReport({ results, started, ms, notes, cutShort }: Summary): string {
  const groups = byStatus(results);
  const [tone, verdict] =
    results.length === 0
      ? ['odd', 'Not finished']
      : results.every(isGood) && cutShort === undefined
        ? ['good', 'Passed']
        : ['bad', 'Did not pass'];
  const links = groups.map(
    ([status, { length }]) =>
      markup`<a class="${TONES[status]}" href="#${anchor(status)}"><b>${length} ${LABELS[status]}</b></a>`,
  );
  const sections = groups.map(([status, own], index) => section(status, own, index === 0));
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${tallyText(results) || verdict} · deskwire run</title>
<style>${new Markup(STYLE)}</style></head>
<body><header><h1 class="${tone}">${verdict}</h1>
<p>deskwire run ${VERSION} · ${started.toISOString().slice(0, 19).replace('T', ' ')} UTC · ${duration(ms)}</p>
<nav>${links}</nav>${notesOf(notes)}</header>
<main>${sections}</main></body></html>
`.text;
}
