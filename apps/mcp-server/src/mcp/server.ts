import type { Progress } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import type { Log } from '@deskwire/runtime/log';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  type Tool as Listing,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Reply } from '../replies/reply.ts';
import type { Session } from '../session.ts';
import { tools as builtIn } from '../tools/index.ts';
import { briefSchema } from '../tools/listing.ts';
import type { Tool } from '../tools/tool.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { type Offers, stdioOffers } from './offers.ts';

const PROGRESS_EVERY_MS = 100;
/** Shared, because a stateless request makes a server of its own, and this is the costly part of one. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

function listing(tool: Tool): Listing {
  const { name, description, safety } = tool;
  const annotations = {
    title: name,
    readOnlyHint: safety.readOnly,
    destructiveHint: safety.destructive,
    idempotentHint: safety.idempotent,
    openWorldHint: safety.openWorld,
  };
  const schema = builtIn.includes(tool) ? briefSchema(tool.inputSchema()) : tool.inputSchema();
  return { name, description, inputSchema: { ...schema }, annotations };
}

function toResult({ text, image: first, moreImages = [], isError }: Reply): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text }];
  for (const image of first ? [first, ...moreImages] : [])
    content.push({
      type: 'image',
      mimeType: `image/${image.format}`,
      data: Buffer.from(image.bytes).toString('base64'),
    });
  return { content, isError };
}

/** MCP wants progress to rise with every notification, and not to flood. */
function rising(send: (progress: Progress) => void): (progress: Progress) => void {
  let last = { done: -1, at: Number.NEGATIVE_INFINITY };
  return (progress) => {
    const tooSoon = progress.message === undefined && performance.now() - last.at < PROGRESS_EVERY_MS;
    if (progress.done <= last.done || tooSoon) return;
    last = { done: progress.done, at: performance.now() };
    send(progress);
  };
}

export function createServer(session: Session, log: Log, offers: Offers): Server {
  // The low-level server leaves schemas and argument errors to us, which the tool contract needs.
  const server = new Server(
    { name: 'deskwire', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS, jsonSchemaValidator },
  );
  // The message of a parse error quotes the input, which may be a password.
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the SDK has only this property
  server.onerror = (error) => log.warn(`An MCP message was dropped (${error.name}).`);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: session.tools.map(listing) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, call) => {
    const { signal, sendNotification, _meta: meta } = call;
    const progressToken = meta?.progressToken;
    const onProgress = rising(({ done, total, message }) => {
      if (progressToken === undefined) return;
      sendNotification({
        method: 'notifications/progress',
        params: { progressToken, progress: done, total, message },
      }).catch(() => undefined);
    });
    const client = offers(server, call);
    return toResult(await session.run(params.name, params.arguments ?? {}, { signal, onProgress, client }));
  });
  return server;
}

/** Serves one client on stdin and stdout. `close` cancels its calls that are under way. */
export async function serveStdio(session: Session, log: Log): Promise<{ close(): Promise<void> }> {
  const server = createServer(session, log, stdioOffers);
  await server.connect(new StdioServerTransport());
  return server;
}
