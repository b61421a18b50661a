// Turns each fact about a host into a diagnosis, with its remedy.
import { type Display, type Result, type SessionState, sizeOf } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import { bare, count, quote } from '../../replies/text.ts';
import { type Diagnosis, fail, ok, skip, warn } from './finding.ts';

type Facts = Result<'doctor.facts'>;

const [MEDIUM_INTEGRITY, HIGH_INTEGRITY] = [0x2000, 0x3000];
const SMALLEST = { width: 1024, height: 720 };
const TO_CONSOLE =
  'run "tscon (Get-Process -Id $PID).SessionId /dest:console" in PowerShell as administrator to leave the session on the console';

export function versions(software: string, facts: Facts | undefined): Diagnosis {
  const version = software.replace(/^deskwire-agent /, '');
  const system = facts ? `, on Node ${bare(facts.node)} ${bare(facts.arch)} and Windows ${bare(facts.windows)}` : '';
  const message = `server ${VERSION}, agent ${bare(version)}${system}.`;
  if (version === VERSION) return ok(message);
  return warn(
    message,
    'They speak the same protocol, but only the newer one has the latest fixes. Upgrade the older one.',
  );
}

export function sessionKind(state: SessionState, facts: Facts | undefined): Diagnosis {
  if (state === 'noDesktop')
    return fail(
      'the agent runs as a service or over SSH, where there is no desktop.',
      'Sign in to Windows and run "deskwire-agent install" there.',
    );
  if (state === 'disconnected')
    return fail('its Remote Desktop session is disconnected.', `Reconnect, and next time ${TO_CONSOLE}.`);
  if (state === 'remoteHidden')
    return fail('its Remote Desktop window is minimised, so Windows draws nothing.', 'Restore that window.');
  if (!facts?.remote) return ok(facts ? 'a signed-in session at the console.' : 'a signed-in session.');
  return warn(
    'a Remote Desktop session, which stops working when its window is minimised or closed.',
    `Keep that window open, or ${TO_CONSOLE}.`,
  );
}

export function lockState(state: SessionState): Diagnosis {
  if (state === 'locked') return fail('the screen is locked.', 'Unlock it.');
  if (state === 'secureDesktop')
    return fail('a UAC prompt, the sign-in screen or another secure desktop is showing.', 'Answer or close it.');
  return state === 'usable' ? ok('the desktop is unlocked.') : skip('the session has no desktop to show.');
}

export function elevation({ integrity }: Facts): Diagnosis {
  if (integrity === undefined) return skip("Windows did not give the agent's rights.");
  if (integrity >= HIGH_INTEGRITY)
    return ok('the agent is elevated, so whoever holds a key is an administrator there.');
  if (integrity < MEDIUM_INTEGRITY)
    return fail(
      'the agent has low integrity, so Windows drops its input to ordinary programs.',
      'Start it outside the sandbox that it is in.',
    );
  return {
    ...ok('the agent is not elevated, so programs run as administrator are out of its reach.'),
    remedy: 'If you need those, run "deskwire-agent install --elevated".',
  };
}

export function displayText({ bounds, dpi }: Display): string {
  const { width, height } = sizeOf(bounds);
  return `${width}x${height} at ${Math.round((100 * dpi) / 96)}%`;
}

export function dpi({ displays }: Result<'displays.list'>): Diagnosis {
  if (displays.length === 0)
    return fail('no display is attached.', 'Attach a monitor, a dummy plug or a virtual display.');
  const message = `${count(displays.length, 'display')}, in physical pixels: ${displays.map(displayText).join(', ')}.`;
  const roomy = displays
    .map(({ bounds }) => sizeOf(bounds))
    .some(({ width, height }) => width * height >= SMALLEST.width * SMALLEST.height);
  return roomy ? ok(message) : warn(message, 'Many windows will not fit: raise the resolution.');
}

export function capture({ blank, area }: Result<'screen.capture'>): Diagnosis {
  const { width, height } = sizeOf(area);
  if (!blank) return ok(`took a picture of ${width}x${height} pixels.`);
  return warn('the picture is all one colour.', 'Unless the desktop is bare, switch the display on or connect to it.');
}

export function uia({ level }: Result<'doctor.uia'>): Diagnosis {
  if (level === 'patterns') return ok('UI Automation answers.');
  if (level === 'trees')
    return warn(
      'UI Automation lists controls but has no patterns, as under Wine.',
      'WPF and web controls take real input only, and their state is not read back.',
    );
  return fail(
    `UI Automation ${level === 'missing' ? 'cannot be started' : 'does not answer'}, so only classic and WinForms controls can be found.`,
    'Sign out and in again; if that does not help, run "sfc /scannow" as administrator.',
  );
}

export const POWERSHELL_PROBE = '"version $($PSVersionTable.PSVersion)"';

export function powerShell({ exitCode, stdout, stderr }: Result<'shell.run'>): Diagnosis {
  const version = /^version (\S+)/m.exec(stdout.head)?.[1];
  if (exitCode === 0 && version) return ok(`PowerShell ${bare(version)} runs scripts.`);
  const how = exitCode === undefined ? 'did not finish a script' : `gave status ${exitCode} and ${quote(stderr.head)}`;
  return fail(`PowerShell ${how}.`, 'Check that it starts by hand, and that no policy or antivirus blocks it.');
}

export function autologon({ autologon: { enabled, plainPassword, banner, remaining } }: Facts): Diagnosis {
  const tool = "Sysinternals' Autologon";
  if (!enabled)
    return warn(
      'off, so after a restart the agent waits until someone signs in.',
      `For an unattended box, run ${tool}.`,
    );
  if (banner)
    return warn(
      'on, but a sign-in notice waits for someone to accept it.',
      'For an unattended box, clear the policy "Interactive logon: Message text for users attempting to log on".',
    );
  if (remaining !== undefined)
    return warn(
      `on for only ${count(remaining, 'more sign-in')}.`,
      'For an unattended box, delete AutoLogonCount from the Winlogon registry key.',
    );
  if (!plainPassword) return ok('on.');
  return {
    ...ok('on, with a DefaultPassword value in the registry, where every user can read it.'),
    remedy: `${tool} stores it as a secret instead.`,
  };
}

function duration(seconds: number): string {
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

export function sleep({ idle }: Facts): Diagnosis {
  const timers = [
    { after: idle.sleep, what: 'it sleeps', name: 'standby' },
    { after: idle.hibernate, what: 'it hibernates', name: 'hibernate' },
    { after: idle.display, what: 'the display goes off', name: 'monitor' },
  ].filter(({ after }) => after);
  if (timers.length === 0)
    return idle.sleep === undefined ? skip('Windows did not give its power plan.') : ok('never, on mains power.');
  return warn(
    `when idle on mains power, ${timers.map(({ what, after = 0 }) => `${what} after ${duration(after)}`).join(' and ')}.`,
    `For an unattended box, run ${timers.map(({ name }) => `"powercfg /change ${name}-timeout-ac 0"`).join(' and ')}, or change the policy that sets it.`,
  );
}

export function screenLock({ lock: { policy, screenSaver } }: Facts): Diagnosis {
  const locks = [
    {
      after: policy,
      by: 'a policy',
      fix: 'set "Interactive logon: Machine inactivity limit" and any device-lock policy to 0',
    },
    {
      after: screenSaver,
      by: 'the screen saver',
      fix: 'clear "On resume, display logon screen" in Screen Saver Settings',
    },
  ].filter(({ after }) => after);
  if (locks.length === 0) return ok('no screen saver or policy locks the screen when idle.');
  return warn(
    `when idle, ${locks.map(({ by, after = 0 }) => `${by} locks it after ${duration(after)}`).join(' and ')}.`,
    `For an unattended box, ${locks.map(({ fix }) => fix).join(', and ')}.`,
  );
}
