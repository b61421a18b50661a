import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Address, formatAddress } from '@deskwire/protocol';
import { AGENT_DIST } from '../checkout.ts';
import { poll } from '../poll.ts';
import type { CommandLine } from '../rig/commands.ts';
import { RigDesktop } from '../rig/desktop.ts';
import { type Machine, type Started, ThisWindows } from './machine.ts';

export function writeConfig(file: string, address: Address, key: string): string {
  writeFileSync(file, `[hosts.desktop]\naddress = "${formatAddress(address)}"\nkey = "${key}"\n`, { mode: 0o600 });
  return file;
}

/** A machine with the real agent running on it, set up with the commands that a user would run. */
export class Testbed<M extends Machine = Machine> {
  readonly config: string;
  /** The agent's own folder, with its keys and logs. */
  readonly home: string;
  address: Address = { host: '127.0.0.1', port: 0 };
  key = '';
  private agent: Started | undefined;

  private constructor(
    readonly machine: M,
    private readonly logsCalls: boolean,
  ) {
    this.config = join(machine.scratch, 'config.toml');
    this.home = join(machine.scratch, 'agent-home');
  }

  /** The real desktop on Windows, and a new one on the rig elsewhere. Unlike a user's, its agent logs every call by default. */
  static async open({ logsCalls = true, agentDist = AGENT_DIST } = {}): Promise<Testbed> {
    return Testbed.on<Machine>(
      process.platform === 'win32' ? new ThisWindows(agentDist) : await RigDesktop.up({ agentDist }),
      logsCalls,
    );
  }

  static async on<M extends Machine>(machine: M, logsCalls = true): Promise<Testbed<M>> {
    const testbed = new Testbed(machine, logsCalls);
    try {
      const { output } = await testbed.runAgent(['keys', 'add', 'testbed']);
      testbed.key = /key = "(\w+)"/.exec(output)?.[1] ?? '';
      if (testbed.key === '') throw new Error(`The agent made no key:\n${output}`);
      await testbed.startAgent();
    } catch (error) {
      await machine.close();
      throw error;
    }
    return testbed;
  }

  /** Starts a Windows program, and gives what it has printed so far. */
  start(command: CommandLine, env?: NodeJS.ProcessEnv): Started & { output(): string; ended(): boolean } {
    const log = join(this.machine.scratch, `output-${randomBytes(4).toString('hex')}.log`);
    const started = this.machine.start(command, log, { DESKWIRE_HOME: this.machine.windowsPath(this.home), ...env });
    let ended = false;
    void started.exited.then(() => (ended = true));
    return { ...started, output: () => readFileSync(log, 'utf8'), ended: () => ended };
  }

  /** Runs a Windows program to its end. */
  async run(command: CommandLine, env?: NodeJS.ProcessEnv): Promise<{ status: number | null; output: string }> {
    const program = this.start(command, env);
    await poll(
      () => `${command.join(' ')} to end:\n${program.output()}`,
      () => program.ended(),
      90_000,
    );
    return { status: await program.exited, output: program.output() };
  }

  /** The command line for one of the testing package's programs. */
  program(name: string, ...args: string[]): CommandLine {
    return [this.machine.node, this.machine.windowsPath(join(this.machine.testingDist, `${name}.js`)), ...args];
  }

  runAgent(args: string[], env?: NodeJS.ProcessEnv): Promise<{ status: number | null; output: string }> {
    return this.run(this.agentCommand(args), env);
  }

  /** After the first time, on the port that it had before. */
  async startAgent(): Promise<void> {
    const agent = this.start(
      this.agentCommand(['serve', ...(this.logsCalls ? ['--debug'] : []), '--port', String(this.address.port)]),
    );
    const listening = (): string | undefined => /Listening on 127\.0\.0\.1:(\d+)/.exec(agent.output())?.[1];
    await poll(
      () => `the agent:\n${agent.output()}`,
      () => listening() ?? agent.ended(),
      90_000,
    );
    if (listening() === undefined) throw new Error(`The agent did not start:\n${agent.output()}`);
    this.agent = agent;
    this.address = { host: '127.0.0.1', port: Number(listening()) };
    writeConfig(this.config, this.address, this.key);
  }

  async killAgent(): Promise<void> {
    let ended = false;
    void this.agent?.exited.then(() => (ended = true));
    this.agent?.kill();
    await poll('the agent to end', () => ended);
  }

  close(): Promise<void> {
    return this.machine.close();
  }

  private agentCommand(args: string[]): CommandLine {
    return [this.machine.node, this.machine.windowsPath(join(this.machine.agentDist, 'main.js')), ...args];
  }
}
