// What the page and its server say to each other. They are built together, so none of this is a public interface.
// The page bundles this file, which must therefore import only types.
import type { LeaseStatus, Paused, SessionState, WatchEntry } from '@deskwire/protocol/model';

export const WALL_LIMITS = { viewers: 16, tiles: 120, messageBytes: 64 * 1024, messagesPerSecond: 1000 } as const;

export const SOCKET_PATH = '/socket';
/** The page offers this WebSocket subprotocol, and its token as a second one, which unlike a cookie goes nowhere else. */
export const SUBPROTOCOL = 'deskwire-wall';
export const CLOSED = { badMessage: 4400, badToken: 4401, full: 4429 } as const;

export interface HostView {
  name: string;
  tags: readonly string[];
  state: 'connecting' | 'offline' | SessionState;
  problem?: string;
  version?: string;
  windows?: string;
  lease?: LeaseStatus;
  working?: Pick<LeaseStatus, 'key' | 'who'>;
  paused?: Paused;
  viewOnly?: boolean;
}

/** A picture is a binary message instead: its host's name, a zero byte, then the JPEG. */
export type ToPage =
  | { t: 'hosts'; hosts: HostView[] }
  | { t: 'host'; host: HostView }
  | { t: 'entries'; host: string; entries: WatchEntry[]; fresh: boolean }
  | { t: 'withheld'; host: string; what: 'picture' | 'entries'; problem: string }
  | { t: 'switched'; host: string; pause: boolean; problem?: string };

export type FromPage =
  /** `open` is the host in the full view. A page that is not `visible` gets no pictures. */
  | { t: 'view'; tiles: string[]; open?: string; visible: boolean }
  /** The last picture of that host is on the screen, so the next may come. */
  | { t: 'shown'; host: string }
  | { t: 'switch'; host: string; pause: boolean };
