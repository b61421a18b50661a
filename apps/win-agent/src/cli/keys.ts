import { DEFAULT_PORT } from '@deskwire/protocol';
import { homeFolder } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { type AgentHome } from '../guards/guard.ts';
import type { Policy } from '../model/call.ts';
import type { Report } from '../service/control.ts';
import { findInstallation, plainHome } from '../service/installation.ts';
import { addKey, changePolicy, keyFileIn, LOCAL, policyInForce, readKeys, removeKey } from '../service/key-store.ts';
import { ask } from '../service/pipe-client.ts';
import { describePolicy, PolicySchema } from '../service/policy-schema.ts';
import type { PolicyFlags } from './flags.ts';

/** Keys can be prepared on any system, though an agent runs only on Windows. */
async function keyring(): Promise<{ home: AgentHome; tell(op: 'status' | 'reload'): Promise<Report | undefined> }> {
  if (process.platform !== 'win32') return { home: plainHome(homeFolder(process.env)), tell: async () => undefined };
  const installation = await findInstallation();
  return { home: installation.home, tell: (op) => ask(installation, { op }) };
}

export async function add(name: string, flags: PolicyFlags): Promise<void> {
  const policy = changesFrom(flags);
  const key = addKey((await keyring()).home, name, policy);
  process.stderr.write("Add this to ~/.deskwire/config.toml where the server runs, with this machine's address:\n\n");
  process.stdout.write(`[hosts.windows]\naddress = "127.0.0.1:${DEFAULT_PORT}"\nkey = "${key}"\n`);
}

export async function list(): Promise<void> {
  const agent = await keyring();
  const names = readKeys(agent.home).map(({ name }) => name);
  if (names.length === 0)
    process.stderr.write(`${keyFileIn(agent.home)} has no keys. "deskwire-agent pair" makes one.\n`);
  const links = (await agent.tell('status').catch(() => undefined))?.links ?? [];
  for (const link of [...names, LOCAL.link]) {
    const limits = describePolicy(policyInForce(agent.home, link) ?? {});
    if (link === LOCAL.link && limits.length === 0) continue;
    const name = `${link === LOCAL.link ? LOCAL.name : link}${links.includes(link) ? '  (connected)' : ''}`;
    process.stdout.write(`${[name, ...limits].join('\n  ')}\n`);
  }
}

export async function set(name: string, flags: PolicyFlags): Promise<void> {
  const changes = changesFrom(flags);
  if (Object.keys(changes).length === 0)
    throw new SetupError('Say what to change, such as --view-only. "deskwire-agent keys set --help" lists the limits.');
  const agent = await keyring();
  const limits = describePolicy(changePolicy(agent.home, name, changes));
  const reloaded = await agent.tell('reload').catch(() => undefined);
  const now = limits.length > 0 ? `these limits: ${limits.join('; ')}` : 'no limits';
  process.stdout.write(`The key "${name}" has ${now}.${reloaded ? ' That applies to its links from now on.' : ''}\n`);
}

export async function revoke(name: string): Promise<void> {
  const agent = await keyring();
  removeKey(agent.home, name);
  // An agent that cannot be told sees the change to the file within moments.
  const reloaded = await agent.tell('reload').catch(() => undefined);
  process.stdout.write(
    `Revoked the key "${name}".${reloaded ? ' Its links are closed and its calls cancelled.' : ''}\n`,
  );
}

/** Returns the limits that the flags change. A limit that they remove is present as `undefined`. */
export function changesFrom(flags: PolicyFlags): Policy {
  const { viewOnly, tools, folder, hide } = flags;
  const parsed = PolicySchema.safeParse({ tools, folders: folder, hidden_programs: hide });
  if (!parsed.success) throw new SetupError(parsed.error.issues.map(({ message }) => `${message}.`).join('\n'));
  const { data } = parsed;
  return {
    ...((viewOnly ?? tools ?? flags.allTools) && { view_only: viewOnly, tools: data.tools }),
    ...((folder ?? flags.allFolders) && { folders: data.folders }),
    ...((hide ?? flags.hideNothing) && { hidden_programs: data.hidden_programs }),
  };
}
