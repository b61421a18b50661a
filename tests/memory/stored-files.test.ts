// tests/releases/0.1.0 holds files as that release stored them. They must keep opening, so they are never edited.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadSettings } from '@deskwire/mcp-server/config/settings';
import { readFlow } from '@deskwire/mcp-server/automation/flows/flow';
import { readYamlFile } from '@deskwire/mcp-server/automation/flows/yaml-file';
import { Hosts } from '@deskwire/mcp-server/hosts/hosts';
import { CommandLease } from '@deskwire/mcp-server/hosts/command-lease';
import { readProfile } from '@deskwire/mcp-server/automation/profiles/profile';
import { parseJournal } from '@deskwire/mcp-server/automation/run/journal';
import { Caller, Link, Listener } from '@deskwire/protocol';
import { parseAuditLine } from '@deskwire/protocol/model';
import { ROOT } from '@deskwire/testing/checkout';
import { SILENT } from '@deskwire/testing/memory/agent';
import { runServer } from '@deskwire/testing/testbed/command';
import { readAudit } from '@deskwire/win-agent/guards/audit/read';
import { LeaseFile } from '@deskwire/win-agent/guards/lease-file';
import { PauseFile } from '@deskwire/win-agent/guards/stop-switch/pause-file';
import { readLocalKey } from '@deskwire/win-agent/service/control';
import { LOCAL, policyInForce, readKeys } from '@deskwire/win-agent/service/key-store';
import { PairingCodes } from '@deskwire/win-agent/service/pairing-codes';
import { savedAddress, savedHotkeys } from '@deskwire/win-agent/service/settings';
import { plainHome } from '@deskwire/win-agent/service/installation';
import { expect, onTestFinished } from 'vitest';
import { section } from './fleet/harness.ts';
import { test } from './run/harness.ts';

const stored = (...path: string[]) => join(ROOT, 'tests', 'releases', '0.1.0', ...path);
const linesOf = (file: string) => readFileSync(file, 'utf8').trimEnd().split('\n');
/** The stored keys are one digit repeated. */
const key = (digit: number | 'f') => String(digit).repeat(64);
const [VK_LCONTROL, VK_S] = [0xa2, 0x53];
const VIEWER = {
  view_only: true,
  tools: ['Snapshot', 'FileSystem'],
  folders: ['C:\\Work', '~\\Documents'],
  hidden_programs: ['KeePass.exe'],
};
const LEASE = '1I9lY_eCZ9FV2nZZ';

test("the server's config, and its note of a lease", async () => {
  const settings = loadSettings({}, { DESKWIRE_HOME: stored('server') });
  expect(Object.fromEntries(settings.hosts)).toEqual({
    vm: { addresses: [{ host: '127.0.0.1', port: 42_657 }], key: key(3), tags: ['win11', 'office'] },
    lab: { command: ['ssh', '-T', 'me@lab-07', 'deskwire-agent.cmd', 'attach'], cwd: stored('server') },
    kiosk: {
      addresses: [
        { host: 'kiosk.example', port: 8765 },
        { host: '::1', port: 9000 },
      ],
      key: key('f'),
    },
    here: { local: true },
  });
  expect(settings).toMatchObject({
    defaultHost: 'vm',
    tools: { except: [{ names: ['PowerShell', 'Registry'] }] },
    transferFolders: [stored('server', 'exchange')],
    savedTransport: 'sse',
  });
  expect(settings.savedHttp).toEqual({
    transport: 'sse',
    host: '0.0.0.0',
    port: 8123,
    auth_key: `${'q'.repeat(42)}o`,
    ssl_certfile: 'cert.pem',
    ssl_keyfile: 'key.pem',
    stateless_http: true,
    allow_insecure_remote: true,
    ip_allowlist: ['192.0.2.0/24'],
    cors_origins: ['https://app.example.com'],
    allowed_hosts: ['desk.example.com'],
    oauth_client_id: 'example-client',
    oauth_client_secret: 'not-a-real-secret',
  });
  const hosts = new Hosts(settings, SILENT);
  expect(new CommandLease(settings.home, hosts.choose('vm')).read()).toBe(LEASE);
  await hosts.close();
});

test('a recorded flow replays every step', async ({ rack, project }) => {
  const box = await rack.box();
  rack.write(section('vm', box));
  const file = stored('server', 'flows', 'recorded.yaml');
  expect(readFlow(file)).toMatchObject({ name: 'recorded', window: 'Editor' });
  expect(await project.run(file)).toMatchObject({ status: 0 });
  expect(box.typed).toBe('Grüße: 007');
  expect(box.window.received.filter((event) => event.kind !== 'character')).toMatchObject([
    { key: { vk: VK_LCONTROL }, down: true },
    { key: { vk: VK_S }, down: true },
    { key: { vk: VK_S }, down: false },
    { key: { vk: VK_LCONTROL }, down: false },
    { button: 'left', down: true, at: { x: 110, y: 120 } },
    { button: 'left', down: false, at: { x: 300, y: 300 } },
  ]);
});

interface WrittenTool {
  description: string;
  params?: Record<string, object>;
  steps: { Act?: object; Find?: object; Read?: object; check?: object; save?: string }[];
  returns?: string;
}

test('a drafted profile keeps every field of every tool, and a server accepts it', async ({ rack }) => {
  const file = stored('project', 'profile.yaml');
  const { tools } = readYamlFile(file)!.data as { tools: Record<string, WrittenTool> };
  const asRead = ({ check, save, ...call }: WrittenTool['steps'][number]) =>
    check ? { check, save } : { tool: Object.keys(call)[0], args: Object.values(call)[0] };
  expect(readProfile(file)).toMatchObject(
    Object.entries(tools).map(([name, { description, params = {}, steps, returns }]) => ({
      name,
      description,
      window: 'Fixture Cphc0f',
      params: Object.entries(params).map(([name, fields]) => ({ name, ...fields })),
      steps: steps.map(asRead),
      returns,
    })),
  );
  rack.write();
  const { status, stdout } = await runServer(['profile', 'check', file, '--config', rack.config]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^17 tools:\n[^]*SetVolume\(number: number\)/)]);
});

test('a journal keeps every field, and its run resumes without repeating a row', async ({ rack, project }) => {
  const journal = stored('project', 'orders.csv.journal');
  const [header, ...entries] = linesOf(journal).map((line) => JSON.parse(line));
  expect(parseJournal(journal, readFileSync(journal, 'utf8'))).toEqual({ salt: header.salt, entries });

  const box = await rack.box();
  rack.write(section('vm', box));
  cpSync(stored('project'), project.folder, { recursive: true });
  const resume = { each: project.path('orders.csv'), resume: true };
  const { status, output } = await project.run(project.path('orders.yaml'), resume);
  expect(output).toContain('Held back: orders [line 4]. It did not get past step 2 on "vm" at 2027-01-02T09:07:19');
  expect(output).toContain('1 held back, 1 passed, 2 done earlier');
  expect(output, 'the flow is known to be the same').not.toContain('has been edited');
  expect([status, box.typed]).toEqual([1, 'Zoë;3333;']);
});

test("the agent's keys, their limits and its settings", () => {
  const home = plainHome(stored('agent'));
  expect(readKeys(home)).toEqual([
    { name: 'test', key: key(1) },
    { name: 'laptop', key: key(3) },
    { name: 'viewer', key: key(5) },
  ]);
  const policies = ['laptop', 'viewer', LOCAL.link].map((name) => policyInForce(home, name));
  expect(policies).toEqual([{}, VIEWER, { hidden_programs: ['Bank.exe'] }]);
  expect(readLocalKey(home)).toBe(key(6));
  expect(savedAddress(home)).toEqual({ host: '0.0.0.0', port: 9000 });
  expect(savedHotkeys(home)).toEqual({ pause: 'ctrl+alt+p', resume: 'ctrl+alt+r' });
});

test('a used pairing code stays used, and an open one gives a key with its limits until it expires', async ({
  project,
}) => {
  cpSync(stored('agent'), project.folder, { recursive: true });
  const home = plainHome(project.folder);
  const expires = 1_798_881_439_065;
  let now = expires + 1;
  const codes = new PairingCodes(home, () => now);
  const listener = new Listener({ software: 'test', credentials: () => codes.credentials(), handlers: {} });
  const address = await listener.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => listener.close());
  const redeem = (secret: string) => {
    const link = new Link({ address, key: secret, software: 'test' });
    return new Caller(link, '')
      .call('pairing.redeem', { client: 'tablet' }, { timeoutMs: 30_000 })
      .finally(() => link.close());
  };
  await expect(redeem(key(2))).rejects.toMatchObject({ facts: { how: 'used' } });
  await expect(redeem(key(4))).rejects.toMatchObject({ facts: { how: 'expired' } });
  now = expires;
  expect(policyInForce(home, (await redeem(key(4))).name)).toEqual(VIEWER);
});

test("the agent's lease and pause", () => {
  const home = plainHome(stored('agent'));
  expect(new LeaseFile(home, SILENT).read()).toMatchObject({
    id: LEASE,
    client: '["laptop",""]',
    key: 'laptop',
    who: 'ann@laptop, deskwire call',
    seconds: 900,
  });
  expect(new PauseFile(home, SILENT).read()).toEqual({ how: 'link', by: 'key laptop', since: 1_798_880_840_035 });
});

test('every line of the audit log, with every field', async () => {
  const file = stored('agent', 'logs', 'audit.jsonl');
  const { lines, damaged } = await readAudit([file], { limit: 100 }, new AbortController().signal);
  expect([lines.length, damaged]).toEqual([26, 0]);
  expect(lines.toReversed().map(parseAuditLine)).toEqual(linesOf(file).map((line) => JSON.parse(line)));
});
