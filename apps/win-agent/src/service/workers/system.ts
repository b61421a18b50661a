// The system tools. None takes a turn in the desktop queue. Each kind of work has a child process of its own, started
// on first use, so that a dead network share or a frozen clipboard owner costs neither the agent nor the other kinds.
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Call, Handlers, Origin, Progress } from '@deskwire/protocol';
import { Fault } from '@deskwire/protocol/model';
import { tidy } from '@deskwire/protocol/transfer/disk';
import { homeFolder } from '@deskwire/runtime/environment';
import { placesOf } from '../../system/files/paths.ts';
import type { Bounds } from '../../system/files/path-guard.ts';
import { hiddenPrograms } from '../../desktop/windows/hidden.ts';
import { policyOf } from '../../guards/policy/policy.ts';
import { type RunOptions, Subprocess } from './subprocess.ts';
import { type BoundsOf, transferHandlers } from '../../system/transfers.ts';
import type { Bounded, SystemJobs } from './system-jobs.ts';
import type { Native } from '../../native/load.ts';
import type { Lifelines } from '../../system/processes.ts';

const IDLE_MS = 60_000;
/** For this long after a command, the next one finds PowerShell started. */
const SHELL_IDLE_MS = 30 * 60_000;

export interface SystemParts {
  native: Native;
  /** The agent's own folder. */
  home: string;
  origins(): Origin[];
}

function child(idleMs = IDLE_MS): Subprocess<SystemJobs> {
  return new Subprocess({ script: join(import.meta.dirname, 'system-process.js'), idleMs });
}

function lifelines(origins: readonly Origin[]): Lifelines {
  const here = origins.filter(({ windowsMachine }) => windowsMachine?.toLowerCase() === hostname().toLowerCase());
  return { agent: process.pid, servers: here.map(({ pid }) => pid), wsl: origins.some(({ wsl }) => wsl) };
}

/** A copy cannot be interrupted, only ended with its process, which then leaves it behind half made. */
async function sweeping<T>({ signal }: Call, job: (options: RunOptions) => Promise<T>): Promise<T> {
  let staging: string | undefined;
  try {
    return await job({ signal, note: (path: string) => (staging = path) });
  } catch (error) {
    if (staging !== undefined) await tidy(staging);
    throw Fault.from(error);
  }
}

export function systemHandlers(parts: SystemParts): Handlers {
  const { native } = parts;
  const [shell, files, state, clipboard] = [child(SHELL_IDLE_MS), child(), child(), child()];
  // A server or an earlier agent of this user keeps its keys in the usual places, wherever this agent's are.
  const own = [...new Set([parts.home, homeFolder(process.env), homeFolder({})])];
  const boundsOf: BoundsOf = ({ serverFiles }, call) => ({ own, serverFiles, folders: policyOf(call).folders });
  const bounded = <P extends Pick<Bounds, 'serverFiles'>>(params: P, call: Call): P & Bounded => ({
    ...params,
    bounds: boundsOf(params, call),
  });
  return {
    ...transferHandlers(placesOf(native.desktopFolder), boundsOf),
    'shell.run': (params, call) =>
      shell.run('shell.run', params, { signal: call.signal, note: (progress: Progress) => call.progress(progress) }),
    'file.read': (params, call) => files.run('file.read', bounded(params, call), { signal: call.signal }),
    'file.write': (params, call) => files.run('file.write', bounded(params, call), { signal: call.signal }),
    'file.list': (params, call) => files.run('file.list', bounded(params, call), { signal: call.signal }),
    'file.info': (params, call) => files.run('file.info', bounded(params, call), { signal: call.signal }),
    'file.copy': (params, call) => sweeping(call, (options) => files.run('file.copy', bounded(params, call), options)),
    'file.move': (params, call) => sweeping(call, (options) => files.run('file.move', bounded(params, call), options)),
    'file.delete': (params, call) => files.run('file.delete', bounded(params, call), { signal: call.signal }),
    // One value of a local hive is read in microseconds, and waits for no other program.
    'registry.get': native.getRegistryValue,
    'registry.list': (params, { signal }) => state.run('registry.list', params, { signal }),
    'registry.set': (params, { signal }) => state.run('registry.set', params, { signal }),
    'registry.delete': (params, { signal }) => state.run('registry.delete', params, { signal }),
    'process.list': (params, { signal }) => state.run('process.list', params, { signal }),
    'process.kill': (params, call) =>
      state.run(
        'process.kill',
        { ...params, lifelines: lifelines(parts.origins()), hidden: hiddenPrograms(call) },
        { signal: call.signal },
      ),
    'notification.show': (params, { signal }) => state.run('notification.show', params, { signal }),
    'clipboard.get': (params, { signal }) => clipboard.run('clipboard.get', params, { signal }),
    'clipboard.set': (params, { signal }) => clipboard.run('clipboard.set', params, { signal }),
  };
}
