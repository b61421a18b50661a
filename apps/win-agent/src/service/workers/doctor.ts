import { join } from 'node:path';
import type { Handlers } from '@deskwire/protocol';
import { Subprocess } from './subprocess.ts';
import type { SystemJobs } from './system-jobs.ts';

const IDLE_MS = 5000;

/** In a process of their own, since UI Automation can block on another program. */
export function doctorHandlers(): Handlers {
  const child = new Subprocess<SystemJobs>({ script: join(import.meta.dirname, 'system-process.js'), idleMs: IDLE_MS });
  return {
    'doctor.facts': (params, { signal }) => child.run('doctor.facts', params, { signal }),
    'doctor.uia': (params, { signal }) => child.run('doctor.uia', params, { signal }),
  };
}
