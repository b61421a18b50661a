import { DeskwireError, defineTool, z } from 'deskwire';
import { z as own } from 'zod';

const tool = (name, run, more) => defineTool({ name, description: `The tool ${name}.`, run, ...more });
const seen = [];

export const fill = tool(
  'Fill',
  async ({ text, also }, { desktop }) => {
    await desktop.type({ text, window: 'Editor' });
    if (also) await desktop.type({ text: desktop.host, window: 'Editor', host: also });
    return `filled on ${desktop.host}`;
  },
  { input: { text: z.string().max(20), also: z.string().optional() } },
);

export default [
  fill,
  tool('Own', (args) => args, { input: own.object({ size: own.int().describe('In pixels').default(3) }) }),
  tool('Use', ({ name }, { desktop }) => desktop.call(name, name === 'Use' ? { name } : {}), {
    input: { name: z.string() },
  }),
  tool('Picture', (_, { desktop }) => desktop.screenshot({ region: [0, 0, 8, 8] }), {
    annotations: { readOnlyHint: true },
  }),
  tool('Say', ({ text, verdict }) => (verdict ? { text, verdict } : text), {
    input: { text: z.string(), verdict: z.string().optional() },
  }),
  tool(
    'Pass',
    async ({ verdict }, { desktop }) => {
      const reply = await desktop.call('Say', { text: 'so.', verdict }, { allowUnverified: true });
      return reply.verdict === verdict && reply.unverified === (verdict === 'unverified') ? reply : 'It got lost.';
    },
    { input: { verdict: z.string() } },
  ),
  tool('Throw', () => JSON.parse('{}').missing.name),
  tool('Refuse', () => Promise.reject(new DeskwireError('NotFound', 'no such order. List them first.'))),
  tool('Linger', async (_, { desktop, signal }) => {
    const code = (step) => step.catch((error) => error.code);
    const waiting = code(desktop.wait({ duration: 3600 }));
    await code(desktop.type({ text: 'waiting', window: 'Editor' }));
    seen.push(await waiting, await code(desktop.type({ text: 'late', window: 'Editor' })), signal.aborted);
  }),
  tool('Seen', () => seen),
  tool('Pid', () => process.pid),
  tool('Hang', () => new Promise(() => undefined), { timeout: 0.05 }),
  tool('Spin', (_, { desktop }) => {
    void desktop.type({ text: 'x', window: 'Editor' });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }),
  tool('Exit', () => process.exit(3)),
];
