import { type Address, formatAddress, type Listener } from '@deskwire/protocol';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { saveAddress, savedAddress } from './settings.ts';
import type { Home } from '../guards/guard.ts';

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
export async function keepListening(listener: Listener, home: Home, address: Address): Promise<Address> {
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
