// cmd.exe reads batch files in the console's code page, so these are ASCII, and reach every folder through a variable.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder } from '../../hosts/local/agent-files.ts';
import { SetupError } from '@deskwire/runtime/text-file';

const NODE = '"%~dp0node.exe"';
const AGENT = `${NODE} "%~dp0agent\\main.js"`;

export const SANDBOX_SCRIPT = 'sandbox.cmd';

function batch(text: string): Buffer {
  return Buffer.from(`@echo off${text}`.replaceAll('\n', '\r\n'), 'ascii');
}

/** Returns the bundle's scripts by file name. `name` is the folder to install to, which differs for every bundle. */
export function scripts(name: string): [string, Buffer][] {
  const sandbox = `
rem Runs the agent from this folder until sign-out, with no logon task, and prints a pairing code.
set "PATH=%~dp0;%PATH%"
${AGENT} pair
`;
  const install = String.raw`
rem Installs the Deskwire agent for this user, and prints a pairing code. Options go to "deskwire-agent install".
setlocal DisableDelayedExpansion
if exist ${NODE} goto extracted
echo Extract the whole zip first, then run install.cmd in the new folder.
goto failed

:extracted
${NODE} "%~dp0agent\keep-bundle.mjs" ${name}
if not %errorlevel%==0 goto failed
${AGENT} install %*
if not %errorlevel%==0 goto failed
${AGENT} pair
if not %errorlevel%==0 goto failed
pause
exit /b 0

:failed
pause
exit /b 2
`;
  return [
    [SANDBOX_SCRIPT, batch(sandbox)],
    ['install.cmd', batch(install)],
    ['deskwire-agent.cmd', batch(`\n${AGENT} %*\n`)],
    ['agent/keep-bundle.mjs', readFileSync(join(packageFolder(), 'scripts', 'keep-bundle.mjs'))],
  ];
}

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
