// What MCP demands and the SDK alone does not do, in raw messages.
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { LIMITS } from '@deskwire/mcp-server/serve/http/limits';
import { serveStdio } from '@deskwire/mcp-server/serve/mcp/server';
import { StdioTransport } from '@deskwire/mcp-server/serve/mcp/stdio';
import type { ToolContext } from '@deskwire/mcp-server/session/context';
import { Session } from '@deskwire/mcp-server/session/session';
import { Catalog, Toolbox } from '@deskwire/mcp-server/session/toolbox';
import { defineTool } from '@deskwire/mcp-server/tools/define-tool';
import { NOT_RECORDED, PLAIN_STEP, READ_ONLY } from '@deskwire/mcp-server/tools/traits';
import { SILENT } from '@deskwire/testing/memory/agent';
import type { MemoryHost } from '@deskwire/testing/memory/host';
import { poll } from '@deskwire/testing/poll';
import { expect, onTestFinished } from 'vitest';
import { INITIALIZE, test, toolCall } from './http/harness.ts';

const ping = (id: number | string) => ({ jsonrpc: '2.0', id, method: 'ping' });

type Work = (context: ToolContext) => Promise<string | undefined>;

/** A server on a pair of streams, whose one tool, Work, does what the test says. */
async function onStdio({ settings }: MemoryHost, work: Work = async () => 'done') {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const run = async (_: unknown, context: ToolContext) => ({ lines: [await work(context)] });
  const catalog = new Catalog(
    new Toolbox(
      [
        defineTool({
          name: 'Work',
          description: '',
          safety: READ_ONLY,
          input: {},
          fanOut: 'reads',
          step: PLAIN_STEP,
          recording: NOT_RECORDED,
          run,
        }),
      ],
      settings.tools,
    ),
  );
  const hosts = new Hosts({ ...settings, hosts: new Map() }, SILENT);
  const server = await serveStdio(
    new Session('', hosts, settings, SILENT, catalog),
    SILENT,
    new StdioTransport(input, output),
  );
  onTestFinished(() => server.close());
  const heard: { id?: unknown; method?: string }[] = [];
  createInterface(output).on('line', (line) => heard.push(JSON.parse(line)));
  const send = (message: unknown) => input.write(`${JSON.stringify(message)}\n`);
  const answerTo = (id: unknown) =>
    poll(`answer ${String(id)}`, () => heard.find((message) => !message.method && message.id === id));
  const ask = (message: { id: unknown } & Record<string, unknown>) => {
    send(message);
    return answerTo(message.id);
  };
  await ask({ ...INITIALIZE, id: 'first', params: { ...INITIALIZE.params, capabilities: { sampling: {} } } });
  return { input, heard, send, ask, answerTo };
}

test('a malformed request is answered with the code for what is wrong', async ({ host }) => {
  const { ask } = await onStdio(host);
  const wrong = [
    [{ method: 'tools/call', params: { name: 'Work', arguments: 'x' } }, -32_602],
    [{ method: 'tools/call' }, -32_602],
    [{ method: 'tools/list', params: { cursor: 'made up' } }, -32_602],
    [{ method: 'tools/list', params: [] }, -32_600],
    [{ method: 'ping', jsonrpc: '1.0' }, -32_600],
    [{ method: 'prompts/list' }, -32_601],
  ] as const;
  for (const [id, [request, code]] of wrong.entries())
    expect(await ask({ jsonrpc: '2.0', id, ...request }), request.method).toMatchObject({ error: { code } });
});

test('a call that asks to be a task runs as a plain one', async ({ host }) => {
  const { ask } = await onStdio(host);
  const answer = await ask({ ...toolCall('Work', {}), params: { name: 'Work', task: { ttl: 1000 } } });
  expect(answer).toMatchObject({ result: { content: [{ text: 'done' }] } });
});

test('stdio takes a batch, a mark before a message and one in pieces, and outlives one that is too large', async ({
  host,
}) => {
  const { input, send, ask, answerTo } = await onStdio(host);
  send([ping(1), ping(2)]);
  for (const byte of Buffer.from(`\ufeff${JSON.stringify(ping('测'))}\r\n\n`)) input.write(Buffer.of(byte));
  for (const id of [1, 2, '测']) expect(await answerTo(id)).toHaveProperty('result', {});
  input.write(Buffer.alloc(LIMITS.bodyBytes + 1, 'x'));
  input.write('x\n');
  expect(await answerTo(undefined)).toMatchObject({
    error: { code: -32_600, message: expect.stringContaining('limit') },
  });
  expect(await ask(ping(3))).toHaveProperty('result', {});
});

test.for([0, '', 7])('request %j can be cancelled, and then has no answer', async (id, { host }) => {
  let signal: AbortSignal | undefined;
  const { send, ask, heard } = await onStdio(host, (context) => {
    signal = context.signal;
    return new Promise((resolve) => context.signal.addEventListener('abort', () => resolve('stopped')));
  });
  send({ ...toolCall('Work', {}), id });
  await poll('the call', () => signal);
  send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
  await poll('its end', () => signal?.aborted);
  await ask(ping('a'));
  await ask(ping('b'));
  expect(heard.map((message) => message.id)).toEqual(['first', 'a', 'b']);
});

test('progress stops with the answer', async ({ host }) => {
  let left: ToolContext | undefined;
  const { ask, heard } = await onStdio(host, async (context) => {
    left = context;
    context.progress({ done: 1 });
    return 'done';
  });
  await ask({ ...toolCall('Work', {}), params: { name: 'Work', _meta: { progressToken: 0 } } });
  left?.progress({ done: 2, message: 'late' });
  await ask(ping(2));
  expect(heard.filter(({ method }) => method)).toMatchObject([{ params: { progressToken: 0, progress: 1 } }]);
});

test("a model's answer may be a list of blocks", async ({ host }) => {
  const { send, heard, answerTo } = await onStdio(host, async ({ client }) => client.sample?.('Sum up.', 'A page'));
  send(toolCall('Work', {}));
  const { id } = await poll('the question', () => heard.find(({ method }) => method === 'sampling/createMessage'));
  const content = ['One.', 'Two.'].map((text) => ({ type: 'text', text }));
  send({ jsonrpc: '2.0', id, result: { role: 'assistant', model: 'm', content } });
  expect(await answerTo(1)).toMatchObject({ result: { content: [{ text: 'One.\nTwo.' }] } });
});

test('over HTTP, request 0 ends when its connection drops', async ({ serve }) => {
  const served = await serve();
  (await served.open(toolCall('Wait', { duration: 600 }, 0), await served.session())).destroy();
  await expect.poll(() => served.logged.join(), { timeout: 20_000 }).toContain('"Wait" failed with Cancelled');
});

test('a protocol version that the server does not speak gets 400, and ends no session', async ({ serve }) => {
  const served = await serve();
  const session = await served.session();
  const headers = { ...session.headers, 'mcp-protocol-version': '1999-01-01' };
  for (const method of ['GET', 'DELETE']) expect((await served.send(undefined, { method, headers })).status).toBe(400);
  await served.expectTyping(400, { headers });
  await served.expectTyping(200, session);
});
