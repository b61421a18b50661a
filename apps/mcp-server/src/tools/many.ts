import { MAX_STEPS, MAX_TEXT_LENGTH, type Place } from '@deskwire/protocol';
import { z } from 'zod';
import { place } from '../replies/describe.ts';
import { actionOutput, invalid } from '../replies/reply.ts';
import { count } from '../replies/text.ts';
import { typeVerdict, typingMs } from '../replies/typing.ts';
import { type Statement, unchecked, unverified, verified, weakest, worded } from '../replies/verdict.ts';
import type { ToolContext } from '../session/context.ts';
import { refNumber } from '../session/refs.ts';
import type { Tool } from '../session/tool.ts';
import { defineTool } from './define-tool.ts';
import { type } from './keyboard.ts';
import { pair, shot, toPoint } from './targets.ts';
import { OPERATES, recordChanges, WINDOW_STEP } from './traits.ts';

function requireSome<T>(tool: string, items: T[]): T[] {
  if (items.length === 0) throw invalid(`${tool} needs locs or labels.`);
  if (items.length > MAX_STEPS) throw invalid(`${tool} takes at most ${MAX_STEPS} places. Split the call.`);
  return items;
}

export const multiSelect: Tool = defineTool({
  name: 'MultiSelect',
  description: 'Ctrl-clicks several items, and reads back the selection.',
  safety: OPERATES,
  input: {
    locs: z.array(pair).max(MAX_STEPS).optional().describe('[[x, y], …]'),
    labels: z.array(z.int()).max(MAX_STEPS).optional().describe('Refs, e.g. [12, 15]'),
    press_ctrl: z.boolean().default(true),
    shot,
  },
  fanOut: 'writes',
  step: WINDOW_STEP,
  recording: recordChanges({
    'ui.selectMany'({ params, result }, { press_ctrl }, describe) {
      const places = result.clicks.map(({ hit }, index) => describe.place(params.places[index] ?? hit.at, hit));
      const locs = places.flatMap((each) => ('loc' in each ? each.loc : []));
      const labels = places.flatMap((each) => ('label' in each ? each.label : []));
      return [{ tool: multiSelect.name, args: { locs: locs[0] && locs, labels: labels[0] && labels, press_ctrl } }];
    },
  }),
  async run({ locs = [], labels = [], press_ctrl: ctrl, shot: shotId }, context) {
    const byRef = labels.map((label) => context.locatorOf(label));
    const places = requireSome(multiSelect.name, [...locs.map((loc) => toPoint(context, loc, shotId)), ...byRef]);
    const result = await context.call('ui.selectMany', { places, ctrl }, 20_000 + 2000 * places.length);
    const { clicks } = result;
    const missed = clicks.filter(({ selected }) => selected === false).length;
    const read = ctrl && clicks.every(({ selected }) => selected !== undefined);
    const outcome =
      missed > 0
        ? unverified(`expected all ${clicks.length} selected, found ${missed} not.`)
        : verified(`${count(clicks.length, 'item')} selected.`);
    const lines = clicks.map(
      ({ hit, selected }) =>
        `- ${place(hit.window, hit.control)}${selected === undefined ? '' : selected ? ': selected' : ': not selected'}`,
    );
    const clicked = unchecked(`clicked ${count(clicks.length, 'place')}${ctrl ? ' with Ctrl' : ''}.`);
    return actionOutput(result, read ? outcome : clicked, ...lines);
  },
});

const rows = z.array(z.array(z.unknown())).max(MAX_STEPS).optional();

/** Errors name a row by its number, since its text may be a password. */
function toField(
  context: ToolContext,
  row: unknown[],
  index: number,
  shotId: string | undefined,
  byRef: boolean,
): { at: Place; text: string } {
  const cells = row.map((cell) =>
    typeof cell === 'string' || typeof cell === 'number' || typeof cell === 'boolean' ? String(cell) : undefined,
  );
  const text = cells.at(-1);
  const numbers = cells
    .slice(0, -1)
    .map((cell) => (byRef ? refNumber(cell ?? '') : Math.round(Number(cell?.trim() || Number.NaN))) ?? Number.NaN);
  if (text === undefined || numbers.length !== (byRef ? 1 : 2) || numbers.some(Number.isNaN)) {
    throw invalid(
      `row ${index + 1} of ${byRef ? 'labels must be [label, "text"]' : 'locs must be [x, y, "text"]'}. Correct it; nothing was typed.`,
    );
  }
  if (text.length > MAX_TEXT_LENGTH)
    throw invalid(`the text of row ${index + 1} is over ${MAX_TEXT_LENGTH} characters. Shorten it.`);
  return { at: byRef ? context.locatorOf(numbers[0] ?? 0) : toPoint(context, numbers, shotId), text };
}

export const multiEdit: Tool = defineTool({
  name: 'MultiEdit',
  description: 'Replaces the text of several fields, reading each back.',
  safety: OPERATES,
  input: {
    locs: rows.describe('[[x, y, "text"], …]'),
    labels: rows.describe('[[12, "text"], …] with refs'),
    shot,
  },
  fanOut: 'writes',
  step: WINDOW_STEP,
  recording: recordChanges({
    'ui.editMany': ({ params, result }, _, describe) =>
      params.fields.flatMap(({ at, text }, index) => {
        const field = result.fields[index];
        if (!field) return [];
        const method = /[\r\n\t]/.test(text) ? 'paste' : undefined;
        const args = { ...describe.place(at, field), text: describe.text(text, field.control), clear: true, method };
        return { tool: type.name, args };
      }),
  }),
  async run({ locs = [], labels = [], shot: shotId }, context) {
    const byRef = labels.map((row, index) => toField(context, row, index, shotId, true));
    const fields = requireSome(multiEdit.name, [
      ...locs.map((row, index) => toField(context, row, index, shotId, false)),
      ...byRef,
    ]);
    const timeoutMs = typingMs(fields.map(({ text }) => text.slice(0, 2000).padEnd(100)).join(''));
    const result = await context.call('ui.editMany', { fields }, timeoutMs);
    const each = result.fields.map((field, index) =>
      typeVerdict(fields[index]?.text ?? '', true, { ...field, verb: 'typed' }),
    );
    const doubtful = each.filter(({ verdict }) => verdict !== 'verified');
    const heading = `${each.length - doubtful.length} of ${count(fields.length, 'field')} read back as typed.`;
    const listed = (some: Statement[]): string[] => [heading, ...some.map((field) => `- ${worded(field)}`)];
    return {
      verdict: weakest(each.map(({ verdict }) => verdict)),
      lines: listed(each),
      brief: listed(doubtful),
      effects: result.effects,
    };
  },
});
