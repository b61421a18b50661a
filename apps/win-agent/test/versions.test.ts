import { expect, test } from 'vitest';
import { isNewer } from '../src/service/control.ts';

test('only a later version is newer', () => {
  const ordered = ['0.9.0', '0.10.0-beta.2', '0.10.0-beta.10', '0.10.0-rc.1', '0.10.0', '0.10.1', '1.0.0'];
  for (const [a, first] of ordered.entries())
    for (const [b, second] of ordered.entries()) expect(isNewer(first, second), `${first} and ${second}`).toBe(a > b);
  expect(isNewer('1.0.0+later', '1.0.0')).toBe(false);
  expect(isNewer('next', '1.0.0')).toBe(false);
});
