import { join } from 'node:path';
import { newKey } from '@deskwire/protocol';
import { ROOT } from '../checkout.ts';
import { McpClient } from '../testbed/client.ts';
import { HttpProcess, httpClient } from '../testbed/http-server.ts';
import type { Testbed } from '../testbed/testbed.ts';
import { medians, type Row, type Spread, timed } from './measure.ts';

const ROUNDS = 501;
const BARE = join(ROOT, 'packages', 'testing');
const MODES = [
  { mode: 'sessions', name: 'Streamable HTTP', flags: ['--transport', 'streamable-http'] },
  { mode: 'stateless', name: 'Stateless HTTP', flags: ['--transport', 'streamable-http', '--stateless-http'] },
  { mode: 'sse', name: 'SSE', flags: ['--transport', 'sse'] },
];

function less(spread: Spread, { median }: Spread): Spread {
  return { ...spread, median: spread.median - median, p95: spread.p95 - median };
}

/** What a transport adds is a call's time over it, less the same call's over stdio. Deskwire's guards are on. */
async function added(config: string, { mode, name, flags }: (typeof MODES)[number]): Promise<Row> {
  const key = newKey();
  const guards = ['--host', '127.0.0.1', '--auth-key', key, '--ip-allowlist', '127.0.0.0/8'];
  await using server = await HttpProcess.serve(['--config', config, ...flags, ...guards]);
  await using bareServer = await HttpProcess.start([join(BARE, 'bare-http-server.mjs'), mode]);
  await using remote = await httpClient(server.url, key);
  await using local = await McpClient.start(config);
  await using bareRemote = await httpClient(bareServer.url);
  await using bareLocal = await McpClient.connect([join(BARE, 'bare-server.mjs')]);
  const [overHttp, overStdio, bareOverHttp, bareOverStdio] = await medians(
    ROUNDS,
    () => timed(() => remote.ok('DisplayInventory')),
    () => timed(() => local.ok('DisplayInventory')),
    () => timed(() => bareRemote.ok('echo', { text: 'hello' })),
    () => timed(() => bareLocal.ok('echo', { text: 'hello' })),
  );
  return {
    work: `${name}, added to a call`,
    unit: 'ms',
    value: less(overHttp, overStdio),
    against: 'a bare SDK server',
    baseline: less(bareOverHttp, bareOverStdio),
    limit: 1.5,
  };
}

export async function http({ config }: Testbed): Promise<Row[]> {
  const rows: Row[] = [];
  for (const mode of MODES) rows.push(await added(config, mode));
  return rows;
}
