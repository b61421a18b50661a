import { examples } from '@deskwire/runtime/command';
import { type Command, InvalidArgumentError } from 'commander';
import { loadSettings } from '../../config/settings.ts';
import type { AuditFlags } from '../audit.ts';
import { type CommonFlags, configured } from './common.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, 1 or more.');
}

function parseKey(text: string): string {
  if (text.length > 0 && text.length <= 64) return text;
  throw new InvalidArgumentError('Give the name of a key, as "deskwire-agent keys list" prints it.');
}

export function parseSince(text: string, now = Date.now()): number {
  const [, amount, unit = ''] = /^(\d{1,9}) ?([smhd])$/.exec(text.trim()) ?? [];
  if (amount) return now - Number(amount) * (UNIT_MS[unit] ?? 0);
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\S+))?$/.exec(text.trim()) ?? [];
  const since = Date.parse(`${day}T${time}`);
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(since) && new Date(`${day}T00:00Z`).toISOString().startsWith(`${day}`)) return since;
  throw new InvalidArgumentError('Give an age, such as 90s, 15m, 2h or 7d, or a time, such as "2026-03-01 14:30".');
}

export function addAuditCommand(program: Command): void {
  configured(program, 'audit [host]', "print a host's audit log, oldest first: who did what, and how it ended")
    .option('-n, --last <count>', 'only the newest entries (default: 50, or all with --since)', parseCount)
    .option('--since <when>', 'an age such as 2h, or a date and time (local, unless it names a zone)', (text) =>
      parseSince(text),
    )
    .option('--key <name>', 'only the calls made with this key', parseKey)
    .option('--json', 'one JSON object a line, as stored')
    .addHelpText(
      'after',
      examples(
        'deskwire audit vm',
        'deskwire audit vm --since 2h --key ci',
        'deskwire audit vm --since 2026-03-01 --json > audit.jsonl',
      ),
    )
    .action(async (host: string | undefined, flags: CommonFlags & AuditFlags) => {
      const { audit } = await import('../audit.ts');
      await audit(loadSettings(flags, process.env), host, flags);
    });
}
