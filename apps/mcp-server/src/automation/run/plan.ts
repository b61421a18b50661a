// Works out which cases are to run, and checks all of them before any host is called.
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { Fault } from '@deskwire/protocol';
import { isWithin } from '@deskwire/protocol/transfer/disk';
import type { Environment } from '@deskwire/runtime/environment';
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import type { Settings } from '../../config/settings.ts';
import { ToolError } from '../../replies/reply.ts';
import { count, quote, someOf } from '../../replies/text.ts';
import type { StepContext } from '../../session/context.ts';
import { StepError } from '../../session/step-runner.ts';
import { splitPairs } from '../../tools/arguments.ts';
import { localAccess } from '../../tools/transfer/confinement.ts';
import { allSteps, type Flow, readFlow } from '../flows/flow.ts';
import { bindParams, type Param } from '../flows/params.ts';
import { rehearseScript } from '../flows/rehearse.ts';
import { Secrets } from '../flows/secrets.ts';
import { traitsOf } from '../flows/steps.ts';
import { fill, namesIn, type Values } from '../flows/template.ts';
import { matchColumns } from './columns.ts';
import { readTable, type Row, type Table } from './csv.ts';
import { flowFiles } from './flow-files.ts';

export const MAX_CASES = 100_000;
const MAX_SECRET_CHARACTERS = 4_000_000;
const MOST_PROBLEMS = 20;
const LONGEST_VALUE = 80;
const LONGEST_ROW = 1000;

/** One flow with one set of values. */
export interface Case {
  flow: Flow;
  /** The flow's name, with its file where two share one. */
  suite: string;
  row: Row | undefined;
  /** Is set when the case must run on this particular host. */
  host: string | undefined;
  values: Values;
}

export interface Plan {
  flows: Flow[];
  cases: Case[];
  /** The values from `--param`. */
  given: Values;
  secretNames: ReadonlySet<string>;
  /** The secrets of every flow and row, since one may still be on the screen while another case runs. */
  secrets: Secrets;
  data: { table: Table; columns: ReadonlyMap<string, number> } | undefined;
}

export interface PlanFlags {
  param?: string[];
  each?: string;
  encoding?: string;
}

/** A case's name contains no values, so it is the same from run to run and holds no secret. */
export function caseName({ suite, row, host }: Case): string {
  return `${suite}${row ? ` [line ${row.line}]` : ''}${host === undefined ? '' : ` on ${host}`}`;
}

/** Lists the values that a case takes from its row, such as `name="Anna", pin=•••`. */
export function rowValues({ values }: Case, { data, secretNames, secrets }: Plan): string {
  const pairs = [...(data?.columns.keys() ?? [])].flatMap((name) => {
    const value = values.get(name);
    if (value === undefined) return [];
    return `${name}=${secretNames.has(name) ? '•••' : quote(secrets.hideValue(value), LONGEST_VALUE)}`;
  });
  return someOf(pairs, LONGEST_ROW) || 'no values';
}

/** Returns the folders that a flow's Transfer steps may use. Relative paths start at the first. */
export function foldersFor({ file }: Flow, { transferFolders }: Settings): string[] {
  const here = process.cwd();
  const isProject = dirname(here) !== here && !isWithin(homedir(), here);
  return [dirname(resolve(file)), ...(transferFolders ?? (isProject ? [here] : []))];
}

/** Collects problems, so that one run of the command can report many. */
class Problems {
  private readonly found = new Map<string, string>();

  get full(): boolean {
    return this.found.size >= MOST_PROBLEMS;
  }

  add(error: unknown, where = '', secrets = new Secrets([])): void {
    if (!(error instanceof SetupError || error instanceof ToolError)) throw error;
    const message = secrets.hide(error instanceof StepError ? `${error.where}: ${error.problem}` : error.message);
    if (!this.found.has(message)) this.found.set(message, where + message);
  }

  requireNone(): void {
    const lines = [...this.found.values()];
    if (lines.length > 1) lines.unshift(`${this.full ? 'at least ' : ''}${count(lines.length, 'problem')}:`);
    if (lines.length > 0) throw new SetupError(`${lines.join('\n')}\nNothing has run.`);
  }
}

function parseParams(pairs: readonly string[], names: readonly string[]): Map<string, string> {
  const given = new Map<string, string>();
  const refuse = (position: number): Error =>
    new SetupError(`--param number ${position} is not name=value. Write it like --param city="New York".`);
  for (const [name, value] of splitPairs(pairs, refuse)) {
    if (given.has(name)) throw new SetupError(`--param ${name} is given twice. Give it once.`);
    if (!names.includes(name))
      throw new SetupError(
        `--param: no flow takes ${quote(name, 64)}.${didYouMean(name, names)} ${names.length > 0 ? `Parameters: ${names.join(', ')}.` : 'Declare it under params.'}`,
      );
    given.set(name, value);
  }
  return given;
}

function gatherSecrets(
  params: readonly Param[],
  { given, data }: Pick<Plan, 'given' | 'data'>,
  env: Environment,
  { toolbox }: StepContext,
): Secrets {
  const found = params.flatMap(({ name, env: variable = '' }) => {
    const column = data?.columns.get(name);
    const cells = column === undefined ? [] : (data?.table.rows ?? []).map((row) => row.cells[column] ?? '');
    return [...cells, given.get(name) ?? env[variable] ?? ''];
  });
  const values = [...new Set(found)];
  if (values.join('').length > MAX_SECRET_CHARACTERS)
    throw new SetupError(`the secret values come to more than ${MAX_SECRET_CHARACTERS} characters. Split the rows.`);
  return new Secrets([...values, ...toolbox.all.flatMap((tool) => tool.secrets())]);
}

function ownValues({ params }: Flow, row: Row | undefined, { given, data }: Plan): Map<string, string> {
  const values = new Map<string, string>();
  for (const { name, default: fallback } of params) {
    const cell = row?.cells[data?.columns.get(name) ?? -1];
    const value = cell === '' && fallback !== undefined ? undefined : (cell ?? given.get(name));
    if (value !== undefined) values.set(name, value);
  }
  return values;
}

/** A program may take a control character for a key, such as Escape or Backspace. */
function requireTypable({ table, columns }: NonNullable<Plan['data']>): void {
  for (const { line, cells } of table.rows)
    for (const [name, column] of columns)
      if (/(?![\t\n])\p{Cc}/u.test(cells[column] ?? ''))
        throw new SetupError(
          `${table.file}:${line}: ${name} holds a control character, such as a terminal's colour code or a letter read in the wrong encoding. Remove it, or correct --encoding.`,
        );
}

async function checkTransfers(flow: Flow, values: Values, { settings }: StepContext): Promise<void> {
  for (const step of allSteps(flow)) {
    const local = step.check ? undefined : traitsOf(step.tool).localFile(step.args)?.path;
    if (typeof local !== 'string' || !namesIn(local).every((name) => values.has(name))) continue;
    const access = await localAccess({ ...settings, transferFolders: foldersFor(flow, settings) }, {});
    await access.resolve(fill(local, values)).catch((error: unknown) => {
      if (error instanceof ToolError) throw new SetupError(`${step.at}: ${error.message}`);
      if (Fault.from(error).reason !== 'ownFiles') return;
      throw new SetupError(
        `${step.at}: local is among Deskwire's own files, which no step may use. A relative path starts at the flow's folder: give a full path, or move the flow.`,
      );
    });
  }
}

/** Throws a `SetupError` that lists what is wrong. */
export async function makePlan(
  named: readonly string[],
  flags: PlanFlags,
  context: StepContext,
  env: Environment,
): Promise<Plan> {
  const problems = new Problems();
  const flows: Flow[] = [];
  for (const file of flowFiles(named, context.settings.home)) {
    try {
      if (!problems.full) flows.push(readFlow(file));
    } catch (error) {
      problems.add(error);
    }
  }
  problems.requireNone();

  const params = flows.flatMap((flow) => flow.params);
  const names = [...new Set(params.map(({ name }) => name))];
  const secret = params.filter((param) => param.secret);
  const secretNames = new Set(secret.map(({ name }) => name));
  const given = parseParams(flags.param ?? [], names);
  const table = flags.each === undefined ? undefined : readTable(flags.each, names, flags.encoding);
  const data = table && { table, columns: matchColumns(table, names, given) };
  if (data) requireTypable(data);
  const secrets = gatherSecrets(secret, { given, data }, env, context);
  const plan: Plan = { flows, cases: [], given, secretNames, secrets, data };
  const rows = table?.rows ?? [undefined];
  if (flows.length * rows.length > MAX_CASES)
    throw new SetupError(`that makes more than ${MAX_CASES} runs of a flow. Split the rows or the flows.`);

  for (const flow of flows) {
    const twin = flows.find((other) => other !== flow && other.name === flow.name);
    if (twin && table)
      throw new SetupError(
        `${flow.file} and ${twin.file} have one name, which the journal knows a flow by. Give one another "name:".`,
      );
    const suite = twin ? `${flow.name} (${flow.file})` : flow.name;
    for (const row of rows) {
      if (problems.full) break;
      let values: Values | undefined;
      try {
        values = bindParams(flow.params, ownValues(flow, row, plan), env);
        await rehearseScript(flow, values, context, false);
        await checkTransfers(flow, values, context);
        plan.cases.push({ flow, suite, row, host: undefined, values });
      } catch (error) {
        problems.add(error, `${row ? `${flags.each}:${row.line}: ` : ''}${values ? '' : `${flow.file}: `}`, secrets);
      }
    }
  }
  problems.requireNone();
  return plan;
}
