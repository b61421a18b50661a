import { isIP } from 'node:net';
import { type Address, parseAddress } from '@deskwire/protocol/link/address';
import { LIMITS } from '@deskwire/protocol/link/limits';
import { type Command, InvalidArgumentError, Option } from 'commander';

const UNITS: Record<string, [seconds: number, name: string]> = {
  s: [1, 'second'],
  m: [60, 'minute'],
  h: [3600, 'hour'],
};
const LONGEST_SECONDS = 24 * 3600;

export function parseHost(text: string): string {
  const host = text.trim().replace(/^localhost$/i, '127.0.0.1');
  if (isIP(host) !== 0) return host;
  throw new InvalidArgumentError('Give an IP address of this machine, or 0.0.0.0 for all.');
}

export function addAddress(text: string, earlier: Address[] = []): Address[] {
  const address = parseAddress(text);
  if (!address || address.host.length > 253)
    throw new InvalidArgumentError('Write it as name-or-IP:port, such as 192.168.1.20:8765.');
  if (earlier.length >= LIMITS.addresses) throw new InvalidArgumentError(`Give at most ${LIMITS.addresses}.`);
  return [...earlier, address];
}

export function parseTime(text: string): { seconds: number; text: string } {
  const [, digits, letter = ''] = /^(\d+)([smh])$/.exec(text.trim().toLowerCase()) ?? [];
  const [size, unit] = UNITS[letter] ?? [0, ''];
  const count = Number(digits);
  if (count >= 1 && count * size <= LONGEST_SECONDS)
    return { seconds: count * size, text: `${count} ${unit}${count === 1 ? '' : 's'}` };
  throw new InvalidArgumentError('Give a time from 1s to 24h, such as 90s, 15m or 2h.');
}

/** The flags that limit a key. Every command loads this file, so `changesFrom` checks their values later. */
export interface PolicyFlags {
  viewOnly?: boolean;
  tools?: string[];
  folder?: string[];
  hide?: string[];
  allTools?: boolean;
  allFolders?: boolean;
  hideNothing?: boolean;
}

const each = (text: string, earlier: string[] = []): string[] => [...earlier, text];
/** PowerShell hands an unquoted `a,b` to a script as `a b`. */
const names = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(/[\s,]+/).filter(Boolean)];

export function withLimits(command: Command): Command {
  return command
    .addOption(new Option('--view-only', 'it may look at the desktop, and change nothing').conflicts('tools'))
    .option('--tools <names>', 'the only tools that it may use, with commas between them', names)
    .option('--folder <path>', 'a folder that FileSystem and Transfer are kept to; may be repeated', each)
    .option('--hide <program>', 'a program whose windows it may not read or operate; may be repeated', each);
}

export function withLimitRemovals(command: Command): Command {
  return command
    .addOption(new Option('--all-tools', 'lift --view-only and --tools').conflicts(['viewOnly', 'tools']))
    .addOption(new Option('--all-folders', 'lift --folder').conflicts('folder'))
    .addOption(new Option('--hide-nothing', 'lift --hide').conflicts('hide'));
}
