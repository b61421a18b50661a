import { examples } from '@deskwire/runtime/command';
import type { Command } from 'commander';
import { loadSettings } from '../../config/settings.ts';
import { type CommonFlags, configured, extensible } from './common.ts';

function addTransfer(program: Command, usage: string, description: string, mode: 'upload' | 'download'): Command {
  return configured(program, usage, `${description}; end the destination with a slash to put it inside that folder`)
    .option('--overwrite', 'replace files that exist; folders are merged')
    .option('--host <name>', `the configured host to use${mode === 'upload' ? ', or several: a,b or tag:NAME' : ''}`)
    .action(async (from: string, to: string, flags: CommonFlags & { overwrite?: boolean; host?: string }) => {
      const { transfer } = await import('../call.ts');
      const [local, remote] = mode === 'upload' ? [from, to] : [to, from];
      const { overwrite, host } = flags;
      await transfer(loadSettings(flags, process.env), { mode, local, remote, overwrite, host });
    });
}

export function addCallCommands(program: Command): void {
  extensible(
    configured(
      program,
      'call <tool> [name=value...]',
      'run one tool and print its reply; the exit status is 1 if it fails or is NOT verified on any host',
    ),
  )
    .option('--out <file>', 'where to save an image; several are numbered (default: a new temporary folder)')
    .addHelpText(
      'after',
      examples(
        'deskwire call App name=Calculator',
        'deskwire call Type text="hello, world" press_enter=true',
        'deskwire call Click loc=400,300',
        'deskwire call Screenshot --out desktop.png',
        'deskwire call Process mode=list name=app host=tag:win11',
        'deskwire call --profile orders.yaml FindOrder number=007',
        'deskwire call Hosts mode=acquire tag=win11 wait=600',
      ),
    )
    .action(async (tool: string, pairs: string[], flags: CommonFlags & { out?: string }) => {
      const { call } = await import('../call.ts');
      await call(loadSettings(flags, process.env), tool, pairs, flags.out);
    });
  addTransfer(program, 'push <local> <remote>', 'copy a file or folder to the Windows machine', 'upload').addHelpText(
    'after',
    examples("deskwire push dist 'C:\\test\\app' --overwrite", "deskwire push app.msi 'C:/test/' --host tag:win11"),
  );
  addTransfer(
    program,
    'pull <remote> <local>',
    'copy a file or folder from the Windows machine',
    'download',
  ).addHelpText('after', examples("deskwire pull '%TEMP%\\app.log' logs/"));
}
