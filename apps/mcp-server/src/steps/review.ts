// Asks the agent how a run of steps has left its programs.
import { Fault, type Params, type Result, type ValueChange } from '@deskwire/protocol';
import { valueChanges } from '../replies/describe.ts';
import { ToolError } from '../replies/reply.ts';
import type { ToolContext } from '../session/context.ts';

/** How long a Batch or a profile's tool lets its program finish. Its caller hears later of what takes longer. */
export const BRIEF_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 600_000;
const READING_MS = 30_000;
/** A key that may not look, an agent that has only been looked through, and a locked screen have nothing to tell. */
const UNANSWERABLE: readonly string[] = ['PolicyDenied', 'Unsupported', 'DesktopUnavailable'];

export type Review = Result<'ui.review'>;

/** Returns undefined when this client cannot be told. */
export async function review(context: ToolContext, params: Params<'ui.review'>): Promise<Review | undefined> {
  const waitMs = Math.min(params.waitMs, LONGEST_WAIT_MS);
  try {
    return await context.call('ui.review', { ...params, waitMs }, waitMs + READING_MS);
  } catch (error) {
    if (error instanceof Fault && UNANSWERABLE.includes(error.code)) return undefined;
    throw error;
  }
}

export function changedAfterwards(changed: readonly ValueChange[], next: string): ToolError {
  return new ToolError('CheckFailed', `${valueChanges(changed)}. ${next}`);
}
