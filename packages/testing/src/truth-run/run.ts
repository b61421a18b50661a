// Fills in generated forms that push back, and then compares every reply with what the program logged.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, serverEntryOf } from '../checkout.ts';
import { McpClient } from '../testbed/client.ts';
import { startDotNetApp } from '../testbed/dotnet-app.ts';
import { Fixture } from '../testbed/fixture.ts';
import type { Testbed } from '../testbed/testbed.ts';
import { Coverage } from './coverage.ts';
import { Driver } from './driver.ts';
import { type Form, type FormCommands, fieldsOf, type Toolkit } from './form.ts';
import { generateForm } from './generator.ts';
import { type Breach, breachesIn } from './oracle.ts';
import type { Call } from './replies.ts';
import { roundsFor } from './script.ts';

export interface Plan {
  seed: number;
  /** Forms are filled in until one of these two is reached. */
  actions?: number;
  forms?: number;
  /** The number of the first form. */
  first?: number;
  /** The checkout whose server is driven. The testbed must run its agent. */
  checkout?: string;
  onForm?: (result: FormResult, coverage: Coverage) => void;
}

export interface Finding extends Breach {
  /** The seed, the form, the calls with their replies, and what the program logged. */
  report: string;
}

export interface FormResult {
  number: number;
  form: Form;
  calls: Call[];
  findings: Finding[];
}

type FormApp = Fixture<FormCommands>;

const LIFE = { lifeSeconds: 4 * 3600 };
const STARTERS: Record<Toolkit, (testbed: Testbed) => Promise<FormApp>> = {
  win32: (testbed) =>
    new Fixture<FormCommands>(testbed, (options) => testbed.program('forms-app', options), LIFE).ready(),
  winforms: (testbed) => startDotNetApp<FormCommands>(testbed, 'forms', LIFE),
};

/** One program for each toolkit, which is started when it is first needed and kept, since starting is slow. */
class Programs implements AsyncDisposable {
  private readonly running = new Map<Toolkit, FormApp>();

  constructor(private readonly testbed: Testbed) {}

  async get(toolkit: Toolkit): Promise<FormApp> {
    const app = this.running.get(toolkit) ?? (await STARTERS[toolkit](this.testbed));
    this.running.set(toolkit, app);
    return app;
  }

  async end(toolkit: Toolkit): Promise<void> {
    await this.running.get(toolkit)?.[Symbol.asyncDispose]();
    this.running.delete(toolkit);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const toolkit of this.running.keys()) await this.end(toolkit);
  }
}

export function describeCall({ mode, steps, reply, ms, events }: Call): string {
  // Of the keys that went into a field one after another, the last says it all.
  const typedOver = (index: number): boolean =>
    [events[index], events[index + 1]]
      .map((event) => event?.type === 'changed' && event.by === 'input' && event.field)
      .every((field, _, [first]) => field && field === first);
  return [
    ...steps.map(
      ({ tool, args }, index) =>
        `  > ${mode === 'single' ? '' : `${mode} ${index + 1}. `}${tool} ${JSON.stringify(args)}`,
    ),
    ...reply.text.split('\n').map((line) => `  < ${line}`),
    `    after ${Math.round(ms)} ms`,
    ...events
      .filter((_, index) => !typedOver(index))
      .map(
        ({ at, ...event }) =>
          `    at ${at}: ${Object.values(event)
            .map((value) => JSON.stringify(value))
            .join(' ')}`,
      ),
  ].join('\n');
}

async function fillIn(
  testbed: Testbed,
  client: McpClient,
  programs: Programs,
  seed: number,
  number: number,
): Promise<FormResult> {
  const form = generateForm(seed, number);
  const { toolkit } = form;
  const app = await programs.get(toolkit);
  const log = join(testbed.machine.scratch, `form-${seed}-${number}.jsonl`);
  writeFileSync(log, '');
  const { places } = await app.tell('show', { form, log: testbed.machine.windowsPath(log) });
  // Input goes to the run's own windows only, so it stops here unless the form is in front.
  const switched = await client.ok('App', { mode: 'switch', name: form.title });
  if (!/^Verified/m.test(switched)) throw new Error(switched);
  const driver = new Driver(client, app, form, places, log);
  const { calls } = driver;
  const stuck: Breach[] = [];
  try {
    for (const round of roundsFor(form, seed, number)) await driver.play(round);
    await app.tell('close');
  } catch (error) {
    stuck.push({ property: 2, what: `The form could not be finished. ${String(error)}`, calls: [calls.length - 1] });
    await programs.end(toolkit);
  }
  driver.readLog();
  const findings = [...breachesIn(form, calls), ...stuck].map((breach) => {
    const heading = `${breach.race ? 'Race against' : 'Breach of'} property ${breach.property}, seed ${seed}, form ${number} (${toolkit}): ${breach.what}`;
    const named = fieldsOf(form.parts).filter(({ name }) => breach.what.includes(` ${name}`));
    const shown = calls.slice(breach.calls[0], (breach.calls.at(-1) ?? 0) + 1).map(describeCall);
    return { ...breach, report: [heading, ...named.map((field) => `  ${JSON.stringify(field)}`), ...shown].join('\n') };
  });
  return { number, form, calls, findings };
}

export async function truthRun(testbed: Testbed, plan: Plan): Promise<{ findings: Finding[]; coverage: Coverage }> {
  const { seed, actions = Infinity, forms = Infinity, first = 1, checkout = ROOT, onForm } = plan;
  await using client = await McpClient.connect([serverEntryOf(checkout), 'serve', '--config', testbed.config]);
  await using programs = new Programs(testbed);
  const findings: Finding[] = [];
  const coverage = new Coverage();
  for (let number = first; number < first + forms && coverage.actions < actions; number += 1) {
    const result = await fillIn(testbed, client, programs, seed, number);
    coverage.add(result.form, result.calls);
    findings.push(...result.findings);
    onForm?.(result, coverage);
  }
  return { findings, coverage };
}
