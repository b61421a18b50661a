// Checks the flags of `deskwire run`, and turns them into the cases to run and the hosts to run them on.
import type { Environment } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { Hosts, isSeveral } from '../../hosts/hosts.ts';
import { ToolError } from '../../replies/reply.ts';
import { Session } from '../../session/session.ts';
import { flowTool } from '../flows/tool.ts';
import { makePlan, MAX_CASES, type Plan, type PlanFlags } from './plan.ts';
import type { ReportFlags } from './reports.ts';
import type { ResumeFlags } from './resume.ts';
import type { Fleet } from './worker.ts';

export interface RunFlags extends PlanFlags, ResumeFlags, ReportFlags {
  host?: string[];
  wait?: number;
  maxFailures?: number;
}

function requireCompanions(flags: RunFlags): void {
  const { resume, restart, journal, encoding, redo, markDone, acceptChanges } = flags;
  const need = (needed: string, present: unknown, dependants: Record<string, unknown>): void => {
    const [name] = Object.entries(dependants).find(([, value]) => value !== undefined) ?? [];
    if (name !== undefined && present === undefined) throw new SetupError(`--${name} needs ${needed}. Add it.`);
  };
  need('--resume', resume, { redo, 'mark-done': markDone, 'accept-changes': acceptChanges });
  need('--each', flags.each, { resume, restart, journal, encoding });
  need('--host', flags.host, { 'all-hosts': flags.allHosts });
}

function chooseHosts(hosts: Hosts, spec: string | undefined): string[] {
  try {
    return spec !== undefined && isSeveral(spec) ? hosts.select(spec) : [hosts.choose(spec).name];
  } catch (error) {
    throw error instanceof ToolError ? new SetupError(error.message.replace('Pass host.', 'Pass --host.')) : error;
  }
}

export async function checkRun(
  named: readonly string[],
  flags: RunFlags,
  { hosts, catalog, log }: Fleet,
  env: Environment,
): Promise<{ plan: Plan; hostNames: string[] }> {
  requireCompanions(flags);
  // Named hosts are checked before the slow plan. The default comes after it, so that flow errors are shown first.
  const asked = flags.host && chooseHosts(hosts, flags.host.join(','));
  const session = new Session('', hosts, hosts.settings, log, catalog);
  const plan = await session
    .work(flowTool.name, undefined, {}, (context) => makePlan(named, flags, context, env))
    .finally(() => session.close());
  const names = asked ?? chooseHosts(hosts, undefined);
  if (flags.allHosts && names.length * plan.cases.length > MAX_CASES)
    throw new SetupError(`that makes more than ${MAX_CASES} runs of a flow. Split the rows or the hosts.`);
  if (flags.allHosts) plan.cases = plan.cases.flatMap((job) => names.map((host) => ({ ...job, host })));
  return { plan, hostNames: names };
}
