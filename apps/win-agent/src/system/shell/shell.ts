import { randomBytes } from 'node:crypto';
import { createServer, type Server, type Socket } from 'node:net';
import type { Progress } from '@deskwire/protocol';
import { Fault, type Params, type Result } from '@deskwire/protocol/model';
import type { Native } from '../../native/load.ts';
import { quoteArgument } from '../command-line.ts';
import { ARGUMENTS, PIPE_VARIABLE, request, withoutBootstrap } from './bootstrap.ts';
import { environmentLines, type Variables, windowsPowerShell } from './environment.ts';
import { Output } from './output.ts';

const START_MS = 30_000;
const POLL_MS = 10;
const PROGRESS_MS = 250;
/** After the exit, pipes that a surviving program holds open are read until they are this quiet, or for this long. */
const [QUIET_MS, DRAIN_MS] = [60, 500];

/** One PowerShell process, which starts at once and runs one script. */
export class Shell implements Disposable {
  private readonly server: Server;
  private readonly process: ReturnType<Native['startInJob']>;
  private readonly stdout: Output;
  private readonly stderr: Output;
  private control: Socket | undefined;
  private readonly outputs: Socket[] = [];
  private closedStreams = 0;
  private heardAt = 0;
  private wake: (() => void) | undefined;

  constructor(
    native: Native,
    readonly path: string,
    variables: Variables,
  ) {
    const legacy = `cp${native.legacyCodePages().oem}`;
    const padded = path === windowsPowerShell(variables);
    [this.stdout, this.stderr] = [new Output(legacy, padded), new Output(legacy, padded)];
    const name = `deskwire-shell-${randomBytes(16).toString('hex')}`;
    const pipe = `\\\\.\\pipe\\${name}`;
    this.server = createServer((socket) => this.accept(socket)).on('error', () => undefined);
    this.server.listen({ path: pipe, exclusive: true });
    const home = variables.get('USERPROFILE')?.value;
    try {
      this.process = native.startInJob({
        path,
        commandLine: [path, ...ARGUMENTS].map(quoteArgument).join(' '),
        cwd: home !== undefined && native.programFiles.kindOf(home) === 'folder' ? home : process.cwd(),
        environment: environmentLines(new Map(variables).set(PIPE_VARIABLE, { name: PIPE_VARIABLE, value: name })),
        pipe,
      });
    } catch (error) {
      this.server.close();
      throw error;
    }
  }

  ended(): boolean {
    return this.process.exitCode() !== undefined;
  }

  /** Whether a program that the script left running may still print to the shell's pipes. */
  hasOpenOutput(): boolean {
    return this.outputs.some(({ closed }) => !closed);
  }

  /** The timeout counts from when the process is ready, so a slow start is not charged to the script. */
  async run(
    script: Params<'shell.run'>,
    signal: AbortSignal,
    progress: (progress: Progress) => void,
  ): Promise<Result<'shell.run'>> {
    await this.until(() => this.control !== undefined || this.ended() || signal.aborted, START_MS);
    signal.throwIfAborted();
    if (!this.control) {
      await this.drain();
      throw new Fault('shellDidNotStart', { path: this.path, output: this.stderr.printed().head.slice(0, 500) });
    }
    this.control.write(request(script));
    const started = performance.now();
    const reporter = setInterval(() => {
      const message = this.stdout.takeRecent() + this.stderr.takeRecent();
      progress({ done: Math.round(performance.now() - started) / 1000, message: message || undefined });
    }, PROGRESS_MS);
    await this.until(() => this.ended() || signal.aborted, script.timeoutMs);
    clearInterval(reporter);
    const exitCode = this.process.exitCode();
    if (exitCode === undefined) this.process.terminate();
    else this.process.release();
    await this.drain();
    if (exitCode === undefined) signal.throwIfAborted();
    const stderr = this.stderr.printed();
    return {
      exitCode,
      stdout: this.stdout.printed(),
      stderr: { ...stderr, head: withoutBootstrap(stderr.head, script.stopOnError) },
    };
  }

  /** Open pipes are still read, so that a program that was left running can go on printing. */
  [Symbol.dispose](): void {
    this.process[Symbol.dispose]();
    this.server.close();
    this.control?.destroy();
  }

  /** Other users may open the pipe but not write to it, so they cannot say which stream they are. */
  private accept(socket: Socket): void {
    socket.on('error', () => undefined);
    socket.once('data', (first: Buffer) => {
      const output = [undefined, this.stdout, this.stderr][first[0] ?? 0];
      if (!output) {
        this.control ??= socket;
        return this.wake?.();
      }
      this.outputs.push(socket);
      output.add(first.subarray(1));
      socket.on('data', (chunk: Buffer) => {
        output.add(chunk);
        this.heardAt = performance.now();
      });
      socket.once('end', () => {
        this.closedStreams += 1;
        this.wake?.();
      });
    });
  }

  private drain(): Promise<void> {
    this.heardAt = performance.now();
    return this.until(() => this.closedStreams === 2 || performance.now() - this.heardAt > QUIET_MS, DRAIN_MS);
  }

  private async until(done: () => boolean, ms: number): Promise<void> {
    for (const end = performance.now() + ms; !done() && performance.now() < end; ) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        timer = setTimeout(resolve, POLL_MS);
      });
      clearTimeout(timer);
      // Timers run before pipes are read, and a late one would take what is waiting in them for silence.
      await new Promise((resolve) => setImmediate(resolve));
    }
  }
}
