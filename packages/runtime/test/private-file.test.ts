import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { replaceFile } from '../src/private-file.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, renameSync: vi.fn<typeof fs.renameSync>(fs.renameSync) };
});

const folder = mkdtempSync(join(tmpdir(), 'deskwire-private-'));
afterAll(() => rmSync(folder, { recursive: true }));

function refuseOnce(code: string) {
  vi.mocked(renameSync).mockImplementationOnce(() => {
    throw Object.assign(new Error(code), { code });
  });
}

test('a file that Windows holds for a moment is replaced after it, and any other failure leaves it whole', () => {
  const file = join(folder, 'keys.toml');
  writeFileSync(file, 'old');
  refuseOnce('EIO');
  expect(() => replaceFile(file, 'new', 0o600)).toThrow('cannot be written (EIO)');
  expect(readFileSync(file, 'utf8')).toBe('old');
  for (const code of ['EPERM', 'EBUSY']) refuseOnce(code);
  replaceFile(file, 'new', 0o600);
  expect(readFileSync(file, 'utf8')).toBe('new');
  expect(readdirSync(folder)).toEqual(['keys.toml']);
});
