import { Fault, type SessionState } from '@deskwire/protocol/model';

export interface SessionFacts {
  /** False for a service or an SSH login, whose window station has no screen. */
  interactive: boolean;
  disconnected: boolean;
  locked: boolean;
  onInputDesktop: boolean;
  remote: boolean;
  cursorReadable: boolean;
}

export function sessionState(facts: SessionFacts): SessionState {
  if (!facts.interactive) return 'noDesktop';
  if (facts.disconnected) return 'disconnected';
  // The lock screen's picture is shown on the ordinary desktop, so this cannot be told from `onInputDesktop`.
  if (facts.locked) return 'locked';
  if (!facts.onInputDesktop) return 'secureDesktop';
  if (!facts.cursorReadable) return facts.remote ? 'remoteHidden' : 'secureDesktop';
  return 'usable';
}

export function requireUsableSession(desktop: { sessionFacts(): SessionFacts }): void {
  const state = sessionState(desktop.sessionFacts());
  if (state !== 'usable') throw new Fault('sessionUnusable', { state });
}
