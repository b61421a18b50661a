import { expect, test } from 'vitest';
import { decodeText } from '../src/text-file.ts';

test('ANSI text keeps the characters that Latin-1 lacks', () => {
  expect(decodeText(Buffer.from([0x93, 0x35, 0x80, 0x94, 0x96, 0xe9]))).toBe('“5€”–é');
});
