import { AUDIT_PAGE_LINES, type AuditEntry, Caller, Fault, parseAuditLine } from '@deskwire/protocol';
import { SetupError } from '@deskwire/runtime/text-file';
import { serverLog, type Settings } from '../config/settings.ts';
import { Hosts } from '../hosts/hosts.ts';
import { wordFault } from '../replies/faults.ts';
import { ToolError } from '../replies/reply.ts';
import { count, escapeControls } from '../replies/text.ts';

const DEFAULT_ENTRIES = 50;
const PAGE_MS = 30_000;
const WIDEST_PADDING = 40;

export interface AuditFlags {
  last?: number;
  since?: number;
  key?: string;
  json?: boolean;
}

export interface Fetched {
  /** There is one entry for each call, oldest first. A change is logged twice, and its later line is kept. */
  entries: { entry: AuditEntry; line: string }[];
  damaged: number;
}

export async function fetchAudit(caller: Caller, { last, since, key }: AuditFlags): Promise<Fetched> {
  const wanted = last ?? (since === undefined ? DEFAULT_ENTRIES : Infinity);
  const byId = new Map<string, Fetched['entries'][number]>();
  let damaged = 0;
  let before: string | undefined;
  while (byId.size < wanted) {
    const limit = Math.min(AUDIT_PAGE_LINES, 2 * wanted);
    const page = await caller.call('audit.read', { limit, since, key, before }, { timeoutMs: PAGE_MS });
    damaged += page.damaged;
    for (const line of page.lines) {
      const entry = parseAuditLine(line);
      if (entry && !byId.has(entry.id) && byId.size < wanted) byId.set(entry.id, { entry, line });
    }
    if (page.lines.length < limit || page.lines.at(-1) === before) break;
    before = page.lines.at(-1);
  }
  return { entries: [...byId.values()].toReversed(), damaged };
}

function cells({ time, key, who, client, tool, method, outcome, reason, ms, target }: AuditEntry): string[] {
  const ending = outcome === 'started' ? 'unfinished' : outcome + (reason ? ` (${reason})` : '');
  const took = ms === undefined ? undefined : `${ms} ms`;
  return [time, key, who ?? client, tool, method, ending, took, target].map((cell) => escapeControls(cell ?? '-'));
}

export function auditTable(entries: readonly AuditEntry[]): string[] {
  const heading = ['TIME', 'KEY', 'CLIENT', 'TOOL', 'METHOD', 'OUTCOME', 'TOOK', 'TARGET'];
  const rows = [heading, ...entries.map(cells)];
  const widths = heading.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const padded = (cell: string, column: number): string => cell.padEnd(Math.min(widths[column] ?? 0, WIDEST_PADDING));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

function print({ entries, damaged }: Fetched, json: boolean): void {
  const lines = json ? entries.map(({ line }) => escapeControls(line)) : auditTable(entries.map(({ entry }) => entry));
  if (entries.length > 0) process.stdout.on('error', () => undefined).write(`${lines.join('\n')}\n`);
  else process.stderr.write('No entry matches.\n');
  if (damaged > 0)
    process.stderr.write(`Skipped ${count(damaged, 'damaged line')}, as a crash or a full disk can leave.\n`);
}

export async function audit(settings: Settings, requested: string | undefined, flags: AuditFlags): Promise<void> {
  const log = serverLog(settings);
  const hosts = new Hosts(settings, log);
  let host = '';
  try {
    const { name, link } = hosts.choose(requested);
    host = name;
    print(await fetchAudit(new Caller(link, ''), flags), flags.json ?? false);
  } catch (error) {
    if (error instanceof ToolError) throw new SetupError(error.message);
    const fault = Fault.from(error);
    process.stderr.write(`${fault.code}: ${wordFault(fault, host)}\n`);
    process.exitCode = 1;
  } finally {
    await hosts.close();
  }
}
