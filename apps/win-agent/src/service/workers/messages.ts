import type { WireFault } from '@deskwire/protocol/model';

/** What a child process offers: jobs by name. */
export type Jobs = Record<string, (input: never, job: Job) => unknown>;

export interface Job {
  signal: AbortSignal;
  note: (note: unknown) => void;
}

export type ToChild =
  { t: 'run'; id: number; name: string; input: unknown } | { t: 'abort'; id: number; fault: WireFault };

export type FromChild =
  | { t: 'ready'; fault?: WireFault; residentBytes?: number }
  | { t: 'note'; id: number; note: unknown }
  | { t: 'done'; id: number; output?: unknown; fault?: WireFault; residentBytes: number };
