// A plugin runs here, apart from the server: nothing that it prints, throws or blocks on can reach the MCP stream.
import { basename } from 'node:path';
import { inspect } from 'node:util';
import { ToolError } from '../../replies/reply.ts';
import { createDesktop, DeskwireError, TOOL_ERRORS } from '../client/desktop.ts';
import { processPeer } from '@deskwire/runtime/rpc';
import { placeOf } from './define.ts';
import { importPlugin } from './import.ts';
import { toOutput } from './output.ts';
import type { PluginHandlers, ServerHandlers } from './process.ts';
import { type Loaded, readRecords } from './records.ts';

const LONGEST_MESSAGE = 4000;

let tools = new Map<string, Loaded>();

function failure(tool: string, error: unknown): ToolError {
  if (error instanceof ToolError) return error;
  const message = (error instanceof Error ? error.message : typeof error === 'string' ? error : inspect(error)).slice(
    0,
    LONGEST_MESSAGE,
  );
  if (error instanceof DeskwireError && /^[A-Z]\w{1,40}$/.test(error.code))
    return new ToolError(error.code, message.replace(`${error.code}: `, ''));
  const place = placeOf(error);
  return new ToolError('InternalError', `${tool} failed${place ? ` at ${basename(place)}` : ''}: ${message}`);
}

function stray(error: unknown): void {
  console.error(error);
  const name = error instanceof Error ? error.name : typeof error;
  server.ask('stray', { name, place: placeOf(error) }).catch(() => undefined);
}

const handlers: PluginHandlers = {
  async load(file) {
    try {
      tools = readRecords(file, await importPlugin(file));
      return [...tools.values()].map(({ listing }) => listing);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      process.removeAllListeners('uncaughtException').removeAllListeners('unhandledRejection');
      // Node now prints the file and the line, and ends the process.
      void Promise.reject(error);
      return new Promise(() => undefined);
    }
  },
  async run({ call, name, given, setting }, signal) {
    try {
      const tool = tools.get(name.toLowerCase());
      if (!tool) throw new ToolError('NotFound', `${name} is no longer in its plugin. Start the server again.`);
      const args = await tool.input.read(given);
      if (!setting) return { lines: [] };
      signal.throwIfAborted();
      const desktop = createDesktop(setting, (request, own) => server.ask('step', { call, request }, { signal: own }));
      return toOutput(name, await tool.run(args, { desktop, signal }));
    } catch (error) {
      throw failure(name, error);
    }
  },
  ping: () => undefined,
};

const server = processPeer<ServerHandlers>(process, handlers, TOOL_ERRORS);

process.on('uncaughtException', stray).on('unhandledRejection', stray);
process.on('disconnect', () => process.exit());
// Ctrl+C reaches every process of the terminal, and the server decides when this one ends.
process.on('SIGINT', () => undefined);
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
