import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';
import { openLog } from '@deskwire/runtime/log';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { openCatalog } from '../catalog.ts';
import type { Settings } from '../config/settings.ts';
import { Hosts } from '../hosts/hosts.ts';
import { LEASE_TIMING } from '../hosts/seat.ts';
import { localUser, whoIs } from '../hosts/who.ts';
import type { Image } from '../replies/reply.ts';
import { Session } from '../session.ts';
import { findTool } from '../session/tool.ts';

function parsePairs(pairs: readonly string[]): Record<string, string> {
  const input = new Map<string, string>();
  for (const [index, pair] of pairs.entries()) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined)
      throw new SetupError(
        `argument ${index + 1} after the tool is not name=value. Quote a value with spaces: text="two words".`,
      );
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

export async function call(
  settings: Settings,
  name: string,
  pairs: readonly string[],
  out: string | undefined,
): Promise<void> {
  const input = parsePairs(pairs);
  const log = openLog({ file: join(settings.home, 'logs', 'server.log'), debug: settings.debug, quiet: true });
  const catalog = await openCatalog(settings, log);
  const hosts = new Hosts(settings, log);
  const interrupt = new AbortController();
  process.once('SIGINT', () => interrupt.abort()).once('SIGTERM', () => interrupt.abort());
  const tool = findTool(catalog.toolbox.all, name)?.name ?? name;
  // With no session of its own, the key is the client: the agent remembers the window from one run to the next.
  const client = { who: whoIs(localUser(), 'deskwire call'), folders: async () => [process.cwd()] };
  const session = new Session('', hosts, settings, log, LEASE_TIMING, catalog);
  const reply = await session.run(tool, input, { signal: interrupt.signal, client });
  await hosts.close();
  process.stdout.on('error', () => undefined).write(`${reply.text}\n`);
  const images = reply.image ? [reply.image, ...(reply.moreImages ?? [])] : [];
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
