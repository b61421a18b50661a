// The local agent runs from a copy of the packaged one. Each build has a folder of its own, which appears whole or not at all.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isInUse } from '@deskwire/runtime/in-use';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { AGENT_ENTRY, type AgentFiles, agentFiles, type Architecture } from './agent-files.ts';

const LAST_USED = 'last-used';
const UNUSED_MS = 7 * 24 * 3_600_000;
const RENAME_MS = 15_000;
const OURS = /^(\d+\.\d+\.\d+\S*-(x64|arm64)-[0-9a-f]{10}|[0-9a-f]{12}\.tmp)$/;

const draftIn = (parent: string): string => join(parent, `${randomBytes(6).toString('hex')}.tmp`);

async function writeAll(folder: string, files: [string, () => Uint8Array][]): Promise<void> {
  for (const parent of new Set(files.map(([name]) => dirname(join(folder, name)))))
    await mkdir(parent, { recursive: true });
  const written = await Promise.allSettled(files.map(async ([name, read]) => writeFile(join(folder, name), read())));
  const failed = written.find((outcome) => outcome.status === 'rejected');
  if (failed) throw failed.reason;
}

async function publish(draft: string, folder: string): Promise<void> {
  const giveUp = performance.now() + RENAME_MS;
  // If the folder exists, another server has just staged the same files.
  while (!existsSync(folder)) {
    await rename(draft, folder).catch(async (error: unknown) => {
      // Windows renames no folder while antivirus is still reading a new file in it.
      const passing = /^E(ACCES|PERM|BUSY|EXIST|NOTEMPTY)$/.test(errorCode(error) ?? '');
      if (!passing || performance.now() > giveUp) throw error;
      await sleep(50);
    });
  }
}

/** Restores files that antivirus or a clean-up has removed. Windows' drive is slow from WSL, so few are checked. */
async function mend(folder: string, draft: string, { files }: AgentFiles): Promise<void> {
  const isGone = (name: string): boolean => !existsSync(join(folder, name));
  if (![...files.keys()].some((name) => (name === AGENT_ENTRY || /\.(node|dll)$/.test(name)) && isGone(name))) return;
  const missing = [...files].filter(([name]) => isGone(name));
  await writeAll(draft, missing);
  for (const [name] of missing) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await rename(join(draft, name), join(folder, name));
  }
}

async function removeIfUnused(folder: string): Promise<void> {
  const { mtimeMs } = await stat(join(folder, LAST_USED)).catch(() => stat(folder));
  if (Date.now() - mtimeMs < UNUSED_MS || (await isInUse(folder))) return;
  // The folder is renamed first, so that it is never found half deleted.
  const doomed = draftIn(dirname(folder));
  await rename(folder, doomed);
  await rm(doomed, { recursive: true, force: true });
}

/** Makes sure that `parent` holds a folder of the agent's name with its files, and removes those unused for a week. */
export async function stage(parent: string, agent: AgentFiles): Promise<void> {
  const [folder, draft] = [join(parent, agent.name), draftIn(parent)];
  try {
    if (existsSync(folder)) await mend(folder, draft, agent);
    else {
      await writeAll(draft, [...agent.files]);
      await publish(draft, folder);
    }
    await writeFile(join(folder, LAST_USED), new Date().toISOString());
  } catch (error) {
    throw new SetupError(
      `the agent cannot be copied to ${folder} (${errorCode(error)}). Check the free space on that drive, and the folder's permissions.`,
    );
  } finally {
    await rm(draft, { recursive: true, force: true }).catch(() => undefined);
  }
  const others = (await readdir(parent)).filter((name) => name !== agent.name && OURS.test(name));
  await Promise.allSettled(others.map((name) => removeIfUnused(join(parent, name))));
}

/** Stages the packaged agent in one of Deskwire's folders, and gives the path of its command from there. */
export async function stageAgent(folder: string, arch: Architecture): Promise<string> {
  const agent = agentFiles(arch);
  await stage(join(folder, 'staged'), agent);
  return join('staged', agent.name, AGENT_ENTRY);
}
