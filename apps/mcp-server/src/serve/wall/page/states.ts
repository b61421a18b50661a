import type { HostView } from '../messages.ts';
import { el, type Icon } from './dom.ts';

export interface Cover {
  icon: Icon;
  title: string;
  detail?: string;
}

const COVERS: Record<Exclude<HostView['state'], 'usable'>, Cover> = {
  connecting: { icon: 'wait', title: 'Connecting' },
  offline: { icon: 'offline', title: 'Offline' },
  locked: { icon: 'lock', title: 'Locked', detail: 'The picture returns when someone unlocks the screen.' },
  secureDesktop: { icon: 'lock', title: 'Secure desktop', detail: 'A UAC prompt or the sign-in screen is showing.' },
  disconnected: {
    icon: 'screen',
    title: 'Disconnected',
    detail: 'Reconnect Remote Desktop, or move the session to the console with tscon.',
  },
  remoteHidden: { icon: 'screen', title: 'Minimised', detail: 'Restore its Remote Desktop window.' },
  noDesktop: { icon: 'screen', title: 'No desktop', detail: 'Start the agent from a signed-in desktop.' },
};

/** Returns what to show in place of the picture. */
export function coverOf({ state, problem }: HostView): Cover | undefined {
  return state === 'usable' ? undefined : { detail: problem, ...COVERS[state] };
}

export function isReachable({ state }: HostView): boolean {
  return state !== 'offline' && state !== 'connecting';
}

export function stateOf(host: HostView): string {
  if (host.paused) return 'Paused';
  return coverOf(host)?.title ?? (host.lease ? 'Held' : host.working ? 'In use' : 'Free');
}

export function badge(host: HostView): HTMLElement {
  const usable = host.lease || host.working ? 'held' : 'free';
  const tone = host.state === 'usable' ? usable : isReachable(host) ? 'blocked' : host.state;
  return el('span', `badge ${host.paused ? 'paused' : tone}`, stateOf(host));
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

export function holderOf(host: HostView): HTMLElement {
  const { lease, working } = host;
  if (!lease && working) return el('span', 'holder', 'In use by ', el('bdi', '', working.who ?? working.key));
  if (!lease) return el('span', 'holder', isReachable(host) ? 'Nobody holds it' : 'Holder unknown');
  const left = duration(1000 * Math.ceil(lease.secondsLeft));
  return el('span', 'holder', 'Held by ', el('bdi', '', lease.who ?? lease.key), ` · ${left} left`);
}

export function tagsOf({ tags }: HostView): HTMLElement {
  return el('span', 'tags', ...tags.map((tag) => el('span', 'tag', tag)));
}

export function clockTime(at: number): string {
  return new Date(at).toLocaleTimeString([], { hourCycle: 'h23', timeStyle: 'medium' });
}
