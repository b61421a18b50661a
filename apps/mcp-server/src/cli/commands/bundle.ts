import { examples } from '@deskwire/runtime/command';
import { type Command, Option } from 'commander';
import { ARCHITECTURES } from '../../hosts/local/agent-files.ts';
import type { BundleFlags } from '../bundle/write.ts';
import type { StageFlags } from '../stage.ts';

export function addBundleCommands(program: Command): void {
  program
    .command('stage')
    .description('in WSL: copy the agent to Windows now, which the first tool call would otherwise do')
    .addOption(
      new Option('--download-node', 'if Windows has no Node that will do, download one for Deskwire alone').conflicts(
        'node',
      ),
    )
    .option('--node <file>', "use this node.exe, or Node's zip for Windows")
    .addHelpText('after', examples('deskwire stage', 'deskwire stage --download-node'))
    .action(async (flags: StageFlags) => {
      const { stageCommand } = await import('../stage.ts');
      await stageCommand(flags);
    });

  program
    .command('bundle')
    .description('write a zip that installs the agent with no internet, and a file that runs it in Windows Sandbox')
    .option('--out <folder>', 'where to write them', 'deskwire-bundle')
    .addOption(
      new Option('--arch <name>', "the Windows machine's processor (default: x64, or that of --node)").choices(
        ARCHITECTURES,
      ),
    )
    .option('--node <file>', "node.exe, or Node's zip for Windows, instead of a download")
    .option('--host-folder <path>', 'the Windows path that --out will have on the machine that runs the Sandbox')
    .addHelpText(
      'after',
      examples(
        'deskwire bundle',
        'deskwire bundle --arch arm64 --out /media/stick',
        "deskwire bundle --node node.exe --host-folder 'D:\\tools\\deskwire-bundle'",
      ),
    )
    .action(async (flags: BundleFlags) => {
      const { writeBundle } = await import('../bundle/write.ts');
      await writeBundle(flags);
    });
}
