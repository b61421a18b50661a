import { join } from 'node:path';
import type { Progress } from '@deskwire/protocol';
import { openLog } from '@deskwire/runtime/log';
import type { Settings } from '../config/settings.ts';
import { Hosts, isSeveral } from '../hosts/hosts.ts';
import { localUser, whoIs } from '../hosts/who.ts';
import { byteCount } from '../replies/system-faults.ts';
import { Session } from '../session.ts';
import { transferTool } from '../tools/system/transfer.ts';

const REDRAW_MS = 200;
const CLEAR_LINE = '\r\u001b[K';

export interface TransferRequest {
  mode: 'upload' | 'download';
  local: string;
  remote: string;
  overwrite: boolean | undefined;
  host: string | undefined;
}

function meter(amount: (done: number, total: number) => string): (progress: Progress) => void {
  let drawn = 0;
  return ({ done, total = done }) => {
    if (performance.now() - drawn < REDRAW_MS) return;
    drawn = performance.now();
    process.stderr.write(`${CLEAR_LINE}${amount(done, total)} (${Math.floor((100 * done) / total)}%)`);
  };
}

/** `deskwire push` and `pull`. */
export async function transfer(settings: Settings, request: TransferRequest): Promise<void> {
  const log = openLog({ file: join(settings.home, 'logs', 'server.log'), debug: settings.debug, quiet: true });
  const hosts = new Hosts(settings, log);
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort()).once('SIGTERM', () => interrupt.abort());
  const amount = (done: number, total: number): string =>
    isSeveral(request.host ?? '') ? `${done} of ${total} hosts` : `${byteCount(done)} of ${byteCount(total)}`;
  const onProgress = process.stderr.isTTY ? meter(amount) : undefined;
  const who = whoIs(localUser(), `deskwire ${request.mode === 'upload' ? 'push' : 'pull'}`);
  const options = { signal: interrupt.signal, onProgress, client: { who, unconfined: true } };
  const reply = await new Session('', hosts, settings, log).run(transferTool.name, { ...request }, options);
  await hosts.close();
  if (onProgress) process.stderr.write(CLEAR_LINE);
  process.stdout.on('error', () => undefined).write(`${reply.text.replaceAll('overwrite=true', '--overwrite')}\n`);
  process.exitCode = reply.isError ? 1 : 0;
}
