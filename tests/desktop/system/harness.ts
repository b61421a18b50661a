import { mkdtempSync, readdirSync, readFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { poll } from '@deskwire/testing/poll';
import type { Testbed } from '@deskwire/testing/testbed/testbed';
import { test as base } from '../harness.ts';

/** A folder that the test sees directly, and the agent by its Windows path. */
export class Folder {
  constructor(
    readonly root: string,
    private readonly toWindows: (path: string) => string = (path) => path,
  ) {}

  at(name = '') {
    return join(this.root, name);
  }

  win(name = '') {
    return this.toWindows(this.at(name));
  }

  put(files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.at(name)), { recursive: true });
      writeFileSync(this.at(name), content);
    }
  }

  /** Every file with its text, and every empty folder, so that litter shows too. */
  tree(name = ''): Record<string, string> {
    const entries = readdirSync(this.at(name), { withFileTypes: true });
    if (entries.length === 0 && name !== '') return { [`${name}/`]: '' };
    const nested = entries.map((entry) => {
      const path = name === '' ? entry.name : `${name}/${entry.name}`;
      if (entry.isSymbolicLink()) return { [path]: '(link)' };
      return entry.isDirectory() ? this.tree(path) : { [path]: readFileSync(this.at(path), 'utf8') };
    });
    return Object.assign({}, ...nested);
  }
}

export const test = base.extend<{ folder: Folder }>({
  folder: ({ testbed: { machine } }, use) =>
    use(new Folder(mkdtempSync(join(machine.scratch, 'files-')), (path) => machine.windowsPath(path))),
});

export const HOSTILE = `it's "q" $(Get-Date) \`n; & <a b='c'/> &amp; 测试`;

/** Runs a few lines of Node on the Windows side, where `bind` declares a Win32 function. */
export function nodeScript(testbed: Testbed, source: string, ...args: string[]) {
  const file = join(mkdtempSync(join(testbed.machine.scratch, 'script-')), 'script.cjs');
  const dist = JSON.stringify(join(testbed.machine.windowsPath(testbed.machine.agentDist), 'main.js'));
  const prelude = `const args = process.argv.slice(2);
const koffi = () => require('node:module').createRequire(${dist})('koffi');
const bind = (dll, name, result, ...types) => {
  const padding = Array(Math.max(0, 6 - types.length)).fill(0);
  const call = koffi().load(dll).func(name, result, [...types, ...padding.map(() => 'intptr')]);
  return (...values) => call(...values, ...padding);
};`;
  writeFileSync(file, `${prelude}\n${source}`);
  return [testbed.machine.node, testbed.machine.windowsPath(file), ...args] as const;
}

/** Holds a file open as an editor does, so that it can be read but not replaced. */
export async function lock(testbed: Testbed, path: string, sharing = 1) {
  const source = `const open = bind('kernel32', 'CreateFileW', 'intptr', 'str16', 'uint', 'uint', 'intptr', 'uint', 'uint', 'intptr');
console.log(open(args[0], 0x80000000, ${sharing}, 0, 3, 0, 0) === -1 ? 'failed' : 'locked');
setTimeout(() => {}, 120000);`;
  const holder = testbed.start(nodeScript(testbed, source, path));
  await poll(
    () => `the lock: ${holder.output()}`,
    () => holder.output().includes('locked'),
  );
  return { [Symbol.dispose]: () => holder.kill() };
}

export async function areAlive(testbed: Testbed, ...pids: number[]): Promise<boolean[]> {
  const source = `console.log(JSON.stringify(args.map((pid) => { try { return process.kill(Number(pid), 0); } catch { return false; } })));`;
  return JSON.parse((await testbed.run(nodeScript(testbed, source, ...pids.map(String)))).output);
}
