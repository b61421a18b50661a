// Tasks of Windows' Task Scheduler that keep a program running in one user's own session.
import { existsSync, unlinkSync } from 'node:fs';
import { win32 } from 'node:path';
import { renameWithRetry, replaceFile } from './private-file.ts';
import { readTextFile, SetupError } from './text-file.ts';
import { runTool, systemPath } from './windows-tools.ts';

export interface LogonTask {
  name: string;
  description: string;
  /** The user's SID. */
  user: string;
  elevated: boolean;
  command: readonly string[];
}

/** Tasks share one namespace, so each user's carries their SID. */
export function taskName(what: 'agent' | 'server', user: string): string {
  return `Deskwire ${what} ${user}`;
}

function escapeXml(text: string): string {
  return text.replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** Quotes an argument for a task. Windows paths and addresses hold no quotes, so only a final backslash needs care. */
function quoteArgument(argument: string): string {
  // Task Scheduler expands %NAME% and $(Arg0), and has no escape for either.
  if (/["\p{Cc}]|%.*%|\$\(Arg/iu.test(argument)) {
    throw new SetupError(
      `a logon task cannot carry ${JSON.stringify(argument)}. Use a path without quotes, control characters, %NAME% or $(Arg.`,
    );
  }
  return /^[\w.:-]+$/.test(argument) ? argument : `"${argument.replace(/\\+$/, '$&$&')}"`;
}

/**
 * Each setting here overrides a default that would end the program or slow it: 72 hours at most, never on battery, and
 * priority 7, which is below normal. The time trigger revives it, and does nothing while it runs.
 */
export function taskXml({ description, user, elevated, command }: LogonTask): string {
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.3" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>${escapeXml(description)}</Description>
  </RegistrationInfo>
  <Triggers>
    <LogonTrigger>
      <UserId>${escapeXml(user)}</UserId>
    </LogonTrigger>
    <TimeTrigger>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
      <Repetition>
        <Interval>PT1M</Interval>
      </Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="User">
      <UserId>${escapeXml(user)}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>${elevated ? 'HighestAvailable' : 'LeastPrivilege'}</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>${escapeXml(systemPath('conhost.exe'))}</Command>
      <Arguments>${escapeXml(['--headless', ...command].map(quoteArgument).join(' '))}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

function change(name: string, verb: string, args: readonly string[]): void {
  const { ok, output } = runTool('schtasks', [`/${verb}`, '/tn', name, ...args, '/f']);
  if (ok) return;
  throw new SetupError(
    `Task Scheduler would not ${verb} the task "${name}" (${output}). If access is denied, run this in a terminal opened as administrator.`,
  );
}

export function taskFile(name: string, folder: string): string {
  return win32.join(folder, `${name}.xml`);
}

/** Creates or replaces the task. Its definition stays in `folder` for as long as it is registered. */
export function registerTask(task: LogonTask, folder: string): void {
  const file = taskFile(task.name, folder);
  const draft = `${file}.new`;
  replaceFile(draft, Buffer.from(`\ufeff${taskXml(task)}`, 'utf16le'), 0o644);
  try {
    change(task.name, 'create', ['/xml', draft]);
  } catch (error) {
    unlinkSync(draft);
    throw error;
  }
  renameWithRetry(draft, file);
}

export function taskExists(name: string): boolean {
  try {
    return readTextFile(systemPath('Tasks', name)) !== undefined;
  } catch {
    return runTool('schtasks', ['/query', '/tn', name]).ok;
  }
}

/** Returns false when there was no such task. */
export function removeTask(name: string, folder: string): boolean {
  const existed = taskExists(name);
  if (existed) change(name, 'delete', []);
  if (existsSync(taskFile(name, folder))) unlinkSync(taskFile(name, folder));
  return existed;
}

/** Whether Task Scheduler said that it is starting the task. */
export function runTask(name: string): boolean {
  const { ok, output } = runTool('schtasks', ['/run', '/tn', name]);
  return ok && output !== '';
}

/** Ends the task's console, but not the program in it. A task that is not running is left as it is. */
export function endTask(name: string): void {
  runTool('schtasks', ['/end', '/tn', name]);
}
