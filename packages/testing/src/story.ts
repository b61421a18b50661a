import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '@deskwire/runtime/encoding';
import { poll } from './poll.ts';
import { McpClient, type ToolReply } from './testbed/client.ts';
import type { Machine } from './testbed/machine.ts';
import type { Testbed } from './testbed/testbed.ts';

export const GREETING = '你好，世界 🌍';

type Show = (tool: string, input: object, reply: ToolReply) => void;

export interface Told {
  /** What the file holds in the end. */
  saved: string;
  screenshot: ToolReply['image'];
}

export interface Stage extends Pick<Machine, 'scratch' | 'windowsPath'> {
  /** Whether Notepad may hold the user's own documents. */
  isUsers: boolean;
}

export async function tellStory({ machine, config }: Testbed, show: Show): Promise<Told> {
  await using client = await McpClient.start(config);
  const windowsPath = (local: string): string => machine.windowsPath(local);
  return await tellStoryTo(
    client,
    { scratch: machine.scratch, windowsPath, isUsers: process.platform === 'win32' },
    show,
  );
}

/** Opens Notepad on a file of its own, types, maximises, takes a screenshot and saves. */
export async function tellStoryTo(client: McpClient, stage: Stage, show?: Show): Promise<Told> {
  const name = `deskwire-demo-${process.pid}.txt`;
  const file = join(stage.scratch, name);
  // The byte-order mark makes every Notepad save it as UTF-8.
  writeFileSync(file, '\ufeff');
  async function call(tool: string, input: Record<string, unknown> = {}): Promise<ToolReply> {
    const reply = await client.call(tool, input);
    show?.(tool, input, reply);
    if (reply.isError) throw new Error(`${tool} failed: ${reply.text}`);
    return reply;
  }

  await call('App', { mode: 'launch_executable', executable: 'notepad', args: [stage.windowsPath(file)] });
  // Every step names the window by this file, so that no document of the user's can be touched.
  const window = name.replace('.txt', '');
  await poll('Notepad', async () => (await client.ok('App', { mode: 'list', name: window })).includes('handle'));
  await call('Type', { text: GREETING, window });
  await call('App', { mode: 'maximize', name: window });
  const { image } = await call('Screenshot');
  await call('Shortcut', { shortcut: 'ctrl+s', window });
  const saved = await poll('Notepad to save', () => decodeText(readFileSync(file)) || undefined);
  // Windows 11 opens the file as a tab beside the user's own, so there only that tab is closed.
  if (stage.isUsers) await call('Shortcut', { shortcut: 'ctrl+w', window });
  else await call('App', { mode: 'close', name: window });
  return { saved, screenshot: image };
}
