// A host that is a command: its stdin and stdout reach `deskwire-agent attach`, which has done the authenticating.
import { type ChildProcessWithoutNullStreams as Child, spawn } from 'node:child_process';
import { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../model/faults.ts';
import type { Connection } from './connection.ts';
import { type HandshakeOptions, handshake, within } from './handshake.ts';
import { ATTACHED, LIMITS } from './limits.ts';
import { errorCode } from './tls.ts';

export interface HostCommand {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  cwd?: string;
  /** The command's whole environment. By default it inherits this process's. */
  env?: NodeJS.ProcessEnv;
}

const KEPT_ERROR_CHARACTERS = 1000;
/** How long a command has to exit by itself once its stdin is closed. */
const PARTING_MS = 1000;

function cannotRun(program: string, error: unknown): Fault {
  const detail = errorCode(error) ?? String(error);
  return new Fault('commandMissing', { program, detail });
}

function release(child: Child): void {
  child.stdin.end();
  child.stdout.destroy();
  child.stderr.destroy();
  setTimeout(() => child.kill('SIGKILL'), PARTING_MS).unref();
}

/** Resolves once `ATTACHED` has been read. The agent never speaks first, so no byte of the link is consumed here. */
function skipBanner(child: Child, program: string): Promise<void> {
  return new Promise((resolve, reject) => {
    let banner = '';
    const read = (bytes: Buffer): void => {
      banner += bytes.toString('latin1');
      const attached = banner.includes(ATTACHED);
      if (!attached && banner.length <= LIMITS.bannerBytes) return;
      child.stdout.off('data', read);
      if (attached) resolve();
      else reject(new Fault('notAnAgent', { address: program, detail: `over ${LIMITS.bannerBytes} bytes of banner` }));
    };
    child.stdout.on('data', read);
  });
}

function streamOf(child: Child): Duplex {
  const stream = new Duplex({
    read: () => void child.stdout.resume(),
    write: (bytes: Buffer, _, done) => void child.stdin.write(bytes, done),
    destroy(error, done) {
      release(child);
      done(error);
    },
  });
  child.stdout.on('data', (bytes: Buffer) => stream.push(bytes) || child.stdout.pause());
  child.stdout.once('close', () => stream.destroy());
  return stream;
}

/** Makes one attempt to reach an agent through a command. What it printed on stderr explains a failure. */
export async function dialCommand(
  { command: [program = '', ...args], cwd, env }: HostCommand,
  options: HandshakeOptions,
  signal: AbortSignal,
): Promise<Connection> {
  let child: Child;
  try {
    child = spawn(program, args, { cwd, env, windowsHide: true });
  } catch (error) {
    throw cannotRun(program, error);
  }
  let errors = '';
  child.stdin.on('error', () => undefined);
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  const drained = new Promise((resolve) => child.stderr.once('close', resolve));
  const ended = new Promise<never>((_, reject) => {
    child.on('error', (error) => reject(cannotRun(program, error)));
    child.once('exit', (code, killedBy) => {
      // A program that the command left running may hold stderr open.
      void Promise.race([drained, sleep(PARTING_MS, undefined, { ref: false })]).then(() =>
        reject(new Fault('commandEnded', { program, status: String(code ?? killedBy), detail: errors.trim() })),
      );
    });
  });
  const attempt = async (): Promise<Connection> => {
    await skipBanner(child, program);
    return handshake(streamOf(child), options);
  };
  const { commandMs } = options.timing;
  const silence = (): Fault =>
    new Fault('commandSilent', { program, seconds: commandMs / 1000, detail: errors.trim() });
  try {
    return await within(Promise.race([attempt(), ended]), commandMs, signal, silence);
  } catch (error) {
    release(child);
    throw error instanceof Fault ? error : new Fault('notAnAgent', { address: program, detail: String(error) });
  }
}
