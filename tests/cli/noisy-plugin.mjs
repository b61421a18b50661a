import { spawnSync } from 'node:child_process';
import { writeSync } from 'node:fs';
import { defineTool } from 'deskwire';

process.stdout.write('{"at import, with no line end');

export default defineTool({
  name: 'Noisy',
  description: 'Prints in every way, and leaves errors behind.',
  run() {
    console.log('by console.log');
    writeSync(1, 'by the descriptor');
    spawnSync(process.execPath, ['--version'], { stdio: 'inherit' });
    void Promise.reject(new RangeError('a stray rejection'));
    setImmediate(() => {
      throw new TypeError('a stray exception');
    });
    return process.pid;
  },
});
