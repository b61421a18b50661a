import { pathToFileURL } from 'node:url';
import { readFlow } from '@deskwire/mcp-server/automation/flows/flow';
import type { RunReport, StepReport } from '@deskwire/mcp-server/automation/flows/report';
import { Secrets } from '@deskwire/mcp-server/automation/flows/secrets';
import { htmlReport } from '@deskwire/mcp-server/automation/run/html';
import { junitReport } from '@deskwire/mcp-server/automation/run/junit';
import { DetailBudget, type Result } from '@deskwire/mcp-server/automation/run/results';
import type { RunFlags } from '@deskwire/mcp-server/automation/run/check';
import { Edit } from '@deskwire/testing/memory/controls';
import { launchBrowser } from '@deskwire/testing/wall/browser';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { section } from '../fleet/harness.ts';
import { FAIL, flow, test, type, waitFor } from './harness.ts';

const HOSTILE = '</pre><script>document.title=1</script><img src="//127.0.0.1:9/x"> ]]> &amp; "';
const UNPRINTABLE = '\0\u001b[2J\ufffe\ud800';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
}, 600_000);
afterAll(() => browser.close());

async function open(file: string) {
  const page = await browser.newPage();
  const noise: string[] = [];
  page.on('console', (message) => noise.push(message.text()));
  page.on('request', (request) => /^(file|data):/.test(request.url()) || noise.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { page, noise };
}

/** As Chromium's XML parser, which refuses whatever is not well-formed, reads it. */
function readJunit(page: Page, xml: string) {
  return page.evaluate<{ broken: boolean; cases: Record<string, string>[] }>(`(() => {
    const report = new DOMParser().parseFromString(${JSON.stringify(xml)}, 'application/xml');
    const cases = [...report.querySelectorAll('testsuites > testsuite > testcase')].map((each) => ({
      name: each.getAttribute('name'),
      kind: each.querySelector('failure, error, skipped')?.tagName,
      text: each.textContent,
    }));
    return { broken: report.querySelector('parsererror') !== null, cases };
  })()`);
}

function luminance(colour: string) {
  const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? []).map(
    (part) => ((Number(part) / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

test('the reports show each step and the desktop at a failure, and text stays text', async ({ rack, project }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  box.desktop.open(HOSTILE);
  box.desktop.onSend = () => {
    if (box.typed === HOSTILE) box.desktop.open('Saved');
  };
  project.write(
    '1.yaml',
    flow([type('${text}'), '- App: { mode: list }', FAIL, type('no')], `name: '${HOSTILE}'`, 'params: { text: }'),
  );
  project.write('2.yaml', flow(['- Screenshot']));
  const [html, junit] = [project.path('out/report.html'), project.path('out/junit.xml')];
  await project.run(project.folder, { html, junit, param: [`text=${HOSTILE}`] });

  const { page, noise } = await open(html);
  const failed = page.locator('#failed .case');
  expect(await page.title()).toBe('1 failed, 1 passed · deskwire run');
  expect(await failed.locator('strong, dd').allInnerTexts()).toEqual([HOSTILE, HOSTILE]);
  expect(await failed.locator('tbody tr').allInnerTexts()).toEqual([
    expect.stringMatching(/^1\sType.*1\.yaml:3.*passed.*typed.*Effects: .*"Saved".*\d m?s$/s),
    expect.stringContaining('<script>document.title=1'),
    expect.stringMatching(/failed.*CheckFailed/s),
    expect.stringContaining('not run'),
  ]);
  expect(await failed.locator('.tree').innerText()).toContain('Editor');
  expect(await page.evaluate('[...document.images].map((image) => image.naturalWidth)')).toEqual([800, 800]);
  const screen = failed.getByAltText('The screen at the failure');
  const before = await screen.boundingBox();
  await screen.click();
  expect((await screen.boundingBox())!.width).toBeGreaterThan(before!.width);
  expect(await page.locator('#passed img').isVisible()).toBe(false);
  await page.locator('#passed summary').click();
  expect(await page.locator('#passed img').isVisible()).toBe(true);
  expect([await page.locator('script').count(), noise]).toEqual([0, []]);

  const backgrounds = [];
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    const [back = '', ...inks] = await page.evaluate<string[]>(`[
      getComputedStyle(document.querySelector('tr.bad')).backgroundColor,
      ...[...document.querySelectorAll('b, pre, small, h1')].map((each) => getComputedStyle(each).color),
    ]`);
    backgrounds.push(luminance(back) > 0.5);
    for (const ink of inks) expect(Math.exp(Math.abs(Math.log(luminance(ink) / luminance(back))))).toBeGreaterThan(4.5);
  }
  expect(backgrounds).toEqual([true, false]);
  await expect(page.addScriptTag({ content: 'document.title = 1' })).rejects.toThrow(/Content Security Policy/);

  expect(await readJunit(page, project.read('out/junit.xml'))).toEqual({
    broken: false,
    cases: [
      { name: HOSTILE, kind: 'failure', text: expect.stringMatching(/^step 3 .*1\.yaml:5\nCheckFailed/) },
      { name: '2', text: expect.stringContaining('1. Screenshot: passed') },
    ],
  });
});

test("no secret reaches the terminal or a report, from a flag, a cell, the environment or another case's screen", async ({
  rack,
  project,
}) => {
  const box = await rack.box();
  rack.write(section('a', box));
  box.desktop.open('fromflag1 fromcell2 fromenv33 ##[error]');
  const params = 'params: { a: { secret: true }, b: { secret: true }, c: { env: PIN } }';
  const list = '- { App: { mode: list }, expect: absent, timeout: 0 }';
  project.write('1.yaml', flow([type('${a}${b}${c}'), list], params));
  project.write('2.yaml', flow([list]));
  const [html, junit, each] = [
    project.path('r.html'),
    project.path('r.xml'),
    project.write('r.csv', 'b\nfromcell2\nother4'),
  ];
  const { output } = await project.run(
    project.folder,
    { html, junit, each, param: ['a=fromflag1'] },
    { env: { PIN: 'fromenv33' } },
  );
  expect(box.typed).toBe('fromflag1fromcell2fromenv33fromflag1other4fromenv33');
  for (const text of [output, project.read('r.html'), project.read('r.xml')]) {
    expect(text).toContain('••• ••• •••');
    expect(text).not.toMatch(/from(fl|ce|en)/);
  }
  expect(project.read('r.html')).not.toContain('<img');
  expect(output).not.toContain('##[');
});

test('once a secret may be on a screen, no picture of that host is kept, and the report says why', async ({
  rack,
  project,
}) => {
  const [a, b] = await rack.pair();
  const params = 'params: { needs: Editor, pin: { secret: true } }';
  const report = async (steps: string[], flags: RunFlags = { param: ['pin=Windows2024!'] }) => {
    const file = project.write('f.yaml', flow(steps, params));
    await project.run(file, { html: project.path('r.html'), host: ['a'], ...flags });
    const html = project.read('r.html');
    return { html, pictures: html.split('<img').length - 1 };
  };
  // It has gone into a password field, and is like Deskwire's own heading of a list of windows.
  const password = new Edit('Password', { password: true });
  a.desktop.formOf(a.window.handle).add(password).focus(password);
  const safe = await report([type('${pin}'), '- Screenshot', FAIL]);
  expect([safe.pictures, a.typed]).toEqual([2, 'Windows2024!']);
  expect(password.text).toBe('Windows2024!');
  password.remove();

  a.window.title = 'Editor: it has no name';
  const each = project.write('rows.csv', 'needs,pin\nEditor,first-secret\nNowhere,second-secret\n');
  const nextRow = await report([waitFor('${needs}', 0), type('${pin}')], { each });
  expect(nextRow).toEqual({
    pictures: 0,
    html: expect.stringContaining('screenshot is left out, since a secret was put'),
  });

  a.desktop.open('Welcome, Windows2024!');
  const own = await report(['- Screenshot'], { param: ['pin=Windows2024!'], host: ['a', 'b'], allHosts: true });
  expect(own).toEqual({
    pictures: 1,
    html: expect.stringMatching(/f on a.*picture is left out, since a program has shown.*f on b.*<img/s),
  });
  expect(b.typed).toBe('');
});

test('a step that uses a secret keeps its true reason for failing', async ({ rack, project }) => {
  rack.write(section('a', await rack.box()));
  const step = "- { Type: { text: '${pin}', window: Editor }, expect: Welcome }";
  const { output } = await project.run(project.write('f.yaml', flow([step], 'params: { pin: { secret: true } }')), {
    param: ['pin=hunter22'],
  });
  expect(output).toContain('CheckFailed: expected text with "Welcome", found "Result: typed');
});

test('the evidence of a failed teardown is from before its next step', async ({ rack, project }) => {
  const box = await rack.box();
  rack.write(section('a', box));
  box.desktop.onSend = () => (box.window.title = `Editor ${box.typed}`);
  const { screen } = box.desktop;
  const capture = screen.capture.bind(screen);
  const pictured: string[] = [];
  screen.capture = (...area) => {
    pictured.push(box.typed);
    return capture(...area);
  };
  await project.run(project.write('f.yaml', flow([type('early')], 'teardown:', FAIL, type('-late'))), {
    html: project.path('r.html'),
  });
  const [, tree] = project.read('r.html').split('The tree at the failure');
  expect([box.typed, tree?.match(/Editor early(-late)?/)?.[0]]).toEqual(['early-late', 'Editor early']);
  expect([pictured, project.read('r.html').split('<img').length - 1]).toEqual([['early'], 1]);
});

test('thousands of rows with any characters make reports of bounded size', async ({ project }) => {
  const read = readFlow(project.write('big.yaml', flow([FAIL])));
  const budget = new DetailBudget({ secretNames: new Set(), secrets: new Secrets([]) });
  const screenshot = { bytes: new Uint8Array(1_000_000), format: 'png' } as const;
  const reply = `${HOSTILE}${UNPRINTABLE}[[ATTACHMENT|/etc/passwd]]`.padEnd(5000, 'x');
  const results = Array.from({ length: 2500 }, (_, index): Result => {
    const status = index >= 2460 ? 'failed' : 'passed';
    const job = {
      flow: read,
      suite: 'big',
      row: { line: index + 2, cells: [] },
      host: undefined,
      values: new Map(),
    };
    const step: StepReport = {
      phase: 'steps',
      number: 1,
      title: 'Read',
      at: 'big.yaml:3',
      line: 3,
      status,
      reply,
      effects: [],
      images: [],
      ms: 1,
    };
    const failed = status === 'failed' ? { failure: step, evidence: { screenshot, missing: [] } } : {};
    const report: RunReport = {
      steps: [step],
      failure: undefined,
      evidence: undefined,
      touched: true,
      returned: undefined,
      ms: 1,
      ...failed,
    };
    return { job, status, notes: [], attempts: [budget.keep(job, 'a', report)] };
  });
  const summary = { results, started: new Date(), ms: 1, notes: [] };
  const [html, junit] = [htmlReport(summary), junitReport(summary)];
  expect(html.length).toBeLessThan(25_000_000);
  expect(junit.length).toBeLessThan(9_000_000);
  expect(junit).not.toContain('[[ATTACHMENT|');

  const { page } = await open(project.write('big.html', html));
  expect(await page.locator('.case').count()).toBe(2500);
  expect(await page.locator('#failed .case').last().textContent()).toMatch(/\\u0000\\u001b.*A picture is left out/s);
  await page.locator('#passed .page > summary').last().click();
  expect(await page.locator('#passed .case').last().innerText()).toContain('big [line 2461]');
  const { broken, cases } = await readJunit(page, junitReport({ ...summary, results: results.slice(2450) }));
  expect([broken, cases.length]).toEqual([false, 50]);
});
