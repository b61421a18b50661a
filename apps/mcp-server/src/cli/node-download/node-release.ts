// Reads a Node for Windows that was downloaded or given by the user. The file is inspected here and never run.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '@deskwire/runtime/environment';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { unzipSync } from 'fflate';
import {
  type Architecture,
  isArchitecture,
  NODE_NEEDED,
  NODE_VERSION,
  nodeProblem,
} from '../../hosts/local/agent-files.ts';
import { download } from './download.ts';

export interface WindowsNode {
  program: Buffer;
  /** A bare node.exe comes without a licence. */
  licence: Uint8Array | undefined;
  version: string;
  arch: Architecture;
}

const MAX_BYTES = 256 * 2 ** 20;
const MACHINES: Record<number, string> = { 0x8664: 'x64', 0xaa64: 'arm64' };
const VERSION_KEY = Buffer.from('VS_VERSION_INFO\0\0\u04bd\ufeef', 'utf16le');
const PRODUCT = Buffer.from('Node.js\0', 'utf16le');

/** Reads the processor from the PE header, and the version from the VS_FIXEDFILEINFO resource. */
function identify(program: Buffer): { version: string; arch: string } | undefined {
  if (program.length < 64 || program.toString('latin1', 0, 2) !== 'MZ') return undefined;
  const header = program.readUInt32LE(0x3c);
  const key = program.lastIndexOf(VERSION_KEY);
  if (header + 6 > program.length || key < 0 || !program.includes(PRODUCT, key + VERSION_KEY.length + 12))
    return undefined;
  const word = (offset: number): number => program.readUInt16LE(key + VERSION_KEY.length + offset);
  return { version: `${word(6)}.${word(4)}.${word(10)}`, arch: MACHINES[program.readUInt16LE(header + 4)] ?? 'ia32' };
}

function unpack(bytes: Buffer): Partial<Pick<WindowsNode, 'program' | 'licence'>> {
  if (bytes.toString('latin1', 0, 2) !== 'PK') return { program: bytes };
  const wanted = /^([^/]+\/)?(node\.exe|LICENSE)$/;
  try {
    const entries = unzipSync(bytes, { filter: (file) => wanted.test(file.name) && file.originalSize <= MAX_BYTES });
    const entry = (name: string): Uint8Array | undefined =>
      Object.entries(entries).find(([path]) => path.endsWith(name))?.[1];
    const program = entry('node.exe');
    return {
      program: program && Buffer.from(program.buffer, program.byteOffset, program.length),
      licence: entry('LICENSE'),
    };
  } catch {
    return {};
  }
}

function parse(bytes: Buffer, source: string): WindowsNode {
  const { program, licence } = unpack(bytes);
  const found = program && identify(program);
  if (!found)
    throw new SetupError(
      `${source} is not Node for Windows. Use node.exe, or a whole node-v…-win-….zip from nodejs.org.`,
    );
  const problem = nodeProblem(found);
  if (problem !== undefined || !isArchitecture(found.arch))
    throw new SetupError(`${source} ${problem}. The agent needs ${NODE_NEEDED}.`);
  return { program, licence, version: found.version, arch: found.arch };
}

export function readNode(file: string): WindowsNode {
  let bytes: Buffer | undefined;
  try {
    const stats = statSync(file);
    if (stats.isFile() && stats.size <= MAX_BYTES) bytes = readFileSync(file);
  } catch (error) {
    throw new SetupError(`${file} cannot be read (${errorCode(error)}). Check the path and its permissions.`);
  }
  if (!bytes) throw new SetupError(`${file} is not a file of up to 256 MiB. Name node.exe, or Node's zip.`);
  return parse(bytes, file);
}

function mirror(env: Environment): string {
  const url = URL.parse(env.DESKWIRE_NODE_MIRROR?.trim() || 'https://nodejs.org/dist');
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href.replace(/\/+$/, '');
  throw new SetupError(
    'DESKWIRE_NODE_MIRROR is not an http or https address without a password. Set it like https://nodejs.org/dist.',
  );
}

/** The verified zip is kept in the home folder, so it is downloaded once. */
export async function downloadNode(
  arch: Architecture,
  { home, env, say }: { home: string; env: Environment; say: (line: string) => void },
): Promise<WindowsNode> {
  const file = `node-v${NODE_VERSION}-win-${arch}.zip`;
  const kept = join(home, 'downloads', file);
  if (existsSync(kept)) {
    try {
      return readNode(kept);
    } catch {
      say(`${kept} is damaged.`);
    }
  }
  const base = `${mirror(env)}/v${NODE_VERSION}/`;
  say(`Downloading ${base}${file}`);
  const bytes = await download({ base, file, checksums: 'SHASUMS256.txt' }, 'get it elsewhere and pass it with --node');
  const node = parse(bytes, base + file);
  replaceFile(kept, bytes, 0o644);
  return node;
}
