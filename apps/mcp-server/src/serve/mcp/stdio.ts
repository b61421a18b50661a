// MCP on stdin and stdout. The SDK's transport stops reading for good at one message that is too large, drops batches,
// and leaves a client waiting for the answer to a request that it finds malformed.
import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  RequestIdSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { parseJson } from '../../tools/arguments.ts';
import { LIMITS } from '../http/limits.ts';

const NEWLINE = 0x0a;
const MAX_BATCH = 100;
const Asked = z.object({ id: RequestIdSchema, method: z.unknown().nonoptional() });

export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  private parts: Buffer[] = [];
  private length = 0;

  constructor(
    private readonly input: Readable,
    private readonly output: Writable,
  ) {}

  async start(): Promise<void> {
    this.input.on('data', this.take).on('error', (error) => this.onerror?.(error));
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => this.output.write(`${JSON.stringify(message)}\n`, () => resolve()));
  }

  async close(): Promise<void> {
    this.input.off('data', this.take).pause();
    this.onclose?.();
  }

  private readonly take = (chunk: Buffer): void => {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, end < 0 ? undefined : end);
      this.length += part.length;
      if (this.length <= LIMITS.bodyBytes) this.parts.push(part);
      if (end < 0) return;
      this.endLine();
      start = end + 1;
    }
  };

  private endLine(): void {
    const { parts, length } = this;
    [this.parts, this.length] = [[], 0];
    if (length > LIMITS.bodyBytes)
      return this.refuse(
        undefined,
        `The message is larger than the limit of ${LIMITS.bodyBytes} bytes. Send less at a time.`,
      );
    // Trimming also takes off a carriage return, and the byte-order mark that PowerShell starts with.
    const line = Buffer.concat(parts).toString().trim();
    if (line === '') return;
    const parsed = parseJson(line);
    if (parsed === undefined) return this.onerror?.(new SyntaxError('The line is not JSON.'));
    const messages = [parsed].flat();
    if (messages.length > MAX_BATCH)
      return this.refuse(undefined, `A batch holds at most ${MAX_BATCH} messages. Split it.`);
    for (const message of messages) this.deliver(message);
  }

  private deliver(given: unknown): void {
    const message = JSONRPCMessageSchema.safeParse(given).data;
    if (message) return this.onmessage?.(message);
    const asked = Asked.safeParse(given).data;
    if (asked)
      this.refuse(
        asked.id,
        'This is not a JSON-RPC 2.0 request. Send only jsonrpc, id, method and an object as params.',
      );
    else this.onerror?.(new TypeError('The line is not a JSON-RPC message.'));
  }

  private refuse(id: string | number | undefined, message: string): void {
    this.onerror?.(new RangeError(message));
    void this.send({ jsonrpc: '2.0', id, error: { code: ErrorCode.InvalidRequest, message } });
  }
}
