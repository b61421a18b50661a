import { Caller, Link } from '@deskwire/protocol';
import type { Rect, WindowInfo } from '@deskwire/protocol/model';
import type { MemoryDesktop } from '@deskwire/testing/memory/desktop';
import type { MemoryHost } from '@deskwire/testing/memory/host';
import { BLANKED_GREY } from '@deskwire/win-agent/model/frame';
import { changePolicy } from '@deskwire/win-agent/service/key-store';
import { captureFor } from '@deskwire/win-agent/desktop/windows/hidden';
import { expect, onTestFinished } from 'vitest';
import { test, typedIn } from '../harness.ts';

const RIGHT = { left: 550, top: 100, right: 750, bottom: 400 };
const [inEditor, inVault] = [
  [200, 200],
  [600, 200],
];
const VAULT = { process: 'KeePass.exe', rect: RIGHT };
const REFUSED = /^PolicyDenied: the windows of "KeePass.exe" are hidden from this key/m;

const hide = (host: MemoryHost) => changePolicy(host.agent.home, 'test', { hidden_programs: ['keepass'] });

test('every way of naming a hidden window is refused, and nothing reaches it', async ({ host, desktop, run }) => {
  const vault = desktop.open('Secret vault', VAULT);
  const ref = /#\d+/.exec(await run('Snapshot'))?.[0];
  hide(host);
  const byName = ['keepass', String(vault.handle), 'active'].flatMap((window) => [
    ...['Snapshot', 'Screenshot', 'Read'].map((tool) => [tool, { window }] as const),
    ['Find', { window, name: 'x' }] as const,
    ['Act', { window, target: 'x' }] as const,
    ['Type', { window, text: 'x' }] as const,
    ['Shortcut', { window, shortcut: 'enter' }] as const,
    ...['text_exists', 'active_window'].map(
      (condition) => ['WaitFor', { condition, window_name: window, text: 'x' }] as const,
    ),
    ...['switch', 'minimize', 'close'].map((mode) => ['App', { mode, name: window }] as const),
  ]);
  const others = [
    ['Snapshot', {}],
    ['Type', { text: 'x' }],
    ['Shortcut', { shortcut: 'win+down' }],
    ['Act', { target: ref, action: 'invoke', via: 'uia' }],
    ['Click', { label: ref }],
    ['Click', { loc: inVault }],
    ['Type', { text: 'x', loc: inVault }],
    ['Scroll', { loc: inVault }],
    ['Move', { loc: inVault }],
    ['MultiSelect', { locs: [inVault] }],
    ['MultiEdit', { locs: [[...inVault, 'x']] }],
  ] as const;
  // After a switch that failed, keys with no window go nowhere, so those come first.
  for (const [tool, input] of [...others, ...byName])
    expect(await run(tool, input), `${tool} ${JSON.stringify(input)}`).toMatch(REFUSED);
  desktop.open('Editor');
  expect(await run('Move', { from_loc: inEditor, loc: inVault, drag: true })).toMatch(REFUSED);
  expect(await run('Move', { from_loc: inVault, loc: inEditor, drag: true })).toMatch(REFUSED);
  // A guess at its title is not confirmed.
  expect(await run('App', { mode: 'switch', name: 'Secret' })).toMatch(/no window matches/);
  expect(desktop.sent).toEqual([]);
  expect(desktop.triedWays).toEqual([]);
  expect(desktop.stack).toContainEqual(expect.objectContaining({ title: 'Secret vault', state: 'normal' }));
  expect(await run('Click', { loc: inEditor })).toMatch(/^Result: clicked/m);
});

test('a hidden window that comes up midway gets no keys, click or drop', async ({ host, desktop, run }) => {
  hide(host);
  const editor = desktop.open('Editor', { rect: { left: 0, top: 0, right: 800, bottom: 600 } });
  const text = 'x'.repeat(1500);
  for (const [tool, input, after, reply] of [
    ['Type', { text, window: 'Editor' }, 1, /^FocusLostError: .*hidden by policy/m],
    ['Click', { loc: inVault }, 1, /^OccludedError: .*hidden by policy/m],
    ['Move', { from_loc: inEditor, loc: inVault, drag: true }, 4, REFUSED],
  ] as const) {
    const due = desktop.sent.length + after;
    desktop.onSend = () => {
      if (desktop.sent.length === due) desktop.open('Secret vault', VAULT);
    };
    const answer = await run(tool, input);
    expect(answer).toMatch(reply);
    expect(answer).not.toContain('Secret');
    const [vault = editor] = desktop.stack;
    expect(vault).toMatchObject({ title: 'Secret vault', received: [] });
    desktop.close(vault);
    await run('App', { mode: 'list' });
  }
  expect(typedIn(editor).length).toBeLessThan(text.length);
  expect(editor.received.at(-1)).toMatchObject({ kind: 'button', down: false, at: { x: 200, y: 200 } });
});

test('nothing that the link carries has a hidden title, dialog text or control name', async ({ host, desktop }) => {
  const link = new Link({ address: host.agent.address, key: host.agent.key, software: 'test' });
  onTestFinished(() => link.close());
  const caller = new Caller(link, 'direct');
  const options = { timeoutMs: 20_000 };
  desktop.controls.dialogContent = () => ({ text: 'Secret question', buttons: ['Secret answer'] });
  desktop.open('Editor');
  const vault = desktop.open('Secret vault', VAULT);
  desktop.controls.focused = (id) =>
    id === desktop.stack.find(({ title }) => title === 'Editor')?.handle
      ? undefined
      : { id, control: { type: 'Edit', name: 'Secret field', enabled: true } };
  await caller.call('window.arrange', { window: 'vault', action: 'switch' }, options);

  hide(host);
  const frames: unknown[] = [];
  (await link.connect()).channel.on('frame', (frame) => frame.t !== 'chunk' && frames.push(frame));
  vault.title = 'Secret vault, renamed';
  desktop.onSend = () => {
    if (desktop.sent.at(-1)?.events[0]?.kind !== 'button') return;
    desktop.open('Secret picker', { kind: 'dialog', process: 'PickerHost.exe', owner: vault.handle, rect: RIGHT });
  };
  const { effects } = await caller.call(
    'pointer.click',
    { at: { x: 200, y: 200 }, button: 'left', clicks: 1 },
    options,
  );
  expect(effects).toContainEqual({ kind: 'opened', window: expect.objectContaining({ title: '(hidden by policy)' }) });
  desktop.open('Secret prompt', { ...VAULT, kind: 'dialog' });
  await caller.call('windows.list', { window: 'Secret vault' }, options);
  expect(caller.takeEffects()).toContainEqual(expect.objectContaining({ kind: 'opened' }));
  await caller.call('screen.capture', { scale: 0.1, annotate: true }, options);
  await caller.call('ui.snapshot', { window: '*', exclude: [], budget: 50, dom: false, words: false }, options);
  await expect(caller.call('window.arrange', { window: 'absent', action: 'close' }, options)).rejects.toThrow(
    'windowNotFound',
  );
  expect(JSON.stringify(frames)).toContain('"workingWindows":[{');
  expect(JSON.stringify(frames)).not.toContain('Secret');
});

test("a hidden window is left out of other programs' trees, as a taskbar button and as a dialog", async ({
  host,
  desktop,
  run,
}) => {
  desktop.open('', { kind: 'taskbar', rect: { left: 0, top: 560, right: 800, bottom: 600 } });
  const editor = desktop.open('Editor');
  desktop.open('Secret vault', { ...VAULT, kind: 'dialog', owner: editor.handle });
  desktop.toFront(editor);
  const ui = desktop.openUi();
  const childrenOf = (window: WindowInfo) =>
    (window.kind === 'taskbar' ? ['Secret vault - 1 running window', 'Start'] : ['Secret vault', 'Tools']).map(
      (name, index) => ({
        ...ui.root(window),
        address: { source: 'uia' as const, host: window.handle, path: [window.handle, index] },
        type: window.kind === 'taskbar' ? 'Button' : 'Window',
        name,
      }),
    );
  desktop.openUi = () => ({
    ...ui,
    root: (window) => ({ ...ui.root(window), children: () => ({ items: childrenOf(window) }) }),
    at: (window) => childrenOf(window)[0],
  });
  expect(await run('Snapshot')).toMatch(/Window "Secret vault"[^]*Button "Secret vault/);
  hide(host);
  const snapshot = await run('Snapshot');
  expect(snapshot).toMatch(/"Tools"[^]*"Start"/);
  expect(snapshot).not.toContain('Secret');
  expect(await run('Click', { loc: [100, 580] })).toMatch(REFUSED);
  expect(desktop.sent).toEqual([]);
});

const AREA = { left: -2, top: 0, right: 8, bottom: 3 };
const span = (left: number, right: number, top = 0, bottom = 3): Rect => ({ left, top, right, bottom });

function picture(desktop: MemoryDesktop, during: () => unknown = () => undefined): string[] {
  desktop.screen.capture = () => {
    during();
    return { width: 10, height: 3, rgb: Buffer.alloc(90), blank: true, [Symbol.dispose]: () => undefined };
  };
  const { rgb } = captureFor(desktop, ['KeePass.exe'], AREA, [AREA]);
  const pixels = Array.from({ length: 30 }, (_, at) => (rgb[3 * at] === BLANKED_GREY ? '#' : '.')).join('');
  return pixels.match(/.{10}/g) ?? [];
}

test('a capture blanks hidden windows and their menus, but not what is in front', ({ desktop }) => {
  desktop.open('Behind', { rect: AREA });
  desktop.open('Minimised', { ...VAULT, rect: AREA, state: 'minimized' });
  desktop.open('Vault', { ...VAULT, rect: span(-5, 3) });
  desktop.open('Editor', { rect: span(1, 6, 1) });
  desktop.open('', { ...VAULT, kind: 'menu', rect: span(5, 7, 2) });
  desktop.open('', { kind: 'popup', rect: AREA });
  expect(picture(desktop)).toEqual(['#####.....', '###.......', '###....##.']);
});

test('a capture blanks wherever a hidden window may have shown while it was taken', ({ desktop }) => {
  const vault = desktop.open('Vault', { ...VAULT, rect: span(-2, 0, 0, 1) });
  expect(picture(desktop, () => (vault.rect = span(4, 6, 0, 1)))[0]).toBe('########..');
  const cover = desktop.open('Editor', { rect: span(4, 6) });
  expect(picture(desktop)[0]).toBe('..........');
  expect(picture(desktop, () => (cover.rect = span(5, 7)))[0]).toBe('......#...');
  expect(picture(desktop, () => desktop.toFront(vault))[0]).toBe('......##..');
  expect(picture(desktop, () => desktop.close(vault))[0]).toBe('......##..');
  expect(picture(desktop, () => desktop.open('Vault', { ...VAULT, rect: span(0, 1), hung: true }))[0]).toBe(
    '..#.......',
  );
  desktop.open('Vault (Not Responding)', { process: 'dwm.exe', rect: span(2, 3), hung: true });
  expect(picture(desktop)[0]).toBe('..#.#.....');
});
