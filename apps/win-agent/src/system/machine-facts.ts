import { execFile } from 'node:child_process';
import { release } from 'node:os';
import type { RegistryKey, Result } from '@deskwire/protocol/model';
import { systemPath } from '@deskwire/runtime/windows-tools';
import type { Native } from '../native/load.ts';

type Facts = Result<'doctor.facts'>;

const REG_DWORD = 4;

function keyAt(hive: RegistryKey['hive'], path: string): RegistryKey {
  return { hive, parts: path.split('/') };
}

const WINLOGON = keyAt('HKLM', 'SOFTWARE/Microsoft/Windows NT/CurrentVersion/Winlogon');
const SYSTEM_POLICY = keyAt('HKLM', 'SOFTWARE/Microsoft/Windows/CurrentVersion/Policies/System');
const DEVICE_LOCK = keyAt('HKLM', 'SOFTWARE/Microsoft/PolicyManager/current/device/DeviceLock');
const DESKTOP_POLICY = keyAt('HKCU', 'Software/Policies/Microsoft/Windows/Control Panel/Desktop');
const DESKTOP = keyAt('HKCU', 'Control Panel/Desktop');

/** Reads a value from the first key that has it. Windows accepts most of these settings as a string or as a number. */
function setting(native: Native, name: string, ...keys: RegistryKey[]): string | undefined {
  for (const key of keys.filter((candidate) => native.hasRegistryValue(candidate, name))) {
    const { type, data } = native.getRegistryValue({ key, name }).value;
    const bytes = Buffer.from(data);
    if (type === REG_DWORD && bytes.length === 4) return String(bytes.readUInt32LE());
    return bytes.toString('utf16le').replaceAll('\0', '').trim();
  }
  return undefined;
}

function whole(text: string | undefined): number | undefined {
  return /^\d{1,10}$/.test(text ?? '') ? Number(text) : undefined;
}

function autologon(native: Native): Facts['autologon'] {
  return {
    enabled: setting(native, 'AutoAdminLogon', WINLOGON) === '1',
    plainPassword: native.hasRegistryValue(WINLOGON, 'DefaultPassword'),
    banner: [SYSTEM_POLICY, WINLOGON].some((key) => setting(native, 'LegalNoticeText', key)),
    remaining: whole(setting(native, 'AutoLogonCount', WINLOGON)),
  };
}

function lock(native: Native): Facts['lock'] {
  const saver = (name: string): number => whole(setting(native, name, DESKTOP_POLICY, DESKTOP)) ?? 0;
  const limits = [
    whole(setting(native, 'InactivityTimeoutSecs', SYSTEM_POLICY)) ?? 0,
    60 * (whole(setting(native, 'MaxInactivityTimeDeviceLock', DEVICE_LOCK)) ?? 0),
  ].filter(Boolean);
  return {
    screenSaver: saver('ScreenSaveActive') && saver('ScreenSaverIsSecure') ? saver('ScreenSaveTimeOut') : 0,
    policy: limits.length > 0 ? Math.min(...limits) : 0,
  };
}

export async function machineFacts(native: Native, signal: AbortSignal): Promise<Facts> {
  const timeout = async (name: keyof typeof POWER_SETTINGS): Promise<number | undefined> => {
    const policy = keyAt('HKLM', `SOFTWARE/Policies/Microsoft/Power/PowerSettings/${POWER_SETTINGS[name].guid}`);
    return whole(setting(native, 'ACSettingIndex', policy)) ?? planTimeout(name, signal);
  };
  const [sleep, hibernate, display] = await Promise.all([timeout('sleep'), timeout('hibernate'), timeout('display')]);
  return {
    windows: release(),
    node: process.versions.node,
    arch: process.arch,
    remote: native.sessionFacts().remote,
    integrity: native.integrityOf(process.pid),
    autologon: autologon(native),
    idle: { sleep, hibernate, display },
    lock: lock(native),
  };
}

const ANSWER_MS = 10_000;

const POWER_SETTINGS = {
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
function planTimeout(name: keyof typeof POWER_SETTINGS, signal: AbortSignal): Promise<number | undefined> {
  const { group, guid } = POWER_SETTINGS[name];
  const options = { signal, timeout: ANSWER_MS, windowsHide: true, encoding: 'latin1' } as const;
  return new Promise((resolve) => {
    execFile(systemPath('powercfg.exe'), ['/query', 'SCHEME_CURRENT', group, guid], options, (error, printed) =>
      resolve(error ? undefined : mainsValue(printed)),
    );
  });
}
