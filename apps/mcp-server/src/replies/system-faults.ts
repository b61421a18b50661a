import type { Facts, NameProblem, Protection } from '@deskwire/protocol';
import { bare, quote } from './text.ts';
import type { Wording } from './ui-faults.ts';

export function pathName(path: string): string {
  return quote(path, 400);
}

export function byteCount(bytes: number): string {
  const step = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const unit = ['KB', 'MB', 'GB', 'TB'][step - 1];
  return unit === undefined ? `${bytes} byte${bytes === 1 ? '' : 's'}` : `${(bytes / 1024 ** step).toFixed(1)} ${unit}`;
}

const NAMES: Record<NameProblem, string> = {
  climbs: 'it leads out of its folder',
  character: 'Windows allows none of < > : " \\ | ? * or control characters in a name, and a path takes no wildcards',
  device: 'Windows keeps it for a device',
  ending: 'Windows cannot hold a name that ends in a dot or a space',
  length: 'Windows allows at most 255 characters in a name',
  case: 'Windows cannot tell it from',
  staging: 'Deskwire keeps it for unfinished transfers',
  orphan: 'its folder is not part of the transfer',
};

export const PROTECTIONS: Record<Protection, string> = {
  critical: 'Windows cannot run without it',
  agent: 'it is the agent, a part of it or a process that started it',
  server: 'it is a connected Deskwire server or a process that started one',
  wsl: 'a client is connected from WSL',
};

const KINDS: Record<Facts<'wrongKind'>['found'], string> = {
  file: 'is a file, where a folder is needed',
  folder: 'is a folder, where a file is needed',
  link: 'is a link, which is neither followed nor replaced here',
  special: 'is neither a file nor a folder',
};

export const SYSTEM_WORDING = {
  fileMissing: ({ path }) => `${pathName(path)} does not exist. Check the path, or list its folder.`,
  fileExists: ({ path }) => `${pathName(path)} exists, and was left as it is. Pass overwrite=true to replace it.`,
  fileDenied: ({ path }) =>
    `access to ${pathName(path)} was denied. It may be read-only, open in another program, or need administrator rights: clear that and try again.`,
  fileBusy: ({ path }) => `${pathName(path)} is in use by another program. Close it there and try again.`,
  diskFull: ({ path }) => `the disk of ${pathName(path)} is full. Nothing was replaced. Free some space and try again.`,
  fileFailed: ({ path, code }) =>
    `${pathName(path)} could not be used (error ${bare(code)}). Check the path and that its drive is connected.`,
  wrongKind: ({ path, found }) => `${pathName(path)} ${KINDS[found]}. Name another path.`,
  folderNotEmpty: ({ path }) =>
    `${pathName(path)} is not empty, so nothing was deleted. Pass recursive=true to delete it with all that it holds.`,
  ontoItself: ({ path, destination }) =>
    `${pathName(path)} and ${pathName(destination)} are the same, or one lies in the other. Nothing was changed. Choose another destination.`,
  vitalFolder: ({ path }) =>
    `${pathName(path)} is or holds a drive, the user's profile, the Desktop or a folder of Windows, and is never deleted or moved. Name what is inside it.`,
  ownFiles: ({ path }) =>
    `${pathName(path)} is among Deskwire's own config and keys, or is a profile or plugin in use, which Transfer never touches. Name another path.`,
  badName: ({ name, problem, other }) =>
    `the name ${pathName(name)} is refused: ${NAMES[problem]}${other === undefined ? '' : ` ${pathName(other)}`}. Nothing was changed. Correct the name and try again.`,
  binaryFile: ({ path, size }) =>
    `${pathName(path)} is a binary file of ${byteCount(size)}, not text. Use Transfer to fetch it, or pass encoding if it is text after all.`,
  unknownEncoding: ({ encoding }) =>
    `there is no encoding ${quote(encoding)}. Pass one such as utf-8, utf-8-sig, utf-16, cp1252, shift_jis or ansi.`,
  unencodable: ({ path, encoding, character }) =>
    `${bare(encoding)} cannot hold ${quote(character)}, so ${pathName(path)} was left as it is. Leave that character out, or write the whole file with encoding=utf-8.`,
  sourceRemains: ({ path, destination }) =>
    `everything is now at ${pathName(destination)}, but ${pathName(path)} could not be removed. Close what is using it, then delete it.`,

  sourceChanged: ({ path }) =>
    `${pathName(path)} was changed while it was being sent. The destination is as it was. Try again when nothing is writing it.`,
  checksumMismatch: ({ path }) =>
    `what arrived for ${pathName(path)} does not match the source's checksum, and was discarded. The destination is as it was. Try again.`,
  transferGone: () =>
    'the agent restarted, or another transfer took over the same destination. The destination is whole. Repeat the call to go on.',

  keyMissing: ({ key }, host) => `${host} has no registry key ${pathName(key)}. Use mode=list on its parent.`,
  valueMissing: ({ key, name }) =>
    `${pathName(key)} has no ${name === '' ? 'default value' : `value ${quote(name)}`}. Use mode=list to see its values.`,
  keyDenied: ({ key }) =>
    `access to ${pathName(key)} or a key under it was denied. Run the agent as administrator, or use a key under HKCU.`,
  vitalKey: ({ key }) =>
    `${pathName(key)} is a hive or a key directly under one, and is never deleted. Name a deeper key, or a value.`,
  registryFailed: ({ key, error }) => `Windows refused that for ${pathName(key)} with error ${error}. Check the path.`,

  processMissing: ({ query, near }, host) =>
    `no process on ${host} matches ${quote(query)}. ${near.length > 0 ? `Did you mean ${near.map((name) => quote(name)).join(', ')}?` : 'Use mode=list to find its whole name or pid.'}`,
  processProtected: ({ name, pid, why }) =>
    `${bare(name)} (pid ${pid}) was not ended: ${PROTECTIONS[why]}. If it must end, ask the user to do that.`,
  processDenied: ({ name, pid }) =>
    `${bare(name)} (pid ${pid}) belongs to another user or runs with higher rights. Run the agent as administrator to end it.`,

  noPowerShell: (_, host) => `${host} has neither pwsh.exe nor Windows PowerShell. Install PowerShell 7 there.`,
  shellDidNotStart: ({ path, output }) =>
    `${pathName(path)} did not get ready for a command${output.trim() ? ` and printed ${quote(output, 500)}` : ''}, so nothing ran. Check that it starts by hand, and that no policy limits it to Constrained Language mode.`,
  clipboardHeld: ({ process }) =>
    `${process ? bare(process) : 'another program'} keeps the clipboard open, so it was neither read nor changed. Try again in a moment.`,
  notificationNotShown: ({ setting }, host) =>
    setting === undefined
      ? `${host} has no notification area, so nothing was shown. Tell the user another way.`
      : `notifications are switched off on ${host} (${bare(setting)}), so nothing was shown. They are under Settings > System > Notifications.`,
} satisfies Partial<Wording>;
