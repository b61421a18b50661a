import { examples, parsePort } from '@deskwire/runtime/command';
import { type Command, Option } from 'commander';
import type { InstallFlags } from '../install.ts';
import { extensible } from './common.ts';

export function addInstallCommands(program: Command): void {
  extensible(program.command('install'))
    .option('--no-builtin-tools', 'offer only the tools of profiles and plugins')
    .description('on Windows, serve MCP over HTTP now and at every sign-in of this user')
    .addOption(
      new Option('--transport <name>', 'how clients connect (default: as saved, else streamable-http)').choices([
        'streamable-http',
        'sse',
      ]),
    )
    .option('--host <address>', 'where it listens (default: as saved, else localhost)')
    .option('--port <number>', 'its port (default: as saved, else 8000)', parsePort)
    .option('--allow-unauthenticated', 'ask for no key on loopback, which lets in every account on this machine')
    .option('--force', 'replace the task if there is one')
    .option('--config <file>', 'config file (default: ~/.deskwire/config.toml)')
    .addHelpText(
      'after',
      examples(
        'deskwire install',
        'deskwire install --transport sse --port 9000 --force',
        'deskwire install --profile orders.yaml --no-builtin-tools',
      ),
    )
    .action(async (flags: InstallFlags) => {
      const { install } = await import('../install.ts');
      process.stdout.write(`${await install(flags, process.env)}\n`);
    });

  program
    .command('uninstall')
    .description('remove the logon task that "deskwire install" made, and stop its server')
    .addHelpText('after', examples('deskwire uninstall'))
    .action(async () => {
      const { uninstall } = await import('../install.ts');
      process.stdout.write(`${await uninstall(process.env)}\n`);
    });
}
