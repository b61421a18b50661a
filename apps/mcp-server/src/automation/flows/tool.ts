import { z } from 'zod';
import { invalid } from '../../replies/reply.ts';
import type { Fields } from '../../session/tool.ts';
import { fromJson, needed, refuseUnused } from '../../tools/arguments.ts';
import { defineSessionTool } from '../../tools/define-tool.ts';
import { COMPOSITE_STEP, LEFT_OUT, OPERATES } from '../../tools/traits.ts';

export const flowTool = defineSessionTool({
  name: 'Flow',
  description: 'Saves your recent actions as a replayable YAML flow, or runs or lists flows.',
  safety: OPERATES,
  input: {
    mode: z.enum(['save', 'run', 'list']),
    name: z.string().max(4096).optional().describe('A name or .yaml path'),
    params: z.array(z.string()).max(200).optional().describe('["city=Oslo"]'),
    last: z.int().min(1).optional().describe('Save only the last N'),
    overwrite: z.boolean().default(false),
  },
  fanOut: ({ mode }) => {
    if (mode === 'save')
      throw invalid('a flow is saved from the actions on one host. Name that host, or leave host out.');
    return mode === 'run' ? 'writes' : 'once';
  },
  step: COMPOSITE_STEP,
  recording: { ...LEFT_OUT, keeps: ({ mode }) => /run/i.test(String(mode)) },
  prepare: withPairs,
  async run({ mode, name, params = [], last, overwrite }, context) {
    const flows = await import('./tool-modes.ts');
    if (mode === 'list') return flows.list(context);
    if (mode === 'run')
      refuseUnused(mode, { last }, 'It runs the whole flow. Save the last steps as a flow of their own.');
    const named = needed(name, 'name', 'Flow', mode);
    return mode === 'save' ? flows.save(named, last, overwrite, context) : flows.run(named, params, context);
  },
});

/** Clients also send `params` as an object, or as its JSON. */
function withPairs(input: Fields): Fields {
  const fields = z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .safeParse(fromJson(input.params)).data;
  return fields ? { ...input, params: Object.entries(fields).map(([name, value]) => `${name}=${value}`) } : input;
}
