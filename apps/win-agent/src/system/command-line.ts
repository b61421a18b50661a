import { Fault } from '@deskwire/protocol/model';

const LONGEST_COMMAND_LINE = 32_766;

/** Quotes so that CommandLineToArgvW and the C runtime give the argument back unchanged. */
export function quoteArgument(argument: string): string {
  if (argument !== '' && !/[\s"]/.test(argument)) return argument;
  // Backslashes are doubled where a quote follows them, which the closing one does too.
  const escaped = argument.replace(/(\\*)("|$|[^\\])/g, (whole, slashes: string, next: string) => {
    if (next === '"') return `${slashes}${slashes}\\"`;
    return next === '' ? slashes + slashes : whole;
  });
  return `"${escaped}"`;
}

/** Windows Installer wants `NAME="a b"`, with a quote inside doubled. */
function quoteForInstaller(argument: string): string {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(argument) ?? [];
  return value === undefined ? quoteArgument(argument) : `${name}="${value.replaceAll('"', '""')}"`;
}

export function isExecutable(path: string): boolean {
  return /\.(exe|com)$/i.test(path);
}

/** Joins the arguments for the program at `path`, quoted so that none of them is interpreted. */
export function joinArguments(path: string, args: readonly string[]): string {
  const installer = /\.msi$/i.test(path);
  // A batch file, or a shortcut to one, has its arguments parsed again by cmd.exe, and no quoting is safe there.
  const unsafe = isExecutable(path) || installer ? /\0/ : /[\0"%!^&|<>\r\n]/;
  const argument = args.find((candidate) => unsafe.test(candidate));
  if (argument?.includes('\0')) throw new Fault('badParams', { detail: 'an argument cannot hold a NUL character' });
  if (argument !== undefined) throw new Fault('unsafeBatchArgument', { path, argument });
  const joined = args.map(installer ? quoteForInstaller : quoteArgument).join(' ');
  if (path.length + joined.length + 3 > LONGEST_COMMAND_LINE) {
    throw new Fault('limit', { what: 'characters in a Windows command line', limit: LONGEST_COMMAND_LINE });
  }
  return joined;
}
