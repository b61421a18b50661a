import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodePicture } from '../../pictures.ts';
import { installComputerUse } from '../../rig/peers.ts';
import { McpClient, type ToolReply } from '../../testbed/client.ts';
import { StdioRelay } from '../../testbed/stdio-relay.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { type Sample, timed } from '../measure.ts';

/** computer-use-mcp, in Windows Node, behind the same MCP client as Deskwire. */
export class ComputerUse implements AsyncDisposable {
  private imageWidth: number | undefined;

  private constructor(
    private readonly client: McpClient,
    private readonly waits: string,
  ) {}

  static async start({ machine }: Testbed): Promise<ComputerUse> {
    const [folder, waits] = [join(machine.scratch, 'computer-use'), join(machine.scratch, 'computer-use-waits')];
    symlinkSync(await installComputerUse(), folder, 'junction');
    writeFileSync(waits, '0\n');
    const meter = pathToFileURL(machine.windowsPath(join(machine.testingDist, 'bench-waits.js')), { windows: true });
    const main = machine.windowsPath(join(folder, 'node_modules', 'computer-use-mcp', 'dist', 'main.js'));
    const [args, env] = [['--import', meter.href, main], { DESKWIRE_BENCH_WAITS: machine.windowsPath(waits) }];
    if (process.platform === 'win32') return new ComputerUse(await McpClient.connect(args, env), waits);
    const [, ...relayed] = (await StdioRelay.start(machine, env)).command([machine.node, ...args]);
    return new ComputerUse(await McpClient.connect(relayed), waits);
  }

  async do(action: string, input: Record<string, unknown> = {}): Promise<ToolReply> {
    const reply = await this.client.call('computer', { action, ...input });
    if (reply.isError) throw new Error(`${action} failed: ${reply.text}`);
    return reply;
  }

  /** Turns a point on the screen into one in its screenshots, which is how it takes them. */
  async placing(screenWidth: number): Promise<(point: readonly number[]) => number[]> {
    this.imageWidth ??= (await decodePicture(await this.do('get_screenshot'))).width;
    const scale = this.imageWidth / screenWidth;
    return (point) => point.map((value) => Math.round(value * scale));
  }

  /** Times some calls, and the fixed waits within them. */
  async timed(work: () => Promise<unknown>): Promise<Sample> {
    const waited = (): number => Number(readFileSync(this.waits, 'utf8').trimEnd().split('\n').at(-1));
    const before = waited();
    return { ms: await timed(work), waitedMs: waited() - before };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.client[Symbol.asyncDispose]();
  }
}
