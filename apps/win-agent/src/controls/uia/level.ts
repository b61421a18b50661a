import type { Result } from '@deskwire/protocol/model';
import { Arena } from '../../model/element.ts';
import { uiaClient } from './client.ts';
import { patterns } from '../../native/declarations/automation.ts';
import { uia } from '../../native/declarations/automation-constants.ts';
import { user32 } from '../../native/declarations/user32.ts';

/** Tests UI Automation on the desktop window, which belongs to no program that could hang. */
export function automationLevel(): Result<'doctor.uia'> {
  const client = uiaClient();
  if (!client) return { level: 'missing' };
  using arena = new Arena();
  const root = client.fromHandle(arena, user32.GetDesktopWindow(), 'identity');
  if (!root) return { level: 'silent' };
  // An element that merely lacks a pattern returns success and a null pointer.
  let result = 0;
  arena.keep(
    patterns.Invoke.receive(
      (out) => (result = root.GetCurrentPatternAs(uia.UIA_InvokePatternId, patterns.Invoke.iid, out)),
    ),
  );
  return { level: result === uia.E_NOTIMPL ? 'trees' : 'patterns' };
}
