// The example flow, again and again through `deskwire run`. Each replay types a text of its own, and is judged by the
// file that Notepad saves.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../checkout.ts';
import { runServer } from '../testbed/command.ts';
import type { Testbed } from '../testbed/testbed.ts';
import type { Row } from './measure.ts';

const REPLAYS = 100;
/** It ends with its parent's end of the pipe, however that ends. */
const SPIN = `process.stdin.on('end', process.exit).resume();
  (function spin() { for (const end = Date.now() + 200; Date.now() < end; ); setImmediate(spin); })();`;

async function replay({ machine, config }: Testbed, rounds: number, manner: string): Promise<Row> {
  const rows = join(machine.scratch, 'replays.csv');
  writeFileSync(rows, ['text', ...Array.from({ length: rounds }, (_, round) => `Grüße Nr. ${round + 1}`)].join('\n'));
  const example = join(ROOT, 'examples', 'flows', 'notepad.yaml');
  const { status, stdout, stderr } = await runServer(['run', example, '--each', rows, '--config', config]);
  if (status !== 0) console.log(stdout.replace(/^\[.*\] passed.*\n/gm, ''), stderr);
  const passed = stdout.match(/^\[\d+\/\d+\] passed/gm)?.length ?? 0;
  return {
    work: `Replays of the example that did not pass, ${manner}`,
    unit: 'times',
    value: rounds - passed,
    against: 'the replays',
    baseline: rounds,
    limit: 0,
    note: `${manner}: ${stdout.trimEnd().split('\n').at(-1)}`,
  };
}

export async function replays(testbed: Testbed, { rounds = REPLAYS }: { rounds?: number }): Promise<Row[]> {
  const quiet = await replay(testbed, rounds, 'with no load added');
  const spinner = spawn(process.execPath, ['-e', SPIN], { stdio: ['pipe', 'ignore', 'ignore'] });
  try {
    return [quiet, await replay(testbed, rounds, 'with one core kept busy')];
  } finally {
    spinner.kill();
  }
}
