// The commands that report on the running agent, stop it, pause it and resume it.
import { formatAddress } from '@deskwire/protocol';
import { taskExists } from '@deskwire/runtime/logon-task';
import { readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { AuditLog, sanitize } from '../guards/audit/audit-log.ts';
import { PauseFile } from '../guards/stop-switch/pause-file.ts';
import type { Role } from '../model/stop-switch-thread.ts';
import type { Report } from '../service/control.ts';
import { findInstallation, type Installation } from '../service/installation.ts';
import { readKeys } from '../service/key-store.ts';
import { failureFile, stopAgent } from '../service/lifecycle.ts';
import { ask } from '../service/pipe-client.ts';
import { savedAddress } from '../service/settings.ts';

function describeAgent({ home }: Installation, report: Report | undefined): string {
  if (!report) {
    const failure = readTextFile(failureFile(home));
    return `not running${failure === undefined ? '' : `. Its last start failed: ${failure.trim()}`}`;
  }
  const traits = [
    `version ${report.version}`,
    `process ${report.pid}`,
    report.elevated && 'elevated',
    !report.background && 'in a terminal',
  ];
  return `running (${traits.filter(Boolean).join(', ')})`;
}

function describeListening({ home }: Installation, report: Report | undefined): string {
  if (report && report.listening.length > 0) return report.listening.map(formatAddress).join(', ');
  const saved = savedAddress(home);
  if (!saved) return 'off. "deskwire-agent pair" turns it on';
  return report
    ? `${formatAddress(saved)} could not be opened. See logs\\agent.log`
    : `${formatAddress(saved)}, once it runs`;
}

function describePause({ home }: Installation, report: Report | undefined): string {
  const paused = report ? report.paused : new PauseFile(home, console).read();
  if (!paused) return 'no';
  const by = paused.by === undefined ? `the ${paused.how}` : sanitize(paused.by);
  return `yes, by ${by} at ${new Date(paused.since).toISOString()}. "deskwire-agent resume" ends it`;
}

function describeLease({ lease }: Report): string {
  if (!lease) return 'nobody';
  const holder = lease.who ? `${sanitize(lease.who)} (key ${lease.key})` : `key ${lease.key}`;
  return `${holder}, for another ${Math.ceil(lease.secondsLeft)} s`;
}

export async function status(): Promise<void> {
  const installation = await findInstallation();
  const report = await ask(installation, { op: 'status' });
  const task = `"${installation.task}"${installation.elevatedInstall ? ', elevated' : ''}`;
  const rows = {
    Agent: describeAgent(installation, report),
    Desktop: report?.desktop.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
    'Logon task': taskExists(installation.task) ? task : 'none. "deskwire-agent install" registers one',
    Listening: describeListening(installation, report),
    Keys:
      readKeys(installation.home)
        .map(({ name }) => name)
        .join(', ') || 'none',
    Connected: report && (report.links.join(', ') || 'nobody'),
    'Held by': report && describeLease(report),
    Paused: describePause(installation, report),
    Hotkeys: report?.hotkeys,
    Folder: installation.home.folder,
  };
  for (const [name, value] of Object.entries(rows))
    if (value !== undefined) process.stdout.write(`${`${name}:`.padEnd(12)}${value}\n`);
  process.exitCode = report ? 0 : 1;
}

export async function stop(): Promise<void> {
  const installation = await findInstallation();
  const stopped = await stopAgent(installation);
  const revived = taskExists(installation.task)
    ? ' The logon task starts it within a minute; "deskwire-agent uninstall" removes that.'
    : '';
  process.stdout.write(
    `${stopped ? `Stopped the agent (process ${stopped.pid}).` : 'No agent is running.'}${revived}\n`,
  );
}

const SAID = {
  pause: 'Paused. Clients can look, but change nothing until "deskwire-agent resume".',
  resume: 'Resumed. Clients can make changes.',
};

export async function pauseOrResume(op: Role): Promise<void> {
  const installation = await findInstallation();
  const { home } = installation;
  const tellAgent = (): Promise<unknown> =>
    ask(installation, op === 'pause' ? { op } : { op, ageMs: performance.now() });
  let running = await tellAgent();
  if (!running) {
    const complain = (message: string): unknown => process.stderr.write(`${message}\n`);
    const log = { error: complain, warn: complain };
    if (!(await new PauseFile(home, log).write(op === 'pause' ? { how: 'command', since: Date.now() } : undefined)))
      throw new SetupError(`No agent is running, and the ${op} could not be saved for the next one.`);
    await new AuditLog({ home, log }).record({ who: '(command)', method: `control.${op}`, outcome: 'ok' });
    // An agent that was just starting may have read the pause file before it was written.
    running = await tellAgent();
  }
  process.stdout.write(`${SAID[op]}${running ? '' : ' No agent is running; this holds for the next one.'}\n`);
}
