import { KEY_NAMES } from '@deskwire/protocol/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { InputDevice } from '../src/model/desktop.ts';
import { toAbsolute } from '../src/native/absolute.ts';
import { BATCH_CHARACTERS, batchesOf, countCharacters } from '../src/desktop/input/keyboard.ts';
import { compare } from '../src/desktop/input/read-back.ts';
import { chordEvents, namedKeys } from '../src/native/virtual-keys.ts';

const SEEDED = { seed: 20_261_225, numRuns: 500 };

test('an absolute coordinate comes back as its pixel, whether truncated or rounded', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: -20_000, max: 0 }),
      fc.integer({ min: 640, max: 30_000 }),
      fc.nat(),
      (left, width, offset) => {
        const x = left + (offset % width);
        const back = (toAbsolute({ x, y: 0 }, { left, top: 0, right: left + width, bottom: 1000 }).x * width) / 65_536;
        expect([left + Math.floor(back), left + Math.round(back)]).toEqual([x, x]);
      },
    ),
    SEEDED,
  );
});

test('batches add up to the text, split no pair, and end at each Enter and Tab', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('a', 'b', '测', '🧪', '🌍', '\n', '\t', ' '), size: 'large' }),
      (text) => {
        const batches = batchesOf(text);
        expect(batches.join('')).toBe(text);
        expect(
          batches.filter(
            (batch) => !batch.isWellFormed() || countCharacters(batch) > BATCH_CHARACTERS || /[\n\t][^]/.test(batch),
          ),
        ).toEqual([]);
      },
    ),
    { ...SEEDED, numRuns: 100 },
  );
});

test('every key name has a key', () => {
  expect(KEY_NAMES.filter((name) => !namedKeys.has(name))).toEqual([]);
});

test('letters keep their virtual key under any layout, and punctuation follows the layout', () => {
  const german = {
    keyFor: (character: string) => ({ '/': { vk: 0x37, shift: true }, z: { vk: 0x59, shift: false } })[character],
  } as unknown as InputDevice;
  const pressed = (...chord: string[]) =>
    chordEvents(chord, german, 0).flatMap((event) => (event.kind === 'key' && event.down ? event.key.vk : []));
  expect(pressed('ctrl', 'z')).toEqual([0xa2, 0x5a]);
  expect(pressed('ctrl', '/')).toEqual([0xa2, 0xa0, 0x37]);
  expect(pressed('ctrl', '[')).toEqual([0xa2, 0xdb]);
});

test('a mismatch shows the text around the first difference, and a closing paragraph mark is none', () => {
  const text = `${'a'.repeat(500)}needle${'b'.repeat(500)}`;
  expect(compare(text, { before: text.replace('needle', 'nedle'), selected: '', after: '' })).toMatchObject({
    index: 502,
    expected: { excerpt: expect.stringContaining('needle'), length: 1006 },
    found: { excerpt: expect.stringContaining('nedle'), length: 1005 },
  });
  expect(compare('note', { before: 'note', selected: 'pad.exe', after: '' }).outcome).toBe('mismatch');
  expect(compare('note', { before: 'note\r', after: '', paragraphs: true }).outcome).toBe('match');
  expect(compare('note', { before: 'note\r', after: '' }).outcome).toBe('mismatch');
  expect(compare('note', { before: 'notee', selected: '', after: '' }).outcome).toBe('mismatch');
});
