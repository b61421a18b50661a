import { openCatalog } from '../automation/catalog.ts';
import { ConsoleReporter } from '../automation/run/console-reporter.ts';
import { inputsOf, refuse } from '../automation/run/reports.ts';
import type { RunFlags } from '../automation/run/check.ts';
import { Run } from '../automation/run/run.ts';
import { serverLog, type Settings } from '../config/settings.ts';
import { Hosts } from '../hosts/hosts.ts';

/** npx passes on the Ctrl+C that the terminal has already sent. */
const ECHO_MS = 300;

export async function runAtShell(settings: Settings, flows: readonly string[], flags: RunFlags): Promise<void> {
  const log = serverLog(settings);
  const catalog = await openCatalog(settings, log).catch((error: unknown) =>
    refuse(error, flags, inputsOf(flows, flags, settings)),
  );
  const hosts = new Hosts(settings, log);
  const progress = new ConsoleReporter(
    process.stdout.on('error', () => undefined),
    process.env,
  );
  try {
    const run = await Run.prepare(flows, flags, { hosts, catalog, log, progress, env: process.env });
    let last = -ECHO_MS;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
      process.on(signal, () => {
        if (performance.now() - last < ECHO_MS) return;
        last = performance.now();
        run.interrupt();
      });
    process.exitCode = await run.all();
  } finally {
    await hosts.close();
  }
}
