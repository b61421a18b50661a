import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../rig/commands.ts';

/** What repeated measurements came to. */
export interface Spread {
  median: number;
  p95: number;
  samples: number;
  /** The median of the fixed waits that were taken out of the samples. */
  fixedWaits?: number;
  /** Why there is no figure. */
  notRun?: string;
}

export interface Row {
  work: string;
  unit: string;
  value: number | Spread;
  /** What it is compared with, and the most that `value` may be as a multiple of that, if there is a target. */
  against: string;
  baseline: number | Spread;
  limit?: number;
  note?: string;
}

/** Takes a contender out of a comparison, which goes on without it. */
export class NotRun extends Error {}

export function notRun(reason: string): Spread {
  return { median: Number.NaN, p95: Number.NaN, samples: 0, notRun: reason };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

/** The percentile is by nearest rank, so of fewer than 20 values it is the greatest. */
export function spreadOf(values: readonly number[]): Spread {
  const p95 = values.toSorted((a, b) => a - b)[Math.ceil((95 * values.length) / 100) - 1] ?? Number.NaN;
  return { median: median(values), p95, samples: values.length };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** A figure, or a time and how much of it was fixed waits. */
export type Sample = number | { ms: number; waitedMs: number };
export type Contender = (round: number) => Promise<Sample>;

function summarise(samples: readonly Sample[]): Spread {
  const spread = spreadOf(samples.map((sample) => (typeof sample === 'number' ? sample : sample.ms - sample.waitedMs)));
  const waits = samples.flatMap((sample) => (typeof sample === 'number' ? [] : sample.waitedMs));
  return waits.length > 0 ? { ...spread, fixedWaits: median(waits) } : spread;
}

const WARM_UP = 2;

/** The median and spread of what each contender measures. They take turns, so that a noisy moment is shared. */
export async function medians<const T extends readonly Contender[]>(
  rounds: number,
  ...contenders: T
): Promise<{ [I in keyof T]: Spread }> {
  const entries = contenders.map((measure): { measure: Contender; samples: Sample[]; out?: string } => ({
    measure,
    samples: [],
  }));
  for (let round = 0; round < WARM_UP + rounds; round += 1) {
    for (const entry of entries.filter(({ out }) => out === undefined)) {
      try {
        entry.samples.push(await entry.measure(round));
      } catch (error) {
        if (!(error instanceof NotRun)) throw error;
        entry.out = error.message;
      }
    }
  }
  const spreads = entries.map(({ samples, out }) =>
    out === undefined ? summarise(samples.slice(WARM_UP)) : notRun(out),
  );
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- one for each contender
  return spreads as { [I in keyof T]: Spread };
}

/** Of a process on this machine. */
export async function residentMegabytes(pid: number): Promise<number> {
  if (process.platform === 'win32')
    return Number(await run(['powershell', '-NoProfile', '-Command', `(Get-Process -Id ${pid}).WorkingSet64`])) / 1e6;
  return (Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;
}

/** Measures again and again until `work` ends. */
export async function during<T>(work: Promise<unknown>, pauseMs: number, measure: () => Promise<T>): Promise<T[]> {
  const ended = work.then(() => true);
  const samples: T[] = [];
  while (!(await Promise.race([ended, sleep(pauseMs, false)]))) samples.push(await measure());
  return samples;
}
