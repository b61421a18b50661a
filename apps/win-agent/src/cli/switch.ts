import { SetupError } from '@deskwire/runtime/text-file';
import { AuditLog } from '../guards/audit/audit-log.ts';
import { ask } from '../service/pipe-client.ts';
import { openSite } from '../service/site.ts';
import type { Role } from '../model/panel.ts';
import { PauseFile } from '../guards/stop-switch/pause-file.ts';

const SAID = {
  pause: 'Paused. Clients can look, but change nothing until "deskwire-agent resume".',
  resume: 'Resumed. Clients can make changes.',
};

export async function flip(op: Role): Promise<void> {
  const site = await openSite();
  const { home } = site;
  const tellAgent = (): Promise<unknown> => ask(site, op === 'pause' ? { op } : { op, ageMs: performance.now() });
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
