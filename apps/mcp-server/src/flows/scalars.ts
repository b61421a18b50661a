// Switches and numbers, from the text that YAML is read as.
import { z } from 'zod';
import { toBoolean } from '../tools/arguments.ts';

const LONGEST_WAIT_SECONDS = 24 * 3600;

export const Switch = z
  .string()
  .refine((text) => toBoolean(text) !== undefined, 'it must be true or false')
  .transform((text) => toBoolean(text) === true);

export const Whole = z
  .string()
  .regex(/^-?\d{1,10}$/, 'it must be a whole number')
  .transform(Number);

/** In milliseconds. */
export const Duration = z
  .string()
  .regex(/^\d+(\.\d+)? ?[smh]?$/, 'it must be seconds, or a time like 90s, 5m or 2h')
  .transform((text) => 1000 * Number.parseFloat(text) * ({ m: 60, h: 3600 }[text.slice(-1)] ?? 1))
  .refine((ms) => ms <= 1000 * LONGEST_WAIT_SECONDS, 'it must be at most 24h');

export const Version = z.literal('1', 'this release reads "version: 1". Add that line, or upgrade Deskwire');
