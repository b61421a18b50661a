import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, win32 } from 'node:path';
import { findUser } from '@deskwire/mcp-server/hosts/wsl/windows-side';
import { inWsl } from '@deskwire/mcp-server/hosts/wsl/wslpath';
import { runCommand } from '@deskwire/runtime/command';
import { homeFolder } from '@deskwire/runtime/environment';
import { SetupError } from '@deskwire/runtime/text-file';
import { Command } from 'commander';
import { GREETING, type Told, tellStory, tellStoryTo } from '../story.ts';
import { McpClient, type ToolReply } from '../testbed/client.ts';
import { Testbed } from '../testbed/testbed.ts';

function show(tool: string, input: object, reply: ToolReply): void {
  console.log(`> ${tool} ${JSON.stringify(input)}\n${reply.text}\n`);
}

/** Windows' folder for temporary files, as this program and as Windows name it. */
async function windowsTemp(): Promise<{ here: string; windows: string }> {
  if (!inWsl()) return { here: realpathSync.native(tmpdir()), windows: realpathSync.native(tmpdir()) };
  const { linux, windows } = (await findUser()).folder;
  return { here: join(dirname(linux), 'Temp'), windows: win32.join(win32.dirname(windows), 'Temp') };
}

/** Through the same agent as the user's own clients, whichever hosts their config names. */
async function onThisDesktop(): Promise<Told> {
  const temp = await windowsTemp();
  const scratch = mkdtempSync(join(temp.here, 'deskwire-'));
  try {
    const config = join(scratch, 'config.toml');
    writeFileSync(config, '[hosts.local]\nlocal = true\n');
    await using client = await McpClient.start(config, {
      ...process.env,
      DESKWIRE_LOCAL_DESKTOP: 'on',
      DESKWIRE_HOME: homeFolder(process.env),
    });
    const first = await client.call('DisplayInventory');
    if (first.isError) throw new SetupError(first.text);
    const windowsPath = (local: string): string => win32.join(temp.windows, relative(temp.here, local));
    return await tellStoryTo(client, { scratch, windowsPath, isUsers: true }, show);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 20 });
  }
}

async function onTheRig(): Promise<Told> {
  const testbed = await Testbed.open();
  process.once('SIGINT', () => void testbed.close().finally(() => process.exit(130)));
  return tellStory(testbed, show).finally(() => testbed.close());
}

async function demo({ out }: { out: string }): Promise<void> {
  const { saved, screenshot } = await (process.platform === 'win32' || inWsl() ? onThisDesktop() : onTheRig());
  if (!screenshot) throw new Error('The Screenshot reply held no image.');
  const file = resolve(screenshot.mimeType === 'image/png' ? out : out.replace(/\.png$/, '.jpg'));
  writeFileSync(file, screenshot.bytes);
  console.log(`The file that Notepad saved holds: ${saved}\nThe screenshot is ${file}`);
  if (saved !== GREETING) throw new Error(`That is not what was typed: ${GREETING}`);
}

await runCommand(
  new Command('demo')
    .description(
      'Drives Notepad through a real MCP client: on this desktop on Windows and in WSL, on the rig elsewhere.',
    )
    .option('--out <file>', 'where to save the screenshot', 'demo.png')
    .action(demo),
);
