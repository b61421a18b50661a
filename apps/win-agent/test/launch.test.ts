import { expect, test } from 'vitest';
import { joinArguments } from '../src/system/command-line.ts';
import { locate } from '../src/desktop/launch/locate.ts';
import type { Programs } from '../src/model/programs.ts';

const FILES = [
  'C:\\Tools\\build.cmd',
  'C:\\Users\\Zoë\\a b.exe',
  'D:\\x\\setup.msi',
  'C:\\Apps\\chrome.exe',
  '\\\\wsl.localhost\\Ubuntu\\home\\a.exe',
];
const VARIABLES: Record<string, string> = { USERPROFILE: 'C:\\Users\\Zoë', PATH: '.;"C:\\Tools";' };
const programs = {
  variable: (name: string) => VARIABLES[name.toUpperCase()],
  files: {
    kindOf: (path: string) => (FILES.includes(path) ? 'file' : undefined),
    registeredPath: (name: string) => (name === 'chrome.exe' ? '"C:\\Apps\\chrome.exe"' : undefined),
  },
} as Programs;

test.for([
  ['build', FILES[0]],
  ['~/a b', FILES[1]],
  ['"%UserProfile%\\a b.exe"', FILES[1]],
  ['/mnt/d/x/setup.msi', FILES[2]],
  ['chrome', FILES[3]],
  ['//wsl.localhost/Ubuntu/home/a.exe', FILES[4]],
  ['a b', undefined],
])('%s is found, with no PATHEXT set', ([given, found]) => {
  expect(locate(programs, given!)).toBe(found);
});

test('installer properties are quoted as Windows Installer wants', () => {
  expect(joinArguments('a.msi', ['/qn', 'DIR=C:\\a "b"'])).toBe('/qn DIR="C:\\a ""b"""');
});

test('a command line past the limit is refused', () => {
  expect(() => joinArguments('a.exe', ['x'.repeat(40_000)])).toThrow('LimitExceeded');
});
