import { expect, test } from 'vitest';
import { decodeText, detectEncoding, findBom } from '../src/encoding.ts';

test('ANSI text keeps the characters that Latin-1 lacks', () => {
  expect(decodeText(Buffer.from([0x93, 0x35, 0x80, 0x94, 0x96, 0xe9]))).toBe('“5€”–é');
});

test.for<[string, Buffer]>([
  ['utf-8', Buffer.from('é\r\n')],
  ['utf-8', Buffer.from('\ufeffé\r\n')],
  ['utf-16le', Buffer.from('\ufeffé\r\n', 'utf16le')],
  ['utf-16be', Buffer.from('\ufeffé\r\n', 'utf16le').swap16()],
  ['legacy', Buffer.from('é\r', 'latin1')],
])('text in %s is recognised and read: %#', ([name, bytes]) => {
  expect([detectEncoding(bytes, 'legacy'), decodeText(bytes)]).toEqual([name, 'é\n']);
});

test('UTF-16 with no byte-order mark is recognised, and the start of a font is not', () => {
  const wide = Buffer.from('a测', 'utf16le');
  expect(detectEncoding(wide, 'legacy')).toBe('utf-16le');
  expect(detectEncoding(wide.swap16(), 'legacy')).toBe('utf-16be');
  expect(detectEncoding(Buffer.from('00010000', 'hex'), 'legacy')).toBe('utf-8');
  expect(decodeText(Buffer.alloc(0))).toBe('');
});

test('half a character at the end is UTF-8 only where the bytes were cut', () => {
  const bytes = Buffer.from('a测').subarray(0, -1);
  expect([detectEncoding(bytes, 'legacy', true), detectEncoding(bytes, 'legacy')]).toEqual(['utf-8', 'legacy']);
});

test("UTF-32's byte-order mark is not taken for UTF-16's", () => {
  expect(findBom(Buffer.from('fffe000061000000', 'hex'))).toEqual({ name: 'utf-32le', length: 4 });
  expect(findBom(Buffer.from('fffe6100', 'hex'))).toEqual({ name: 'utf-16le', length: 2 });
});
