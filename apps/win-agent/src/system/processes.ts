import { cpus } from 'node:os';
import { Fault, type Params, type Protection, type Result } from '@deskwire/protocol/model';
import { nearest } from '@deskwire/runtime/suggest';
import type { Clock } from '../model/clock.ts';
import type { ProcessRow, ProcessTable } from '../model/programs.ts';
import { isHiddenProgram } from '../model/windows.ts';

/** The processes that the links to this agent depend on. */
export interface ProtectedProcesses {
  agent: number;
  servers: number[];
  wsl: boolean;
}

type KillOutcome = Pick<Result<'process.kill'>['processes'][number], 'outcome' | 'windowless'>;

const SAMPLE_MS = 300;
const END_MS = 3000;
const CRITICAL =
  /^(system|secure system|registry|memory compression|memcompression|smss|csrss|wininit|winlogon|services|lsass|lsaiso|svchost|dwm|fontdrvhost|logonui|sihost)$/;
const WSL = /^(wsl|wslhost|wslservice|wslrelay|vmmem|vmmemwsl|vmwp|vmcompute)$/;

const stem = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/\.exe$/, '');

export async function listProcesses(
  table: ProcessTable,
  clock: Clock,
  { name, pid, sort, limit }: Params<'process.list'>,
): Promise<Result<'process.list'>> {
  const identity = (row: ProcessRow): string => `${row.pid} ${row.started}`;
  const before = new Map(table.rows().map((row) => [identity(row), row.cpuMs]));
  const started = clock.now();
  await clock.sleep(SAMPLE_MS);
  const rows = table.rows();
  const available = (clock.now() - started) * Math.max(1, cpus().length);
  const processes = rows
    .filter((row) => stem(row.name).includes(stem(name ?? '')) && (pid === undefined || row.pid === pid))
    .map((row) => ({ ...row, cpu: Math.min(1, (row.cpuMs - (before.get(identity(row)) ?? 0)) / available) }))
    .toSorted((a, b) => (sort === 'name' ? stem(a.name).localeCompare(stem(b.name)) : b[sort] - a[sort]));
  return { processes: processes.slice(0, limit), total: processes.length };
}

/** Returns a process and its ancestors. A "parent" that is younger than its child has merely reused the real one's id. */
function lineage(rows: readonly ProcessRow[], pid: number): Set<ProcessRow> {
  const line = new Set<ProcessRow>();
  for (let row = rows.find((candidate) => candidate.pid === pid); row && !line.has(row); ) {
    const { parent, started }: ProcessRow = row;
    line.add(row);
    row = rows.find((candidate) => candidate.pid === parent && candidate.started <= started);
  }
  return line;
}

export function protectionOf(
  rows: readonly ProcessRow[],
  row: ProcessRow,
  links: ProtectedProcesses,
): Protection | undefined {
  if (CRITICAL.test(stem(row.name))) return 'critical';
  // The agent's children are its own parts. Programs that it launches are their children.
  if (lineage(rows, links.agent).has(row) || [...lineage(rows, row.pid)][1]?.pid === links.agent) return 'agent';
  if (links.servers.some((pid) => lineage(rows, pid).has(row))) return 'server';
  return links.wsl && WSL.test(stem(row.name)) ? 'wsl' : undefined;
}

/** What the processes that one call ends have in common. */
interface Group {
  force: boolean;
  /** One process has been told to end. The others may follow, as a browser's pages do when its window closes. */
  ending: boolean;
}

async function end(table: ProcessTable, clock: Clock, row: ProcessRow, group: Group): Promise<KillOutcome> {
  const opened = table.open(row);
  if (typeof opened === 'string') return { outcome: opened === 'gone' ? 'closed' : 'denied' };
  using target = opened;
  if (target.critical) return { outcome: 'critical' };
  if (group.force) target.terminate();
  const windowless = !group.force && !target.closeWindows();
  group.ending ||= !windowless;
  const limit = clock.now() + END_MS;
  // The first pause lets the rest of the group be asked.
  do await clock.sleep(10);
  while (group.ending && !target.ended() && clock.now() < limit);
  if (!target.ended()) return { outcome: 'running', windowless };
  return { outcome: group.force ? 'terminated' : 'closed' };
}

export async function killProcesses(
  table: ProcessTable,
  clock: Clock,
  {
    name,
    pid,
    force,
    protectedProcesses,
    hidden = [],
  }: Params<'process.kill'> & { protectedProcesses: ProtectedProcesses; hidden?: readonly string[] },
): Promise<Result<'process.kill'>> {
  if (name === undefined && pid === undefined) throw new Fault('badParams', { detail: 'a name or a pid is needed' });
  const rows = table.rows();
  const matches = rows.filter(
    (row) => (pid === undefined || row.pid === pid) && (name === undefined || stem(row.name) === stem(name)),
  );
  if (matches.length === 0) {
    const near = new Set(nearest(stem(name ?? ''), name ? rows : [], (row) => stem(row.name)).map((row) => row.name));
    const query = [name, pid === undefined ? undefined : `pid ${pid}`].filter(Boolean).join(' with ');
    throw new Fault('processMissing', { query, near: [...near].slice(0, 5) });
  }
  const barred = matches.find((row) => isHiddenProgram(hidden, row.name));
  if (barred) throw new Fault('hiddenProgram', { program: barred.name });
  const group = { force, ending: false };
  const processes = await Promise.all(
    matches.map(async (row) => {
      const protection = protectionOf(rows, row, protectedProcesses);
      const ending = protection ? { outcome: protection } : await end(table, clock, row, group);
      return { pid: row.pid, name: row.name, ...ending };
    }),
  );
  return { processes };
}
