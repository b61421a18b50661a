import { Fault, type Result, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import type { Clock } from '../model/clock.ts';
import { openPatiently } from './clipboard-loan.ts';
import { type TextClipboard } from '../model/clipboard.ts';

async function open(clipboard: TextClipboard, clock: Clock, signal: AbortSignal): Promise<Disposable> {
  const opened = await openPatiently(clipboard, clock, signal);
  if (!opened) throw new Fault('clipboardHeld', { process: clipboard.holder() });
  return opened;
}

export async function getText(
  create: () => TextClipboard,
  clock: Clock,
  signal: AbortSignal,
): Promise<Result<'clipboard.get'>> {
  using clipboard = create();
  using _open = await open(clipboard, clock, signal);
  return clipboard.content(SYSTEM_LIMITS.pageCharacters);
}

export async function setText(
  create: () => TextClipboard,
  clock: Clock,
  text: string,
  signal: AbortSignal,
): Promise<Result<'clipboard.set'>> {
  if (text.includes('\0'))
    throw new Fault('badParams', { detail: 'text on the clipboard cannot hold a NUL character' });
  using clipboard = create();
  using _open = await open(clipboard, clock, signal);
  clipboard.setText(text);
  return { matches: (clipboard.content(text.length + 1).text ?? '') === text };
}
