import { SetupError } from '@deskwire/runtime/text-file';
import { wordError } from '../../replies/faults.ts';
import { escapeControls } from '../../replies/text.ts';

/** The checks, in the order of the report. Scripts rely on these names. */
// biome-ignore format: compact
export const HOST_CHECKS = [
  'reach', 'key', 'versions', 'session', 'lock', 'elevation', 'dpi', 'capture', 'uia', 'powershell',
  'autologon', 'sleep', 'screen-lock',
] as const;
export type HostCheck = (typeof HOST_CHECKS)[number];

export interface Diagnosis {
  status: 'ok' | 'warn' | 'fail' | 'skip';
  message: string;
  remedy: string | null;
}

export interface Finding extends Diagnosis {
  check: HostCheck | 'config';
}

export const ok = (message: string): Diagnosis => ({ status: 'ok', message, remedy: null });
export const warn = (message: string, remedy: string): Diagnosis => ({ status: 'warn', message, remedy });
export const fail = (message: string, remedy: string): Diagnosis => ({ status: 'fail', message, remedy });
export const skip = (message: string): Diagnosis => ({ status: 'skip', message, remedy: null });

/** Splits an error into what failed and what to do, at its first full stop outside quotes. */
export function failure(error: unknown, host = ''): Diagnosis {
  const text = (error instanceof SetupError ? error.message : wordError(error, host)).replaceAll('\n', ' ');
  const [, message = text, remedy = 'Correct that, and run doctor again.'] =
    /^((?:"(?:\\.|[^"\\])*"|[^"])*?\.) (?=[A-Z])(.*)$/.exec(text) ?? [];
  return fail(message, remedy);
}

export function findingLine({ check, status, message, remedy }: Diagnosis & { check: string }): string {
  const mark = status === 'fail' ? 'FAIL' : status;
  return escapeControls(`${mark.padEnd(5)}${check.padEnd(12)}${message}${remedy === null ? '' : ` ${remedy}`}`);
}

/** When the last four or more checks were all skipped, they share one line. */
export function findingLines(findings: readonly Finding[]): string[] {
  const rest = findings.slice(findings.findLastIndex(({ status }) => status !== 'skip') + 1);
  const [first] = rest;
  if (!first || rest.length < 4) return findings.map(findingLine);
  return [...findings.slice(0, -rest.length), { ...first, check: 'the rest' }].map(findingLine);
}
