import { KINDS } from '@deskwire/testing/truth-run/kinds';
import { truthRun } from '@deskwire/testing/truth-run/run';
import { expect } from 'vitest';
import { test } from './harness.ts';

test('on forms that push back, each reply agrees with what the program has', async ({ testbed }) => {
  const { findings, coverage } = await truthRun(testbed, { seed: 1, forms: 10 });
  for (const { report, race } of findings) if (race) console.warn(report);
  expect.soft(findings.flatMap(({ report, race }) => (race ? [] : report)).join('\n\n')).toBe('');

  const { counts } = coverage;
  const exercised = {
    kind: Object.entries(KINDS).flatMap(([kind, { cell }]) => [`winforms ${kind}`, ...(cell ? [] : [`win32 ${kind}`])]),
    // biome-ignore format: compact
    behaviour: [
      'mask', 'filter', 'limit', 'casing', 'decimals', 'resets', 'slow on change', 'slow on leave', 'asks on key', 'asks on leave',
      'asks on save', 'corrects on leave', 'corrects on validating', 'corrects on timer', 'corrects on commit',
    ],
    container: ['panel', 'group', 'tabs', 'grid'],
    action: ['set_value', 'type', 'set_range', 'select', 'toggle', 'Type', 'MultiEdit'],
    via: ['auto', 'input', 'uia'],
    mode: ['single', 'batch', 'flow'],
    submit: ['click', 'invoke', 'enter', 'press_enter'],
    invalid: ['NOT verified'],
    refusal: ['change told', 'UnexpectedDialog'],
    program: ['answered', 'busy', 'changed by format', 'changed by leave', 'changed by timer'],
  };
  for (const [heading, names] of Object.entries(exercised))
    expect.soft(Object.keys(counts[heading as keyof typeof exercised]), heading).toEqual(expect.arrayContaining(names));
  expect(Math.min(counts.toolkit.win32!, counts.toolkit.winforms!)).toBeGreaterThanOrEqual(90);
  expect(counts.valid.Verified).toBeGreaterThanOrEqual(60);
  expect(counts.program.submitted).toBeGreaterThanOrEqual(50);
}, 400_000);
