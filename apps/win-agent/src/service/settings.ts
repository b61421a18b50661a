// agent.toml: the hotkeys, and the address that pairing chose, which every later agent of this user listens on.
import { join } from 'node:path';
import { type Address, formatAddress, type Listener, parseAddress } from '@deskwire/protocol';
import { replaceFile } from '@deskwire/runtime/private-file';
import { errorCode, readTextFile, SetupError } from '@deskwire/runtime/text-file';
import { removeToml, setToml } from '@deskwire/runtime/toml-edit';
import { readTomlFile, table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import type { AgentHome } from '../guards/guard.ts';

const SettingsFile = table({
  version: z.literal(1, 'this agent reads version 1. Upgrade it').optional(),
  listen: z
    .string()
    .refine((text) => parseAddress(text), 'write it as "address:port", such as "0.0.0.0:8765"')
    .transform(parseAddress)
    .optional(),
  pause_hotkey: z.string().optional(),
  resume_hotkey: z.string().optional(),
});

function settingsFile(home: AgentHome): string {
  return join(home.folder, 'agent.toml');
}

export function savedAddress(home: AgentHome): Address | undefined {
  return readTomlFile(settingsFile(home), SettingsFile)?.listen;
}

export function savedHotkeys(home: AgentHome): { pause?: string | undefined; resume?: string | undefined } {
  const settings = readTomlFile(settingsFile(home), SettingsFile);
  return { pause: settings?.pause_hotkey, resume: settings?.resume_hotkey };
}

export function saveAddress(home: AgentHome, address: Address | undefined): void {
  const text = readTextFile(settingsFile(home)) ?? 'version = 1\n';
  const changed = address ? setToml(text, ['listen'], formatAddress(address)) : removeToml(text, ['listen']);
  replaceFile(settingsFile(home), changed, 0o600);
}

export function listenOn(listener: Listener, address: Address): Promise<Address> {
  return listener.listen(address).catch((error: unknown) => {
    const code = errorCode(error);
    const fix =
      code === 'EADDRINUSE' || code === 'EACCES'
        ? 'Choose another --port.'
        : 'Give --host an address of this machine, or 0.0.0.0 for all.';
    throw new SetupError(`Cannot listen on ${formatAddress(address)} (${code}). ${fix}`);
  });
}

/** Listens on `address` in place of the saved address, and saves it. A failure changes nothing. */
export async function keepListening(listener: Listener, home: AgentHome, address: Address): Promise<Address> {
  const before = savedAddress(home);
  const samePort = listener.addresses().find(({ port }) => port === address.port);
  let bound = samePort;
  if (bound?.host !== address.host) {
    listener.stopListening(address.port);
    bound = await listenOn(listener, address).catch(async (error: unknown) => {
      if (samePort) await listenOn(listener, samePort);
      throw error;
    });
  }
  saveAddress(home, bound);
  if (before && before.port !== bound.port) listener.stopListening(before.port);
  return bound;
}
