// The polling loop of WaitFor, which runs in the agent's main process.
import type { Call } from '@deskwire/protocol';
import { Fault, type Params, type Result } from '@deskwire/protocol/model';
import type { Clock } from '../../model/clock.ts';
import type { Desktop } from '../../model/desktop.ts';
import { isWhateverIsInFront, matchWindows } from '../windows/resolve.ts';
import { requireShown } from '../windows/restricted-desktop.ts';
import type { WaitResult } from './wait-condition.ts';

type Request = Params<'ui.wait'>;

const ABSENT = new Set<Fault['reason']>(['windowNotFound', 'windowGone', 'noDocument', 'noForeground']);
/** These faults clear by themselves, which is often just what is being waited for. */
const TRANSIENT = new Set<Fault['reason']>(['notResponding', 'providerFailed', 'sessionUnusable']);

function lookAtWindows(desktop: Desktop, { condition, window, text }: Request): WaitResult {
  const { windows } = desktop;
  const foreground = windows.get(windows.foreground());
  const query = window ?? text ?? '';
  const matches = foreground || !isWhateverIsInFront(query) ? matchWindows(windows, query) : [];
  if (matches.every((match) => desktop.hides?.(match))) requireShown(desktop, matches[0]);
  if (condition === 'window_gone') return { met: matches.length === 0, window: matches[0], gaps: [] };
  return { met: matches.some(({ handle }) => handle === foreground?.handle), window: foreground, gaps: [] };
}

export async function waitFor(
  desktop: () => Desktop,
  clock: Clock,
  request: Request,
  call: Call,
  checkCondition: () => Promise<WaitResult>,
): Promise<Result<'ui.wait'>> {
  const started = clock.now();
  const aboutWindows = request.condition === 'active_window' || request.condition === 'window_gone';
  for (;;) {
    let obstacle: Fault | undefined;
    const result = aboutWindows
      ? lookAtWindows(desktop(), request)
      : await checkCondition().catch((error: unknown): WaitResult => {
          const fault = Fault.from(error);
          if (TRANSIENT.has(fault.reason)) obstacle = fault;
          else if (!ABSENT.has(fault.reason)) throw fault;
          return { met: !obstacle && request.condition === 'element_gone', gaps: [] };
        });
    const elapsedMs = clock.now() - started;
    if (elapsedMs >= request.timeoutMs && obstacle) throw obstacle;
    if (result.met || elapsedMs >= request.timeoutMs) return { ...result, elapsedMs };
    call.progress({ done: Math.round(elapsedMs / 100) / 10, total: request.timeoutMs / 1000 });
    await clock.sleep(Math.min(request.intervalMs, request.timeoutMs - elapsedMs), call.signal);
  }
}
