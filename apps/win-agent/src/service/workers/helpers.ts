// The parent's side of the helper processes. Each kind of work has its own, so that one that is stuck costs no other.
import { join } from 'node:path';
import { Fault } from '@deskwire/protocol/model';
import type { WindowPrinter } from '../../desktop/capture/screenshot.ts';
import type { ClipboardLender } from '../../model/clipboard.ts';
import type { ProgramFiles, Programs } from '../../model/programs.ts';
import type { HelperJobs } from './helper-jobs.ts';
import { type RunOptions, Subprocess } from './subprocess.ts';

const IDLE_MS = 60_000;
const ANSWER_MS = 5000;
const PRINT_MS = 2000;

function helper(): Subprocess<HelperJobs> {
  return new Subprocess({ script: join(import.meta.dirname, 'helper-process.js'), idleMs: IDLE_MS });
}

async function within<T>(
  ms: number,
  outer: AbortSignal | undefined,
  job: (options: RunOptions) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const pass = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => controller.abort(new Fault('timeout', { stage: 'running' })), ms);
  outer?.throwIfAborted();
  outer?.addEventListener('abort', pass);
  try {
    return await job({ signal: controller.signal });
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', pass);
  }
}

export function clipboardHelper(): ClipboardLender {
  const owner = helper();
  return {
    lend: (text, signal) => owner.run('lend', text, { signal }),
    expectRead: () => within(ANSWER_MS, undefined, (options) => owner.run('expectRead', undefined, options)),
    wasRead: () => within(ANSWER_MS, undefined, (options) => owner.run('wasRead', undefined, options)),
    end: (mayStillPaste) => within(ANSWER_MS, undefined, (options) => owner.run('endLoan', mayStillPaste, options)),
  };
}

export function shellHelper(files: ProgramFiles): Programs {
  const shell = helper();
  return {
    files,
    variable: (name) => process.env[name],
    startMenu: (signal) => shell.run('startMenu', undefined, { signal }),
    open: (request, signal) => shell.run('open', request, { signal }),
  };
}

export function printHelper(): WindowPrinter {
  const printer = helper();
  return (handle, request, signal) =>
    within(PRINT_MS, signal, (options) => printer.run('print', { handle, request }, options)).catch(() => undefined);
}
