// The agent's side of the named pipe that control.ts describes.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { hostname } from 'node:os';
import type { Duplex } from 'node:stream';
import { type Address, type Credential, LIMITS, type Listener, newKey } from '@deskwire/protocol';
import { secureAcceptor } from '@deskwire/protocol/link/tls';
import { VERSION } from '@deskwire/runtime/environment';
import type { AgentHome } from '../guards/guard.ts';
import type { StopSwitch } from '../guards/stop-switch/stop-switch.ts';
import { isNewer, localKeyFile, type Report, Request, readLine, readLocalKey, toLine } from './control.ts';
import { LOCAL } from './key-store.ts';

const REQUEST_MS = 20_000;

export interface PipeServerParts {
  listener: Listener;
  local: Credential;
  /** A newer release may replace this agent. */
  replaceable: boolean;
  stopSwitch: StopSwitch;
  report(): Report;
  lease(): Report['lease'];
  reload(): void;
  pair(address: Address, seconds: number): Promise<Report['pairing']>;
  exit(why: string): void;
}

/** The local key's name is one that `keys add` refuses, so no other key can have it. */
export function localCredential(home: AgentHome): Credential {
  const known = readLocalKey(home);
  const key = known ?? newKey();
  if (known === undefined) home.write(localKeyFile(home), `${key}\n`);
  return { name: LOCAL.link, key };
}

export class PipeServer {
  private leaving = false;

  constructor(private readonly parts: PipeServerParts) {}

  async listen(pipe: string): Promise<void> {
    const server = createServer((stream) => this.accept(stream));
    server.maxConnections = LIMITS.links + LIMITS.pendingHandshakes;
    await once(server.listen(pipe), 'listening');
  }

  private accept(stream: Duplex): void {
    const drop = (): unknown => stream.destroy();
    const timer = setTimeout(drop, REQUEST_MS).unref();
    stream.on('error', drop);
    const serve = (socket: Duplex): void => {
      readLine(socket.on('error', drop))
        .then((line) => this.answer(socket, line))
        .then(() => clearTimeout(timer), drop);
    };
    secureAcceptor(() => [this.parts.local], serve)
      .on('tlsClientError', drop)
      .emit('connection', stream);
  }

  private async answer(socket: Duplex, line: unknown): Promise<void> {
    const { parts } = this;
    const { listener, local, replaceable } = parts;
    const reply = (more: Partial<Report> = {}): void => void socket.end(toLine({ ...parts.report(), ...more }));
    const request = Request.safeParse(line).data;
    if (this.leaving) return reply({ leaving: true });
    switch (request?.op) {
      case 'attach':
        if (replaceable && listener.idle && request.offers !== undefined && isNewer(request.offers, VERSION))
          return this.leave(socket, `version ${request.offers} takes its place`);
        socket.write(toLine(parts.report()));
        return listener.acceptRelayed(socket, local, { windowsMachine: hostname(), pid: request.pid, wsl: false });
      case 'stop':
        return this.leave(socket, 'it was asked to');
      case 'reload':
        parts.reload();
        return reply();
      case 'status':
        return reply({ lease: parts.lease() });
      case 'pause':
        await parts.stopSwitch.pause('command');
        return reply();
      case 'resume':
        return parts.stopSwitch.resume('command', request.ageMs).then(
          () => reply(),
          () => reply({ error: 'A client was acting a moment ago, so the agent stays paused. Run this again.' }),
        );
      case 'pair':
        return parts.pair(request.address, request.seconds).then(
          (pairing) => reply({ pairing }),
          (error: unknown) => reply({ error: error instanceof Error ? error.message : String(error) }),
        );
      default:
        return reply({
          error: `The running agent is version ${VERSION} and cannot do that. Run "deskwire-agent stop" first.`,
        });
    }
  }

  private leave(socket: Duplex, why: string): void {
    this.leaving = true;
    const report = { ...this.parts.report(), leaving: true };
    this.parts.listener.close();
    socket.write(toLine(report), () => this.parts.exit(why));
  }
}
