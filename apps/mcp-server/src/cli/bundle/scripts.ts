// cmd.exe reads batch files in the console's code page, so these are ASCII, and reach every folder through a variable.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder } from '../../hosts/local/agent-files.ts';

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
