import { expect, test } from 'vitest';
import { Lender } from '../src/system/clipboard.ts';
import { type ClipboardOwner } from '../src/model/clipboard.ts';
import { systemClock } from '../src/model/clock.ts';

test('a paste is called off when something else is copied just before it', async () => {
  let ours = false;
  const nothing = { [Symbol.dispose]: () => undefined };
  const owner: ClipboardOwner = {
    ...nothing,
    open: () => nothing,
    holder: () => undefined,
    isOwner: () => ours,
    save: () => [],
    offer: () => void (ours = true),
    restore: () => true,
  };
  const lender = new Lender(() => owner, systemClock);
  await lender.lend('text', new AbortController().signal);
  await lender.expectRead();
  ours = false;
  await expect(lender.expectRead()).rejects.toMatchObject({ code: 'ClipboardBusy' });
  expect(await lender.end(false)).toBe('superseded');
});
