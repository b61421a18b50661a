import { examples } from '@deskwire/runtime/command';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { RunFlags } from '../../automation/run/check.ts';
import { loadSettings } from '../../config/settings.ts';
import type { ToolFlags } from '../../config/tool-choice.ts';
import { addNames, collect, type CommonFlags, configured, extensible } from './common.ts';

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function addRunCommand(program: Command): void {
  extensible(configured(program, 'run <flow...>', 'run flows, with no model: files, folders of them or saved names'))
    .option('--host <hosts>', 'the host, or several to spread the flows over: a,b or tag:NAME', collect)
    .option('--all-hosts', 'run each flow on every one of those hosts')
    .option(
      '--wait <seconds>',
      'how long to wait for a host (default: 600 if it is busy, 0 if it is down)',
      wholeNumber(0, 86_400),
    )
    .option('--param <name=value>', 'a parameter, for every flow that takes it; may be repeated', collect)
    .option('--max-failures <count>', 'start nothing more after this many failures', wholeNumber(1, 100_000))
    .option('--exclude-tools <names>', 'refuse flows that use these tools, e.g. PowerShell,Registry', addNames)
    .option('--junit <file>', 'write a JUnit XML report')
    .option('--html <file>', 'write an HTML report, with the screenshot and tree at each failure')
    .optionsGroup('Rows of data:')
    .option('--each <csv>', 'run once for each row; the columns are parameters')
    .option('--encoding <name>', 'of a CSV that is neither UTF-8 nor UTF-16, e.g. cp1252 or shift_jis')
    .option('--journal <file>', 'where to note which rows have run (default: the CSV, with .journal added)')
    .option('--resume', 'go on with the rows that the journal does not have')
    .addOption(new Option('--restart', 'forget the earlier runs, and run every row again').conflicts('resume'))
    .option('--redo <lines>', 'with --resume: run these failed or cut-off rows again, e.g. 4,7-9', collect)
    .option('--mark-done <lines>', 'with --resume: count these failed or cut-off rows as finished', collect)
    .option('--accept-changes', 'with --resume: go on although rows that ran, or --param, have changed')
    .addHelpText(
      'after',
      `\nThe exit status is 0 if everything passed, 1 if anything did not, and 2 if the command or a file is wrong.\n${examples(
        'deskwire run examples/flows/notepad.yaml --param text=hello',
        'deskwire run tests/ --host tag:win11 --junit results.xml --html report.html',
        'deskwire run smoke --host tag:win10,tag:win11 --all-hosts',
        'deskwire run invoice.yaml --each invoices.csv',
        'deskwire run invoice.yaml --each invoices.csv --resume --redo 17',
      )}`,
    )
    .action(async (flows: string[], flags: CommonFlags & RunFlags & ToolFlags) => {
      const { runAtShell } = await import('../run.ts');
      await runAtShell(loadSettings(flags, process.env), flows, flags);
    });
}
