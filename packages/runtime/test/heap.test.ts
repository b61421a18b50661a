import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';

const { code } = transformSync(readFileSync(join(import.meta.dirname, '../src/heap.ts')), { loader: 'ts' });

/** The megabytes of the young generation, in a process that starts a thread and then makes objects that last. */
function youngAfter(setUp: string): number {
  const program = `${code}; ${setUp};
    const { Worker } = await import('node:worker_threads');
    await new Promise((resolve) => new Worker('', { eval: true, execArgv: [] }).once('exit', resolve));
    const kept = [];
    for (let count = 0; count < 500_000; count += 1) kept.push({ count });
    const spaces = (await import('node:v8')).getHeapSpaceStatistics();
    process.stdout.write(String(spaces.find(({ space_name }) => space_name === 'new_space').space_size / 1e6));`;
  return Number(execFileSync(process.execPath, ['--input-type=module'], { input: program }));
}

test('the young generation stays small on this version of Node, also once a thread has started', () => {
  expect(youngAfter('keepHeapSmall()')).toBeLessThan(youngAfter('') / 2);
});
