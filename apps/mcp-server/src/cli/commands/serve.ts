import { examples, parsePort } from '@deskwire/runtime/command';
import { type Command, Option } from 'commander';
import type { HttpFlags } from '../../config/http-settings.ts';
import { TRANSPORTS } from '../../config/sections.ts';
import { loadSettings, type Settings } from '../../config/settings.ts';
import type { AuthFlags } from '../auth.ts';
import type { WatchFlags } from '../watch.ts';
import { addNames, type CommonFlags, configured, extensible } from './common.ts';

function listening(command: Command, fallback: string): Command {
  return command
    .addOption(
      new Option('--transport <name>', `how clients connect (default: as saved, else ${fallback})`).choices(TRANSPORTS),
    )
    .option('--host <address>', 'where HTTP listens; 0.0.0.0 or :: for everywhere (default: as saved, else localhost)')
    .option('--port <number>', 'the HTTP port (default: as saved, else 8000)', parsePort);
}

export function addServeCommands(program: Command): void {
  extensible(listening(configured(program, 'serve', 'serve MCP on stdio or over HTTP'), 'stdio'))
    .option('--tools <names>', 'offer only these tools, e.g. Screenshot,Click')
    .option('--exclude-tools <names>', 'offer all but these tools, e.g. PowerShell,Registry', addNames)
    .option('--no-builtin-tools', 'offer only the tools of profiles and plugins')
    .optionsGroup('HTTP options:')
    .option(
      '--auth-key <key>',
      'the bearer key that clients must send; DESKWIRE_AUTH_KEY keeps it out of process lists',
    )
    .option('--oauth-client-id <id>', 'accept OAuth from the client with this id')
    .option('--oauth-client-secret <secret>', "that client's secret")
    .option('--ssl-certfile <file>', 'serve HTTPS with this PEM certificate')
    .option('--ssl-keyfile <file>', "that certificate's PEM key")
    .option('--ip-allowlist <ranges>', 'accept only these addresses, e.g. 192.168.1.5,10.0.0.0/8')
    .option('--allowed-hosts <names>', "more names that clients may use for this server, e.g. a proxy's")
    .option('--cors-origins <origins>', 'web pages that may call this server, e.g. https://app.example.com')
    .option('--stateless-http', 'serve streamable-http without sessions')
    .option('--allow-unauthenticated', 'ask for no key on loopback, which lets in every account on this machine')
    .option('--allow-insecure-remote', 'listen beyond this machine with no authentication')
    .option('--exit-with-parent', 'stop when the process that started this one ends')
    .addHelpText(
      'after',
      examples(
        'deskwire serve --transport stdio --config hosts.toml',
        'deskwire serve --transport streamable-http --port 8000',
        'deskwire serve --profile orders.yaml --no-builtin-tools',
        'deskwire serve --transport sse --host 0.0.0.0 --auth-key "$KEY" --ip-allowlist 192.168.1.0/24',
      ),
    )
    .action(async (flags: CommonFlags & HttpFlags & { exitWithParent?: boolean }) => {
      const load = (): Settings => loadSettings(flags, process.env);
      const settings = load();
      if ((flags.transport ?? settings.savedTransport) === 'stdio') {
        const { serve } = await import('../serve.ts');
        await serve(settings, load);
      } else {
        const { serveHttp } = await import('../serve-http.ts');
        await serveHttp(settings, load, flags, process.env);
      }
    });

  listening(program.command('auth'), 'streamable-http')
    .description("make a key for HTTP clients, save it with these settings, and print a client's config")
    .option('--with-tls', 'also make a self-signed certificate')
    .option('--force', 'replace the saved key, and with --with-tls the certificate')
    .option('--config <file>', 'config file (default: ~/.deskwire/config.toml)')
    .addHelpText('after', examples('deskwire auth', 'deskwire auth --host 0.0.0.0 --with-tls', 'deskwire auth --force'))
    .action(async (flags: AuthFlags) => {
      const { auth } = await import('../auth.ts');
      await auth(flags, process.env);
    });
}

const DEFAULT_PORT = 8010;

export function addWatchCommand(program: Command): void {
  configured(program, 'watch', 'serve a web page that shows the hosts live, and pauses and resumes them')
    .argument('[hosts]', 'which to show: a name, a,b or tag:NAME (default: all)')
    .option('--port <number>', 'the port on 127.0.0.1; 0 takes any that is free', parsePort, DEFAULT_PORT)
    .addHelpText('after', examples('deskwire watch', 'deskwire watch tag:win11', 'deskwire watch lab1,lab2 --port 0'))
    .action(async (hosts: string | undefined, flags: WatchFlags) => {
      const { watch } = await import('../watch.ts');
      await watch(hosts, flags, process.env);
    });
}
