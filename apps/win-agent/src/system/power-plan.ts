import { execFile } from 'node:child_process';
import { systemPath } from '@deskwire/runtime/windows-tools';

const ANSWER_MS = 10_000;

export const POWER_SETTINGS = {
  sleep: { group: 'SUB_SLEEP', guid: '29f6c1db-86da-48c5-9fdb-f2b67b1f44da' },
  hibernate: { group: 'SUB_SLEEP', guid: '9d7815a6-7ee4-497e-8888-515a05f02364' },
  display: { group: 'SUB_VIDEO', guid: '3c0bc021-c8a8-4e07-a973-6b14cbcb2b7e' },
};

/** Parses powercfg's output, whose labels are localised. Its last two numbers are the values on mains and on battery. */
export function mainsValue(printed: string): number | undefined {
  const value = printed.match(/\b0x[\da-f]{8}\b/gi)?.at(-2);
  return value === undefined ? undefined : Number(value);
}

/** A timeout of the active power plan, in seconds. */
export function planTimeout(name: keyof typeof POWER_SETTINGS, signal: AbortSignal): Promise<number | undefined> {
  const { group, guid } = POWER_SETTINGS[name];
  const options = { signal, timeout: ANSWER_MS, windowsHide: true, encoding: 'latin1' } as const;
  return new Promise((resolve) => {
    execFile(systemPath('powercfg.exe'), ['/query', 'SCHEME_CURRENT', group, guid], options, (error, printed) =>
      resolve(error ? undefined : mainsValue(printed)),
    );
  });
}
