// Toasts are a WinRT API, which Windows PowerShell can call on every Windows 10 and 11. Where that is blocked or
// missing, a tray notification takes their place.
import { win32 } from 'node:path';
import { Fault, type Params, type Result } from '@deskwire/protocol/model';
import type { Native } from '../native/load.ts';
import { currentEnvironment, windowsPowerShell } from './shell/environment.ts';
import { Shell } from './shell/shell.ts';

const TOAST_MS = 10_000;
/** Windows shows toasts only for an id that it knows, and it knows Windows PowerShell's. */
const KNOWN_APP = win32.join('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}', 'WindowsPowerShell', 'v1.0', 'powershell.exe');

// The caller's text arrives in variables and becomes text nodes, so it is never parsed as script or as XML.
const SCRIPT = `$ErrorActionPreference = 'Stop'
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$null = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]
$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)
$lines = $xml.GetElementsByTagName('text')
$null = $lines.Item(0).AppendChild($xml.CreateTextNode($env:TOAST_TITLE))
$null = $lines.Item(1).AppendChild($xml.CreateTextNode($env:TOAST_MESSAGE))
$notifier = $manager::CreateToastNotifier($env:TOAST_APP)
$setting = [string]$notifier.Setting
if ($setting -notlike 'Disabled*') { $notifier.Show([Windows.UI.Notifications.ToastNotification]::new($xml)); $setting = 'Shown' }
"toast:$setting"`;

/** Replaces the characters that XML cannot hold. */
// oxlint-disable-next-line no-control-regex -- they are what is being removed
const printable = (text: string): string => text.toWellFormed().replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, ' ');

async function toast(
  native: Native,
  variables: Record<string, string>,
  signal: AbortSignal,
): Promise<string | undefined> {
  try {
    const environment = currentEnvironment(native.userEnvironment(), process.env);
    for (const [name, value] of Object.entries(variables)) environment.set(name, { name, value });
    using shell = new Shell(native, windowsPowerShell(environment), environment);
    const { stdout } = await shell.run(
      { command: SCRIPT, variables: {}, timeoutMs: TOAST_MS },
      signal,
      () => undefined,
    );
    return /^toast:(\w+)/m.exec(stdout.head)?.[1];
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}

export async function notify(
  native: Native,
  params: Params<'notification.show'>,
  signal: AbortSignal,
): Promise<Result<'notification.show'>> {
  const [title, message] = [printable(params.title), printable(params.message)];
  const app = printable(params.appId ?? KNOWN_APP);
  const setting = await toast(native, { TOAST_TITLE: title, TOAST_MESSAGE: message, TOAST_APP: app }, signal);
  if (setting === 'Shown') return { as: 'toast', cut: false };
  // Someone who has switched notifications off does not want another kind.
  const balloon = setting === undefined ? native.showBalloon(title, message) : undefined;
  if (!balloon) throw new Fault('notificationNotShown', { setting });
  return { as: 'balloon', ...balloon };
}
