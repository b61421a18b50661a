import { examples } from '@deskwire/runtime/command';
import type { Command } from 'commander';
import { loadSettings } from '../../config/settings.ts';
import type { InitFlags } from '../profile.ts';
import { type CommonFlags, configured, withPlugins } from './common.ts';

export function addProfileCommands(program: Command): void {
  const profile = program
    .command('profile')
    .description('draft and check profiles, which give an app tools of its own')
    .addHelpText('after', examples('deskwire profile init --window Orders', 'deskwire profile check profile.yaml'));

  configured(profile, 'init', 'draft a profile from the controls of an open window')
    .requiredOption('--window <title>', "the part of the window's title that stays the same, or its process name")
    .option('--out <file>', 'where to write it; - prints it', 'profile.yaml')
    .option('--overwrite', 'replace that file if it exists')
    .option('--host <name>', 'the configured host that shows the window')
    .addHelpText(
      'after',
      examples(
        'deskwire profile init --window Orders',
        'deskwire profile init --window orders.exe --out orders.yaml --host vm',
      ),
    )
    .action(async (flags: CommonFlags & InitFlags) => {
      const { init } = await import('../profile.ts');
      await init(loadSettings(flags, process.env), flags);
    });

  withPlugins(
    configured(profile, 'check <file...>', 'check profiles as a server would at its start, and list their tools'),
  )
    .addHelpText('after', examples('deskwire profile check orders.yaml'))
    .action(async (files: string[], flags: CommonFlags) => {
      const { check } = await import('../profile.ts');
      await check(loadSettings({ ...flags, profile: files }, process.env));
    });
}
