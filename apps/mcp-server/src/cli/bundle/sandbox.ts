import { SetupError } from '@deskwire/runtime/text-file';
import { SANDBOX_SCRIPT } from './scripts.ts';

const SANDBOX_FOLDER = 'C:\\Deskwire';

/** Windows Sandbox maps only an absolute path, and expands %NAME% in it. */
export function isHostFolder(path: string): boolean {
  return /^[a-z]:[\\/][^\p{Cc}"*:<>?|%]*$/iu.test(path);
}

export function checkHostFolder(path: string): string {
  if (isHostFolder(path)) return path;
  throw new SetupError(
    "--host-folder must be a full Windows path with a drive letter and no %, such as 'C:\\deskwire-bundle'.",
  );
}

/** Returns a .wsb file that shares `folder` read-only. A logon command has no window, so `start` opens one. */
export function sandboxConfig(folder: string): string {
  return `<Configuration>
  <Networking>Enable</Networking>
  <ClipboardRedirection>Enable</ClipboardRedirection>
  <MappedFolders>
    <MappedFolder>
      <HostFolder>${folder.replace(/[^ -~]|[&<>']/gu, (character) => `&#${character.codePointAt(0)};`)}</HostFolder>
      <SandboxFolder>${SANDBOX_FOLDER}</SandboxFolder>
      <ReadOnly>true</ReadOnly>
    </MappedFolder>
  </MappedFolders>
  <LogonCommand>
    <Command>cmd.exe /c start cmd.exe /k ${SANDBOX_FOLDER}\\${SANDBOX_SCRIPT}</Command>
  </LogonCommand>
</Configuration>
`.replaceAll('\n', '\r\n');
}
