import type { ControlInfo, Effect, WindowInfo } from '@deskwire/protocol/model';
import type { Desktop } from '../../model/desktop.ts';

/** The desktop at one moment. Reading it never waits for another program. */
export interface DesktopState {
  windows: WindowInfo[];
  foreground: WindowInfo | undefined;
  focus: { id: number; control: ControlInfo } | undefined;
}

export function desktopState({ windows, controls }: Desktop): DesktopState {
  const listed = windows.all();
  const handle = windows.foreground();
  const known = listed.find((window) => window.handle === handle);
  const foreground = known ?? windows.get(handle);
  return {
    // The Start menu and its like can be in front without being in the list.
    windows: foreground && !known ? [foreground, ...listed] : listed,
    foreground,
    focus: foreground && controls.focused(handle),
  };
}

export function changes(before: DesktopState, after: DesktopState): Effect[] {
  const earlier = new Map(before.windows.map((window) => [window.handle, window]));
  const later = new Set(after.windows.map(({ handle }) => handle));
  const effects: Effect[] = before.windows
    .filter(({ handle }) => !later.has(handle))
    .map((window) => ({ kind: 'closed', window }));
  for (const window of after.windows.toReversed()) {
    const old = earlier.get(window.handle);
    if (!old) effects.push({ kind: 'opened', window });
    if (old && old.title !== window.title) effects.push({ kind: 'retitled', window, from: old.title });
    if (old && old.state !== window.state) effects.push({ kind: 'state', window });
  }
  const { foreground, focus } = after;
  if (foreground && foreground.handle !== before.foreground?.handle)
    effects.push({ kind: 'foreground', window: foreground });
  if (foreground && focus && focus.id !== before.focus?.id)
    effects.push({ kind: 'focus', window: foreground, control: focus.control });
  return effects;
}
