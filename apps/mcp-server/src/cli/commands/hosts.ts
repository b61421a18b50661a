import { subcommand } from '@deskwire/runtime/command';
import type { Command } from 'commander';
import type { AddFlags } from '../hosts.ts';
import { collect, type CommonFlags, withConfig } from './common.ts';

const load = (): Promise<typeof import('../hosts.ts')> => import('../hosts.ts');
const print = (text: string): void => void process.stdout.write(`${text}\n`);

export function addHostCommands(program: Command): void {
  const about = 'manage the Windows machines that this server can operate';
  const hosts = subcommand(program, 'hosts', about, 'deskwire hosts add vm CODE', 'deskwire hosts list');
  const add = (usage: string, description: string, ...lines: string[]): Command =>
    withConfig(subcommand(hosts, usage, description, ...lines));

  add(
    'add <name> [code...]',
    'pair with the machine where "deskwire-agent pair" printed the code, or add one reached another way',
    'deskwire hosts add vm CODE',
    'deskwire hosts add lab --ssh me@lab-07 --tag win11',
    'deskwire hosts add local --local',
  )
    .option('--ssh <destination>', 'reach it through ssh, with no code')
    .option('--local', "this machine's own desktop, on Windows or in WSL")
    .option('--address <name:port>', "use this instead of the code's addresses; may be repeated", collect)
    .option('--tag <tags>', 'tag it, such as win11; may be repeated, or a list with commas', collect)
    .option('--default', 'send it the calls that name no host')
    .option('--force', 'replace a host of that name')
    .action(async (name: string, words: string[], flags: AddFlags) => {
      print(await (await load()).addHost(name, words, flags, process.env));
      // A DNS lookup for another of the addresses may still be running, and nothing can cancel it.
      process.stdout.write('', () => process.exit(0));
    });
  add('list', 'name the hosts, how each is reached, and its tags', 'deskwire hosts list').action(
    async (flags: CommonFlags) => print((await load()).listHosts(flags, process.env)),
  );
  add('remove <name>', 'forget a host and its key', 'deskwire hosts remove vm').action(
    async (name: string, flags: CommonFlags) => print((await load()).removeHost(name, flags, process.env)),
  );
  for (const [verb, description] of [
    ['tag', 'add tags to a host'],
    ['untag', 'take tags off a host'],
  ] as const) {
    add(`${verb} <name> <tag...>`, description, `deskwire hosts ${verb} vm win11 office`).action(
      async (name: string, tags: string[], flags: CommonFlags) =>
        print((await load()).changeTags(verb, name, tags, flags, process.env)),
    );
  }
  add(
    'set-address <name> <address...>',
    "replace a host's addresses; several are tried together",
    'deskwire hosts set-address vm 192.168.1.20',
    'deskwire hosts set-address vm win11.mshome.net:9000 10.0.0.7:9000',
  ).action(async (name: string, addresses: string[], flags: CommonFlags) =>
    print((await load()).setAddress(name, addresses, flags, process.env)),
  );
}
