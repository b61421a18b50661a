import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../checkout.ts';
import { installPywinauto } from '../../rig/peers.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { WarmProgram } from '../warm-program.ts';

/** `python` is the folder of a Windows Python that has pywinauto. */
export async function startPywinauto(testbed: Testbed, python: string | undefined): Promise<WarmProgram> {
  const { machine } = testbed;
  const [folder, script] = [join(machine.scratch, 'python'), join(machine.scratch, 'pywinauto-peer.py')];
  symlinkSync(python ?? (await installPywinauto()), folder, 'junction');
  copyFileSync(join(ROOT, 'packages', 'testing', 'fixtures', 'pywinauto-peer.py'), script);
  const program = new WarmProgram(testbed, (requests) => [
    machine.windowsPath(join(folder, 'python.exe')),
    machine.windowsPath(script),
    requests,
  ]);
  await program.ask('ready');
  return program;
}
