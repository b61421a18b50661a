#!/usr/bin/env node
// Each command loads its own code, so that `attach`, which a first tool call waits for, starts quickly.
import { DEFAULT_PORT } from '@deskwire/protocol/link/address';
import { examples, parsePort, runCommand, subcommand } from '@deskwire/runtime/command';
import { isSwitchedOn, VERSION } from '@deskwire/runtime/environment';
import { Command, Option } from 'commander';
import { addAddress, type PolicyFlags, parseHost, parseTime, withLimitRemovals, withLimits } from './cli/flags.ts';
import type { PairFlags } from './cli/pair.ts';

const debugging = isSwitchedOn(process.env, 'DEBUG');
const program = new Command('deskwire-agent')
  .description('Operates this Windows desktop for Deskwire servers that hold one of its keys.')
  .version(VERSION)
  .addHelpText('after', examples('deskwire-agent install', 'deskwire-agent pair', 'deskwire-agent status'));

subcommand(
  program,
  'install',
  'start the agent now, and at every sign-in of this user',
  'deskwire-agent install',
  'deskwire-agent install --elevated',
)
  .option('--elevated', "run it as administrator, so that it can operate administrators' windows")
  .action(async (flags: { elevated?: boolean }) => (await import('./cli/install/install.ts')).install(flags));

const pair = subcommand(
  program,
  'pair',
  'turn listening on, and print a one-use code for "deskwire hosts add"',
  'deskwire-agent pair',
  'deskwire-agent pair --port 9000 --expires 2h',
  'deskwire-agent pair --view-only --hide KeePass.exe',
  'deskwire-agent pair --address localhost:18765    (behind a forwarded port)',
)
  .option('--host <address>', 'IP address to listen on (default: as before, else 0.0.0.0)', parseHost)
  .option(
    '--port <number>',
    `port to listen on; 0 for any free one (default: as before, else ${DEFAULT_PORT})`,
    parsePort,
  )
  .option(
    '--address <name:port>',
    "put this in the code instead of this machine's addresses; may be repeated",
    addAddress,
  )
  .addOption(
    new Option('--expires <time>', 'how long the code lasts, up to 24h')
      .argParser(parseTime)
      .default(parseTime('15m'), '15m'),
  )
  .action(async (flags: PairFlags) => (await import('./cli/pair.ts')).pair(flags));
withLimits(pair);

subcommand(
  program,
  'status',
  'say whether the agent runs, and who can reach it; the exit status is 1 if it does not',
  'deskwire-agent status',
).action(async () => (await import('./cli/status.ts')).status());

subcommand(program, 'stop', 'end the running agent', 'deskwire-agent stop').action(async () =>
  (await import('./cli/status.ts')).stop(),
);

subcommand(
  program,
  'uninstall',
  'remove the logon task, stop the agent and turn listening off; keys stay',
  'deskwire-agent uninstall',
).action(async () => (await import('./cli/install/install.ts')).uninstall());

subcommand(
  program,
  'pause',
  'stop what clients are doing, and refuse every change until "resume"; they can still look',
  'deskwire-agent pause',
).action(async () => (await import('./cli/status.ts')).pauseOrResume('pause'));

subcommand(program, 'resume', 'let clients make changes again', 'deskwire-agent resume').action(async () =>
  (await import('./cli/status.ts')).pauseOrResume('resume'),
);

const keys = subcommand(program, 'keys', 'manage the keys that may connect', 'deskwire-agent keys list');
const add = subcommand(
  keys,
  'add <name>',
  "make a key, and print the section for the server's config",
  'deskwire-agent keys add laptop',
  'deskwire-agent keys add wall --view-only',
  'deskwire-agent keys add ci --tools Screenshot,Find,Act,Transfer --folder C:\\Builds',
).action(async (name: string, flags: PolicyFlags) => (await import('./cli/keys.ts')).add(name, flags));
withLimits(add);
const set = subcommand(
  keys,
  'set <name>',
  "change a key's limits, also on its open links; each flag replaces that limit, and the others stay",
  'deskwire-agent keys set laptop --hide KeePass.exe --hide outlook.exe',
  'deskwire-agent keys set ci --all-tools',
  'deskwire-agent keys set local --view-only    (servers on this machine, in WSL or over SSH)',
).action(async (name: string, flags: PolicyFlags) => (await import('./cli/keys.ts')).set(name, flags));
withLimitRemovals(withLimits(set));
subcommand(
  keys,
  'list',
  'name the keys with their limits, and say which are connected',
  'deskwire-agent keys list',
).action(async () => (await import('./cli/keys.ts')).list());
subcommand(
  keys,
  'revoke <name>',
  'delete a key, close its links and cancel its calls',
  'deskwire-agent keys revoke laptop',
).action(async (name: string) => (await import('./cli/keys.ts')).revoke(name));

subcommand(
  program,
  'serve',
  'run the agent in this terminal, and listen for servers',
  'deskwire-agent serve --host 0.0.0.0',
)
  .option('--host <address>', 'address to listen on; 0.0.0.0 for every network (default: as paired, else 127.0.0.1)')
  .option(
    '--port <number>',
    `port to listen on; 0 for any free one (default: as paired, else ${DEFAULT_PORT})`,
    parsePort,
  )
  .option('--debug', 'log every call')
  .action(async (flags: { host?: string; port?: number; debug?: boolean }) =>
    (await import('./cli/serve.ts')).serve({ debug: debugging, ...flags }),
  );

subcommand(
  program,
  'run',
  'run the agent as the logon task does: it opens a port only once paired',
  'deskwire-agent run --debug',
)
  .option('--home <folder>', 'the folder for keys and logs (default: DESKWIRE_HOME, else ~/.deskwire)')
  .option('--debug', 'log every call')
  .action(async (flags: { home?: string; debug?: boolean }) =>
    (await import('./cli/serve.ts')).run({ debug: debugging, ...flags }),
  );

subcommand(
  program,
  'attach',
  'for a server to run: join stdin and stdout to the agent, starting it if need be',
  'deskwire hosts add vm --ssh me@vm    (runs "ssh me@vm deskwire-agent.cmd attach")',
).action(async () => (await import('./cli/attach.ts')).attach());

await runCommand(program);
