import { Fault, Protection, type Result, SYSTEM_LIMITS } from '@deskwire/protocol';
import { z } from 'zod';
import { invalid } from '../../replies/reply.ts';
import { byteCount, PROTECTIONS } from '../../replies/system-faults.ts';
import { bare, fitting, quote } from '../../replies/text.ts';
import { type Statement, statingAll, unverified, verified } from '../../replies/verdict.ts';
import { needed, refuseUnused } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { PLAIN_STEP, readsIn, recordChanges } from '../traits.ts';

type Ending = Result<'process.kill'>['processes'][number];

const LISTED = 20;
const NO_WINDOW = 'has no window to ask, and may hold unsaved work. Pass force=true to terminate it.';

function endingLine({ pid, name, outcome, windowless }: Ending, force: boolean): Statement | string {
  const who = `${bare(name)} (pid ${pid})`;
  if (outcome === 'closed') return verified(`${who} closed.`);
  if (outcome === 'terminated') return verified(`${who} was terminated.`);
  if (outcome === 'denied') return `Left running: ${who}. Ending it needs administrator rights.`;
  if (outcome !== 'running') return `Left running: ${who}, because ${PROTECTIONS[outcome]}.`;
  if (windowless) return unverified(`${who} is still running. It ${NO_WINDOW}`);
  return unverified(
    `${who} is still running. ${force ? 'Windows has not finished ending it.' : 'It may be asking about unsaved work: take a Screenshot, or pass force=true to lose that work.'}`,
  );
}

function refusal({ pid, name, outcome }: Ending): Fault | undefined {
  const why = Protection.safeParse(outcome).data;
  if (why) return new Fault('processProtected', { name, pid, why });
  return outcome === 'denied' ? new Fault('processDenied', { name, pid }) : undefined;
}

export const processTool = defineTool({
  name: 'Process',
  description: 'Lists processes with CPU and memory, or ends them.',
  safety: { readOnly: false, destructive: true, idempotent: false, openWorld: false },
  input: {
    mode: z.enum(['list', 'kill']),
    name: z.string().max(260).optional().describe('kill needs the whole name'),
    pid: z.int().min(0).optional(),
    sort_by: z.enum(['memory', 'cpu', 'name']).default('memory'),
    limit: z.int().min(1).max(SYSTEM_LIMITS.listedEntries).default(LISTED),
    force: z.boolean().default(false).describe('Terminate it, rather than close its windows'),
  },
  fanOut: readsIn('list'),
  step: PLAIN_STEP,
  recording: recordChanges(),
  async run({ mode, name, pid, sort_by: sort, limit, force }, context) {
    if (mode === 'kill') {
      needed(name ?? pid, 'name or pid', 'Process', mode);
      const strays = { limit: limit !== LISTED, sort_by: sort !== 'memory' };
      refuseUnused(mode, strays, 'It ends every process of that name. For one, list them and pass its pid.');
      const { processes } = await context.call('process.kill', { name, pid, force });
      const [first, ...rest] = processes.map(refusal);
      if (first && rest.every(Boolean)) throw first;
      const [idle, ...others] = processes.filter((ending) => !refusal(ending));
      if (idle?.windowless && others.every(({ windowless }) => windowless))
        throw invalid(`nothing was ended: ${bare(idle.name)} ${NO_WINDOW}`);
      const told = processes.map((ending) => endingLine(ending, force));
      const left = told.filter((line) => typeof line === 'string');
      return statingAll(
        told.filter((line) => typeof line !== 'string'),
        ...left,
      );
    }
    const { processes, total } = await context.call('process.list', { name, pid, sort, limit });
    if (total === 0) return { lines: [`No process matches ${name === undefined ? `pid ${pid}` : quote(name)}.`] };
    const shown = fitting(
      processes.map(
        (row) => `pid ${row.pid} ${bare(row.name)}, CPU ${(100 * row.cpu).toFixed(1)}%, ${byteCount(row.memory)}`,
      ),
    );
    return {
      lines: [
        `${shown.length} of ${total} processes, by ${sort}:`,
        ...shown,
        shown.length < total ? '[Pass name or a larger limit for the others.]' : undefined,
      ],
    };
  },
});
