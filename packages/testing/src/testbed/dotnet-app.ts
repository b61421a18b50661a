import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../checkout.ts';
import { Fixture, type Placement } from './fixture.ts';
import type { Testbed } from './testbed.ts';

export type DotNetApp = Fixture<{ state(input: undefined): Record<string, unknown> }>;

/** Starts the WinForms or the WPF fixture, in the PowerShell that the machine has. */
export function startDotNetApp(testbed: Testbed, name: 'winforms' | 'wpf', placement?: Placement): Promise<DotNetApp> {
  const { machine } = testbed;
  const folder = join(machine.scratch, 'dotnet');
  cpSync(join(ROOT, 'packages', 'testing', 'fixtures'), folder, { recursive: true });
  const shell = [
    process.platform === 'win32' ? 'powershell.exe' : 'pwsh.exe',
    '-NoProfile',
    '-STA',
    '-ExecutionPolicy',
    'Bypass',
  ];
  const script = ['-File', machine.windowsPath(join(folder, `${name}.ps1`))];
  const app: DotNetApp = new Fixture(
    testbed,
    (options) => testbed.program('with-console', ...shell, ...script, Buffer.from(options).toString('base64')),
    placement,
  );
  return app.ready();
}
