import { once, setMaxListeners } from 'node:events';
import { connect } from 'node:net';
import { Fault, type Reason } from '../model/faults.ts';
import { type Address, formatAddress } from './address.ts';
import type { Connection } from './connection.ts';
import { type HandshakeOptions, handshake, within } from './handshake.ts';
import { errorCode, KeylessPeer, refusedKey, secureDial } from './tls.ts';

/** When every address fails, the reason that comes first here is reported, since that attempt got furthest. */
const BEST_REASON_FIRST: readonly Reason[] = [
  'incompatible',
  'wrongKey',
  'refused',
  'keylessPeer',
  'notAnAgent',
  'silent',
];

function explain(error: unknown, address: string, connected: boolean): Fault {
  if (error instanceof Fault) return error;
  if (error instanceof KeylessPeer) return new Fault('keylessPeer', { address });
  if (refusedKey(error)) return new Fault('wrongKey', { address });
  const code = errorCode(error);
  const detail = code ?? (error instanceof Error ? error.message : String(error));
  if (code === 'ECONNREFUSED') return new Fault('refused', { address });
  return new Fault(connected ? 'notAnAgent' : 'noRoute', { address, detail });
}

async function dialOne(
  target: Address,
  key: string,
  options: HandshakeOptions,
  signal: AbortSignal,
): Promise<Connection> {
  const address = formatAddress(target);
  const { handshakeMs } = options.timing;
  const stream = connect({ ...target, noDelay: true, autoSelectFamily: true });
  let connected = false;
  const attempt = async (): Promise<Connection> => {
    await once(stream, 'connect');
    connected = true;
    return handshake(await secureDial(stream, key), options);
  };
  const silence = (): Fault => new Fault('silent', { address, seconds: handshakeMs / 1000 });
  try {
    return await within(attempt(), handshakeMs, signal, silence);
  } catch (error) {
    stream.destroy();
    throw explain(error, address, connected);
  }
}

/** Makes one attempt to reach an agent, at all of its addresses at once. Each way of failing has a fault of its own. */
export async function dial(
  addresses: readonly Address[],
  key: string,
  options: HandshakeOptions,
  signal: AbortSignal,
): Promise<Connection> {
  const race = new AbortController();
  setMaxListeners(0, race.signal);
  const stop = (): void => race.abort();
  signal.addEventListener('abort', stop);
  const attempts = addresses.map((address) => dialOne(address, key, options, race.signal));
  try {
    const winner = await Promise.any(attempts);
    const dismiss = (other: Connection): unknown => other !== winner && other.channel.close('another address answered');
    for (const attempt of attempts) attempt.then(dismiss, () => undefined);
    return winner;
  } catch (error) {
    const faults = (error instanceof AggregateError ? error.errors : [error]).map((cause) => Fault.from(cause));
    throw BEST_REASON_FIRST.flatMap((reason) => faults.filter((fault) => fault.reason === reason))[0] ?? faults[0];
  } finally {
    signal.removeEventListener('abort', stop);
    stop();
  }
}
