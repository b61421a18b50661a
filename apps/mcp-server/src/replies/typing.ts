import { LIMITS, type ReadBack, type Result } from '@deskwire/protocol';
import { place } from './describe.ts';
import { count, quote } from './text.ts';
import { type Statement, unchecked, unverified, verified } from './verdict.ts';

const ECHO = 60;

type Typed = Pick<Result<'keys.type'>, 'window' | 'control' | 'readBack'> & { verb: string };

const UNREAD = {
  password: 'A password is never read back.',
  noText: 'Its text cannot be read back; take a Screenshot to check.',
  leftField: 'A Tab or Enter in the text left the field, so it was not read back.',
  gone: 'The field closed before it could be read back.',
};

function mismatch({ index, from, expected, found }: Extract<ReadBack, { outcome: 'mismatch' }>): string {
  const excerpt = (side: typeof expected): string =>
    `${from > 0 ? '…' : ''}${quote(side.excerpt)}${side.length > from + ECHO ? '…' : ''} (${count(side.length, 'character')})`;
  return `Expected ${excerpt(expected)}, found ${excerpt(found)}; they differ from character ${index + 1}.`;
}

export function typeVerdict(text: string, clear: boolean, result: Typed): Statement {
  const { readBack, control, verb } = result;
  const where = place(result.window, control);
  // A field that cannot be read may be a password box, so only text that was read back is repeated.
  const what =
    readBack.outcome === 'match'
      ? quote(text, ECHO)
      : count(Array.from(text.replaceAll('\r\n', '\n')).length, 'character');
  const done =
    text === '' && clear ? `cleared ${where}` : `${verb} ${control?.password ? 'the text' : what} into ${where}`;
  if (readBack.outcome === 'match') return verified(`${done}, which now holds ${count(readBack.length, 'character')}.`);
  return readBack.outcome === 'mismatch'
    ? unverified(`${done}. ${mismatch(readBack)}`)
    : unchecked(`${done}. ${UNREAD[readBack.why]}`);
}

/** The deadline for sending this text as keys. */
export function typingMs(keys: string): number {
  return Math.min(LIMITS.callMs, 30_000 + 20 * keys.length + 100 * keys.split(/[\n\t]/).length);
}
