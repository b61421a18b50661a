import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { poll } from '../poll.ts';
import type { CommandLine } from '../rig/commands.ts';
import type { Testbed } from '../testbed/testbed.ts';

const Done = z.object({ ms: z.number(), answer: z.unknown().optional() });
export type Done = z.infer<typeof Done>;

/**
 * A Windows program that does a piece of work on request, and times it itself. It reads `[work, argument]` lines from a
 * file, and prints `done {"ms": …, "answer": …}` for each.
 */
export class WarmProgram implements Disposable {
  private readonly requests: string;
  private readonly program: ReturnType<Testbed['start']>;
  private asked = 0;

  constructor(testbed: Testbed, command: (requests: string) => CommandLine, env?: NodeJS.ProcessEnv) {
    this.requests = join(mkdtempSync(join(testbed.machine.scratch, 'warm-')), 'requests');
    writeFileSync(this.requests, '');
    this.program = testbed.start(command(testbed.machine.windowsPath(this.requests)), env);
  }

  async ask(work: string, argument: unknown = null): Promise<Done> {
    const index = this.asked++;
    appendFileSync(this.requests, `${JSON.stringify([work, argument])}\n`);
    const answer = (): string | undefined => this.program.output().match(/(?<=^done ).*\}(?=\r?\n)/gm)?.[index];
    const complaint = (): string =>
      this.program
        .output()
        .replace(/^done .*\r?\n/gm, '')
        .trim()
        .slice(-500);
    await poll(
      () => `${work}. ${complaint()}`,
      () => answer() ?? this.program.ended(),
      60_000,
    );
    const line = answer();
    if (line === undefined) throw new Error(`It ended before it answered. ${complaint()}`);
    return Done.parse(JSON.parse(line));
  }

  [Symbol.dispose](): void {
    this.program.kill();
  }
}
