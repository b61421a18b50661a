import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, win32 } from 'node:path';
import { promisify } from 'node:util';
import { crc32, deflateRaw } from 'node:zlib';
import { homeFolder, VERSION } from '@deskwire/runtime/environment';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { Zip, type ZipInputFile } from 'fflate';
import { agentFiles, type Architecture } from '../../hosts/local/agent-files.ts';
import { inWsl, windowsPath } from '../../hosts/wsl/wslpath.ts';
import { downloadNode, readNode, type WindowsNode } from '../node-download/node-release.ts';
import { checkHostFolder, isHostFolder, SANDBOX_SCRIPT, sandboxConfig, scripts } from './scripts.ts';

export interface BundleFlags {
  out: string;
  arch?: Architecture;
  node?: string;
  hostFolder?: string;
}

/** The Sandbox is given an unpacked copy in a folder of its own, so that it sees nothing else of the user's. */
const UNPACKED = 'deskwire-sandbox';
const ASSUMED_FOLDER = 'C:\\deskwire-bundle';

async function chooseNode({ node: file, arch }: BundleFlags): Promise<WindowsNode> {
  const say = (line: string): void => void process.stderr.write(`${line}\n`);
  if (file === undefined) return downloadNode(arch ?? 'x64', { home: homeFolder(process.env), env: process.env, say });
  const node = readNode(file);
  if (arch !== undefined && arch !== node.arch)
    throw new SetupError(`${file} is Node for ${node.arch}, not ${arch}. Give the ${arch} one, or leave out --arch.`);
  return node;
}

function contents({ program, licence, version, arch }: WindowsNode): Map<string, Uint8Array> {
  const agent = agentFiles(arch);
  const pointer = `Node.js ${version} is under the licence at https://github.com/nodejs/node/blob/v${version}/LICENSE\r\n`;
  return new Map<string, Uint8Array>([
    ...scripts(`${agent.name}-node${version}`),
    ['node.exe', program],
    ['LICENSE-node.txt', licence ?? Buffer.from(pointer)],
    ...Array.from(agent.files, ([name, read]) => [name, read()] as const),
  ]);
}

function unpack(folder: string, files: ReadonlyMap<string, Uint8Array>): void {
  try {
    const present = existsSync(folder) ? readdirSync(folder) : [];
    if (present.length > 0 && !present.includes(SANDBOX_SCRIPT))
      throw new SetupError(
        `${folder} holds files that are not from an earlier bundle. Move them, or choose another --out.`,
      );
    // The sandbox script stays, so that a folder left half written is still recognised as a bundle.
    for (const name of present) if (name !== SANDBOX_SCRIPT) rmSync(join(folder, name), { recursive: true });
    for (const [name, bytes] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), bytes);
    }
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(
      `${folder} cannot be written (${errorCode(error)}). Close a Sandbox that uses it, check the free space, or choose another --out.`,
    );
  }
}

async function seenByWindows(folder: string): Promise<string | undefined> {
  const path = inWsl() ? await windowsPath(folder) : folder;
  return path !== undefined && isHostFolder(path) ? path : undefined;
}

export async function writeBundle(flags: BundleFlags): Promise<void> {
  const named = flags.hostFolder === undefined ? undefined : checkHostFolder(flags.hostFolder);
  const node = await chooseNode(flags);
  const files = contents(node);
  const out = resolve(flags.out);
  const [archive, config] = [join(out, `deskwire-agent-${VERSION}-${node.arch}.zip`), join(out, `${UNPACKED}.wsb`)];
  unpack(join(out, UNPACKED), files);
  replaceFile(archive, await zip(files), 0o644);
  const inPlace = await seenByWindows(out);
  const hostFolder = named ?? inPlace ?? ASSUMED_FOLDER;
  replaceFile(config, sandboxConfig(win32.join(hostFolder, UNPACKED)), 0o644);
  const move =
    hostFolder === inPlace
      ? 'Open'
      : `Make this folder ${hostFolder} on Windows (--host-folder chooses another), then open`;
  process.stdout.write(
    `${archive}\n  The agent with Node ${node.version}. Extract it on the Windows machine and run install.cmd.\n` +
      `${config}\n  ${move} it to run the agent in Windows Sandbox.\n` +
      'Either prints a "deskwire hosts add" command to run here.\n',
  );
}

const DEFLATE = 8;

/** fflate writes the archive. Node's zlib compresses, several times faster and on every core. */
export async function zip(files: ReadonlyMap<string, Uint8Array>): Promise<Buffer> {
  const packed = await Promise.all(
    [...files].map(async ([filename, bytes]) => ({
      filename,
      bytes,
      deflated: await promisify(deflateRaw)(bytes, { level: 4 }),
    })),
  );
  const chunks: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const { filename, bytes, deflated } of packed) {
    const entry: ZipInputFile = { filename, size: bytes.length, crc: crc32(bytes), compression: DEFLATE };
    archive.add(entry);
    entry.ondata?.(null, deflated, true);
  }
  archive.end();
  return Buffer.concat(chunks);
}
