import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import type { Progress } from '@deskwire/protocol';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { openCatalog } from '../automation/catalog.ts';
import { serverLog, type Settings } from '../config/settings.ts';
import { Hosts, isSeveral } from '../hosts/hosts.ts';
import type { Image, Reply } from '../replies/reply.ts';
import { byteCount } from '../replies/system-faults.ts';
import { localUser, type RunOptions, Session, whoIs } from '../session/session.ts';
import { type Fields, findTool } from '../session/tool.ts';
import { splitPairs } from '../tools/arguments.ts';
import { transferTool } from '../tools/system/transfer.ts';

function parsePairs(pairs: readonly string[]): Record<string, string> {
  const input = new Map<string, string>();
  const refuse = (position: number): Error =>
    new SetupError(
      `argument ${position} after the tool is not name=value. Quote a value with spaces: text="two words".`,
    );
  for (const [name, value] of splitPairs(pairs, refuse)) {
    if (input.has(name)) throw new SetupError(`${name} is given twice. Give it once.`);
    input.set(name, value);
  }
  return Object.fromEntries(input);
}

function numbered(file: string, number: number): string {
  const extension = extname(file);
  return `${file.slice(0, file.length - extension.length)}-${number}${extension}`;
}

function save({ bytes }: Image, file: string): string {
  try {
    writeFileSync(file, bytes);
  } catch (error) {
    throw new SetupError(
      `the image cannot be saved as ${file} (${errorCode(error)}). Give --out a file in a folder that you can write to.`,
    );
  }
  return file;
}

/** Runs one tool for a command. The command has no session of its own, so the agent takes its key to be the client. */
async function runOnce(
  settings: Settings,
  name: string,
  input: Fields,
  options: Omit<RunOptions, 'signal'>,
): Promise<Reply> {
  const log = serverLog(settings);
  const catalog = await openCatalog(settings, log);
  const hosts = new Hosts(settings, log);
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort()).once('SIGTERM', () => interrupt.abort());
  const tool = findTool(catalog.toolbox.all, name)?.name ?? name;
  const reply = await new Session('', hosts, settings, log, catalog).run(tool, input, {
    ...options,
    signal: interrupt.signal,
  });
  await hosts.close();
  return reply;
}

export async function call(
  settings: Settings,
  name: string,
  pairs: readonly string[],
  out: string | undefined,
): Promise<void> {
  const client = { who: whoIs(localUser(), 'deskwire call'), folders: async () => [process.cwd()] };
  const reply = await runOnce(settings, name, parsePairs(pairs), { client });
  process.stdout.on('error', () => undefined).write(`${reply.text}\n`);
  const { images = [] } = reply;
  let folder: string | undefined;
  for (const [index, image] of images.entries()) {
    const file = resolve(
      out ?? join((folder ??= mkdtempSync(join(tmpdir(), 'deskwire-'))), `screenshot.${image.format}`),
    );
    const [label, path] = images.length > 1 ? [`Image ${index + 1}`, numbered(file, index + 1)] : ['Image', file];
    process.stdout.write(`${label} (${image.format}) saved to ${save(image, path)}\n`);
  }
  process.exitCode = reply.isError || reply.verdict === 'unverified' || reply.status ? 1 : 0;
}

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

/** Runs `deskwire push` and `deskwire pull`. */
export async function transfer(settings: Settings, request: TransferRequest): Promise<void> {
  const amount = (done: number, total: number): string =>
    isSeveral(request.host ?? '') ? `${done} of ${total} hosts` : `${byteCount(done)} of ${byteCount(total)}`;
  const onProgress = process.stderr.isTTY ? meter(amount) : undefined;
  const who = whoIs(localUser(), `deskwire ${request.mode === 'upload' ? 'push' : 'pull'}`);
  const reply = await runOnce(
    settings,
    transferTool.name,
    { ...request },
    { onProgress, client: { who, unconfined: true } },
  );
  if (onProgress) process.stderr.write(CLEAR_LINE);
  process.stdout.on('error', () => undefined).write(`${reply.text.replaceAll('overwrite=true', '--overwrite')}\n`);
  process.exitCode = reply.isError ? 1 : 0;
}
