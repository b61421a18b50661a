export const LIMITS = {
  frameBytes: 4 * 1024 * 1024,
  frameDepth: 32,
  frameValues: 200_000,
  chunkBytes: 64 * 1024,
  attachmentBytes: 16 * 1024 * 1024,
  pendingHandshakes: 64,
  links: 256,
  addresses: 16,
  bannerBytes: 64 * 1024,
  callsPerLink: 128,
  keptResults: 4096,
  callMs: 30 * 60_000,
} as const;

export interface Timing {
  /** The time allowed from the first byte to the agreed version. */
  handshakeMs: number;
  /** The same time for a host that is a command, which may have to sign in and to start the agent. */
  commandMs: number;
  heartbeatMs: number;
  /** The link counts as dead after this many heartbeats in a row with nothing heard. */
  missedHeartbeats: number;
  firstRetryMs: number;
  longestRetryMs: number;
  /** How long a call keeps trying to reach the agent again after its link dropped. */
  recoveryMs: number;
  /** The agent's deadline comes this much before the caller's, so that its own account of a timeout arrives. */
  graceMs: number;
  keepResultMs: number;
}

export const TIMING: Timing = {
  handshakeMs: 4000,
  commandMs: 45_000,
  heartbeatMs: 2000,
  missedHeartbeats: 4,
  firstRetryMs: 50,
  longestRetryMs: 2000,
  recoveryMs: 10_000,
  graceMs: 2000,
  keepResultMs: 5 * 60_000,
};

/** What `deskwire-agent attach` prints once its stdio reaches the agent. Whatever comes before it is a shell's banner. */
export const ATTACHED = 'deskwire-attached 1\n';
