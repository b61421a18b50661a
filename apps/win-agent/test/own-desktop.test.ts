// Wine has one user, so who owns the shell is given here.
import { SetupError } from '@deskwire/runtime/text-file';
import { expect, test } from 'vitest';
import { requireOwnDesktop, type Installation } from '../src/service/installation.ts';

const [ME, OTHER] = ['S-1-5-21-1-1001', 'S-1-5-21-1-500'];

function check(shell: number | undefined, owner: string | undefined) {
  const native = { shellProcess: () => shell, userOf: (pid: number) => (pid === shell ? owner : ME) };
  return () => requireOwnDesktop({ native, user: { sid: ME } } as Installation);
}

test("a terminal that runs as another user than the desktop's is refused", () => {
  expect(check(8, OTHER)).toThrow(SetupError);
  expect(check(8, OTHER)).toThrow(/another user than the one signed in.*ordinary terminal/);
});

test.for([
  ['the same user', 8, ME],
  ['a session with no shell', undefined, OTHER],
  ['a shell whose user cannot be read', 8, undefined],
] as const)('%s may install and pair', ([, shell, owner]) => {
  expect(check(shell, owner)).not.toThrow();
});
