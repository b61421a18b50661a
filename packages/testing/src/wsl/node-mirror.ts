import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { zip } from '@deskwire/mcp-server/cli/bundle/write';
import { NODE_VERSION } from '@deskwire/mcp-server/hosts/local/agent-files';

export interface NodeMirror extends Disposable {
  /** The variable that sends Deskwire to it. */
  env: Record<string, string>;
  requests: string[];
}

/** A local server laid out like nodejs.org/dist, with one zip. A `tampered` one does not match its digest. */
export async function nodeMirror(program: Uint8Array, { arch = 'x64', tampered = false } = {}): Promise<NodeMirror> {
  const name = `node-v${NODE_VERSION}-win-${arch}`;
  const archive = await zip(
    new Map([
      [`${name}/node_modules/npm/LICENSE`, Buffer.from("npm's licence")],
      [`${name}/LICENSE`, Buffer.from("Node's licence")],
      [`${name}/node.exe`, program],
    ]),
  );
  const digest = createHash('sha256')
    .update(tampered ? 'other bytes' : archive)
    .digest('hex');
  const files = new Map([
    [`/dist/v${NODE_VERSION}/SHASUMS256.txt`, Buffer.from(`${digest}  ${name}.zip\n`)],
    [`/dist/v${NODE_VERSION}/${name}.zip`, archive],
  ]);
  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    response.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = server.address();
  return {
    env: { DESKWIRE_NODE_MIRROR: `http://127.0.0.1:${typeof address === 'object' && address?.port}/dist/` },
    requests,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
