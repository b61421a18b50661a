import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { defineTool } from '../src/automation/plugins/define.ts';
import { readInput } from '../src/automation/plugins/input.ts';
import { toOutput } from '../src/automation/plugins/output.ts';
import { readRecords } from '../src/automation/plugins/records.ts';
import { MAX_REPLY_CHARACTERS } from '../src/replies/text.ts';
import { wordedLines } from '../src/replies/reply.ts';

describe('records', () => {
  const tool = (more: object) => defineTool({ name: 'Tool', description: 'Does it.', run: () => undefined, ...more });

  test('come from the default export, a list or named exports, each once', () => {
    const [a, b, c] = ['A', 'B', 'C'].map((name) => tool({ name }));
    const exported = { a, default: [a, b], more: { c }, helper: { name: 'x', run: () => undefined }, none: null };
    expect([...readRecords('p.mjs', exported).keys()]).toEqual(['a', 'b', 'c']);
    expect(() => readRecords('p.mjs', { helper: exported.helper })).toThrow(
      'p.mjs exports no tool. Add: export default',
    );
    expect(() => readRecords('p.mjs', { a, twin: tool({ name: 'a' }) })).toThrow('"A" is taken by the tool at');
  });

  test.for([
    [{ name: 'Get time' }, 'name must be up to 64 letters'],
    [{ description: ' ' }, 'description must tell a model'],
    [{ run: undefined }, 'run must be a function'],
    [{ timeout: 0 }, 'timeout must be a number of seconds'],
    [{ inputs: {} }, '"inputs" is no part of a tool. Did you mean "input"?'],
    [{ annotations: { readOnly: true } }, '"readOnly" is no part of annotations. Use readOnlyHint,'],
    [{ input: { city: z3.string() } }, "input is written with zod 3. Import z from 'deskwire'"],
    [{ input: z3.object({}) }, 'input is written with zod 3'],
    [{ input: { city: 'string' } }, 'input.city is not a zod schema'],
    [{ input: z.string() }, 'input is not an object'],
    [{ input: { day: z.date() } }, 'input.day takes a date'],
    [{ input: { host: z.string() } }, 'input.host is taken'],
  ] as const)('a wrong one is refused with its line: %#', ([more, words]) => {
    const read = () => readRecords('p.mjs', { default: tool(more) });
    expect(read).toThrow(/plugins\.test\.ts:\d+: /);
    expect(read).toThrow(words);
  });
});

describe('arguments', () => {
  const input = readInput('Tool', {
    label: z.string().describe('What it says'),
    count: z.int().positive().default(1),
    sure: z.boolean().optional(),
    city: z.enum(['New York', 'left_side']).optional(),
    tags: z.array(z.string()).optional(),
    loc: z.array(z.int()).optional(),
    code: z.string().nullable().optional(),
    size: z.object({ width: z.number() }).optional(),
    pin: z
      .string()
      .refine(async (pin) => pin.length === 4, 'a pin has four digits')
      .optional(),
  });

  test.for([
    [
      { count: '12', sure: 'True', loc: '[3, 4.2]' },
      { count: 12, sure: true, loc: [3, 4] },
    ],
    [{ count: null, sure: '', tags: 'one' }, { tags: ['one'] }],
    [
      { label: 7, tags: '["a","b"]', size: '{"width":2}' },
      { label: '7', tags: ['a', 'b'], size: { width: 2 } },
    ],
    [
      { label: 'e12', code: '007', city: 'New York' },
      { label: 'e12', code: '007', city: 'New York' },
    ],
    [
      { label: '', city: 'new york' },
      { label: '', city: 'New York' },
    ],
    [{ city: 'Left-Side' }, { city: 'left_side' }],
  ])('%j is read as it was meant', async ([given, meant]) => {
    expect(await input.read({ label: 'x', ...given })).toEqual({ label: 'x', count: 1, ...meant });
  });

  test.for([
    [{ label: undefined }, 'Tool needs label. Pass label: What it says.'],
    [{ cuont: 1 }, 'Tool has no parameter "cuont". Did you mean "count"?'],
    [{ size: { width: 'wide' } }, 'size.width of Tool is not valid'],
    [{ pin: 'hunter2' }, /^pin of Tool is not valid \(a pin has four digits\)\. Correct it and try again\.$/],
  ] as const)('%j is refused', async ([given, words]) => {
    await expect(input.read({ label: 'x', ...given })).rejects.toThrow(words);
  });
});

describe('what run returns', () => {
  function png(width: number, length = 100) {
    const bytes = Buffer.alloc(length, '\x89PNG', 'latin1');
    bytes.writeUInt32BE(width, 16);
    bytes.writeUInt32BE(1, 20);
    return bytes;
  }
  const jpeg = (width: string) => Buffer.from(`ffd8ffe000040000ffc00011080001${width}0300`, 'hex');

  test.for([
    ['text', 'text'],
    ['', '(empty)'],
    [undefined, 'Result: Tool ran.'],
    [null, 'null'],
    [0, '0'],
    [{ ids: new Set([1n]), by: new Map([['a', 1]]) }, '{"ids":["1"],"by":{"a":1}}'],
    [{ title: 'Page', text: 'x', images: [] }, '{"title":"Page","text":"x","images":[]}'],
    [{ text: 'a reply', value: 'plain', images: [], unverified: false }, 'a reply'],
  ])('becomes text: %#', ([result, text]) => {
    expect(wordedLines(toOutput('Tool', result))).toEqual([text]);
  });

  test('keeps the limits of a reply', () => {
    expect(toOutput('Tool', 'line\n'.repeat(1e5)).lines.join().length).toBeLessThanOrEqual(MAX_REPLY_CHARACTERS);
    expect(toOutput('Tool', { text: 'two', images: [png(1568), { bytes: jpeg('0010') }] })).toMatchObject({
      images: [{ format: 'png' }, { format: 'jpeg' }],
    });
    for (const image of [png(1569), png(1, 750_001), jpeg('1000')])
      expect(() => toOutput('Tool', image)).toThrow('must scale it down');
    expect(() => toOutput('Tool', Buffer.from('GIF89a'))).toThrow('neither PNG nor JPEG');
    expect(() => toOutput('Tool', { images: Array.from({ length: 5 }, () => png(1)) })).toThrow('over 4 images');
  });
});
