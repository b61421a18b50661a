import { subcommand } from '@deskwire/runtime/command';
import type { Command } from 'commander';

export function addSwitchCommands(program: Command): void {
  subcommand(
    program,
    'pause',
    'stop what clients are doing, and refuse every change until "resume"; they can still look',
    'deskwire-agent pause',
  ).action(async () => (await import('./switch.ts')).flip('pause'));
  subcommand(program, 'resume', 'let clients make changes again', 'deskwire-agent resume').action(async () =>
    (await import('./switch.ts')).flip('resume'),
  );
}
