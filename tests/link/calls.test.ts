import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Caller, Fault, LIMITS } from '@deskwire/protocol';
import { poll } from '@deskwire/testing/poll';
import { describe, expect, test } from 'vitest';
import { dial, gate, linked, PRESS, WAIT } from './harness.ts';

const DONE = { busy: false, effects: [] };
const WINDOW = {
  handle: 7,
  title: '测试 🧪',
  kind: 'app',
  process: 'a.exe',
  pid: 1,
  rect: { left: -1, top: 0, right: 1, bottom: 1 },
  state: 'normal',
  enabled: true,
  hung: false,
  owner: 0,
} as const;

describe('calls', () => {
  test('run side by side, with progress', async () => {
    const slow = gate();
    const { caller } = await linked({
      'keys.press': async (_, call) => {
        call.progress({ done: 1, total: 2 });
        await slow.opened;
        return DONE;
      },
    });
    const progress: unknown[] = [];
    const pressed = caller.call('keys.press', PRESS, { ...WAIT, onProgress: (step) => progress.push(step) });
    expect(await caller.call('displays.list', {}, WAIT)).toEqual({ displays: [] });
    slow.open();
    expect(await pressed).toEqual(DONE);
    expect(progress).toEqual([{ done: 1, total: 2 }]);
  });

  test('carry an image larger than a frame, in chunks', async () => {
    const bytes = randomBytes(LIMITS.frameBytes + 1000);
    const picture = {
      bytes,
      format: 'png' as const,
      size: { width: 1, height: 1 },
      area: WINDOW.rect,
      blank: false,
      displays: [],
      windows: [],
      foreground: 0,
    };
    const { caller } = await linked({ 'screen.capture': () => picture });
    const result = await caller.call('screen.capture', { scale: 1, annotate: false }, WAIT);
    expect(bytes.equals(result.bytes)).toBe(true);
  });

  test('stream effects to their own client only, and hand its working windows back', async () => {
    const received: unknown[] = [];
    const { caller, link } = await linked({
      'displays.list': (_, call) => {
        received.push(call.workingWindows);
        call.workingWindows = [WINDOW];
        call.notify([{ kind: 'opened', window: WINDOW }]);
        return { displays: [] };
      },
    });
    const other = new Caller(link, 'other');
    await caller.call('displays.list', {}, WAIT);
    expect([caller.takeEffects(), caller.takeEffects(), other.takeEffects()]).toEqual([
      [{ kind: 'opened', window: WINDOW }],
      [],
      [],
    ]);
    await caller.call('displays.list', {}, WAIT);
    expect(received).toEqual([undefined, [WINDOW]]);
  });

  test('bring a fault back with its facts', async () => {
    const { caller } = await linked({ 'keys.press': () => Promise.reject(new Fault('elevated', { window: WINDOW })) });
    await expect(caller.call('keys.press', PRESS, WAIT)).rejects.toMatchObject({
      code: 'InputBlockedError',
      facts: { window: WINDOW },
    });
  });

  test('are validated by the agent', async () => {
    const { caller, state } = await linked();
    await expect(caller.call('keys.press', { ...PRESS, repeat: 101 }, WAIT)).rejects.toMatchObject({
      code: 'InvalidArgument',
    });
    expect(state.presses).toBe(0);
  });

  test('that the agent lacks are Unsupported', async () => {
    const { caller } = await linked();
    await expect(caller.call('windows.list', {}, WAIT)).rejects.toMatchObject({
      code: 'Unsupported',
      facts: { method: 'windows.list' },
    });
  });

  test('are cancelled at the agent', async () => {
    const signal = gate<AbortSignal>();
    const { caller } = await linked({ 'keys.press': (_, call) => new Promise(() => signal.open(call.signal)) });
    const cancel = new AbortController();
    const pressed = caller.call('keys.press', PRESS, { ...WAIT, signal: cancel.signal });
    const theirs = await signal.opened;
    cancel.abort();
    await expect(pressed).rejects.toMatchObject({ code: 'Cancelled' });
    await poll('the cancellation', () => theirs.aborted);
    expect(theirs.reason).toMatchObject({ code: 'Cancelled' });
  });

  test("end at their deadline, with the agent's account if it gives one", async () => {
    const { caller } = await linked({
      'keys.press': async (_, call) => {
        await once(call.signal, 'abort');
        throw call.signal.reason;
      },
      'window.arrange': () => new Promise(() => undefined),
    });
    await caller.call('displays.list', {}, WAIT);
    await expect(caller.call('keys.press', PRESS, { timeoutMs: 2000 })).rejects.toMatchObject({ code: 'Timeout' });
    await expect(caller.call('window.arrange', { action: 'close' }, { timeoutMs: 200 })).rejects.toMatchObject({
      code: 'OutcomeUnknown',
    });
  });

  test('past the limit on one link are refused', async () => {
    const slow = gate();
    const { caller } = await linked({ 'keys.press': () => slow.opened.then(() => DONE) });
    const allowed = Array.from({ length: LIMITS.callsPerLink }, () => caller.call('keys.press', PRESS, WAIT));
    await expect(caller.call('keys.press', PRESS, WAIT)).rejects.toMatchObject({ code: 'LimitExceeded' });
    slow.open();
    expect(await Promise.all(allowed)).toHaveLength(LIMITS.callsPerLink);
  });
});

describe('an action runs at most once', () => {
  test('when its reply is lost, the result is fetched', async () => {
    const { caller, proxy, state } = await linked();
    await caller.call('displays.list', {}, WAIT);
    proxy.stall('toServer');
    const pressed = caller.call('keys.press', PRESS, WAIT);
    await poll('the press', () => state.presses === 1);
    proxy.cut();
    expect(await pressed).toEqual(DONE);
    expect(state.presses).toBe(1);
  });

  test('when it is still running, the new link gets its reply', async () => {
    const [started, slow] = [gate(), gate()];
    let runs = 0;
    const { caller, proxy, link } = await linked({
      'keys.press': () => {
        runs += 1;
        started.open();
        return slow.opened.then(() => DONE);
      },
    });
    const pressed = caller.call('keys.press', PRESS, WAIT);
    await started.opened;
    proxy.cut();
    await once(link, 'up');
    await caller.call('displays.list', {}, WAIT);
    slow.open();
    expect(await pressed).toEqual(DONE);
    expect(runs).toBe(1);
  });

  test('when it arrives over the old link after OutcomeUnknown, it does not start', async () => {
    const { proxy, state, key } = await linked();
    const impatient = new Caller(
      dial({ address: proxy.address, key, timing: { heartbeatMs: 200, missedHeartbeats: 3 } }),
      '',
    );
    await impatient.call('displays.list', {}, WAIT);
    proxy.stall('toAgent');
    await expect(impatient.call('keys.press', PRESS, WAIT)).rejects.toMatchObject({
      code: 'OutcomeUnknown',
      facts: { why: 'forgotten' },
    });
    proxy.resume('toAgent');
    await impatient.call('displays.list', {}, WAIT);
    expect(state.presses).toBe(0);
  });

  test('when a stalled link delivers it past its deadline, it does not start', async () => {
    const { caller, proxy, state } = await linked();
    await caller.call('displays.list', {}, WAIT);
    proxy.stall('toAgent');
    await expect(caller.call('keys.press', PRESS, { timeoutMs: 1500 })).rejects.toMatchObject({
      code: 'OutcomeUnknown',
    });
    proxy.resume('toAgent');
    await caller.call('displays.list', {}, WAIT);
    expect(state.presses).toBe(0);
  });

  test('when its result has expired, the outcome is unknown', async () => {
    const { caller, proxy, state } = await linked({}, { keepResultMs: 1 });
    await caller.call('displays.list', {}, WAIT);
    proxy.stall('toServer');
    const pressed = caller.call('keys.press', PRESS, WAIT);
    await poll('the press', () => state.presses === 1);
    await sleep(5);
    proxy.cut();
    await expect(pressed).rejects.toMatchObject({ code: 'OutcomeUnknown' });
    expect(state.presses).toBe(1);
  });
});

describe('a dropped link', () => {
  test('is dialled again with growing pauses, and a read is asked again', async () => {
    const { caller, proxy } = await linked();
    await caller.call('displays.list', {}, WAIT);
    proxy.stall('toAgent');
    const read = caller.call('displays.list', {}, WAIT);
    await poll('the call', () => proxy.heldBytes('toAgent') > 0);
    proxy.refusing = true;
    proxy.cut();
    await poll('five attempts', () => proxy.attempts.length > 6);
    proxy.refusing = false;
    expect(await read).toEqual({ displays: [] });
    // A slow machine can only lengthen a pause.
    expect(proxy.attempts[6]! - proxy.attempts[5]!).toBeGreaterThan(500);
  });

  test('that stays down ends an action as OutcomeUnknown', async () => {
    const { caller, proxy, state } = await linked({}, { recoveryMs: 200 });
    await caller.call('displays.list', {}, WAIT);
    proxy.stall('toServer');
    const pressed = caller.call('keys.press', PRESS, WAIT);
    await poll('the press', () => state.presses === 1);
    proxy.refusing = true;
    proxy.cut();
    await expect(pressed).rejects.toMatchObject({ code: 'OutcomeUnknown', facts: { why: 'unreachable' } });
  });

  test('is noticed by its missing heartbeats, on both sides', async () => {
    const { caller, proxy, link, state } = await linked({}, { heartbeatMs: 50 });
    await caller.call('displays.list', {}, WAIT);
    const down = once(link, 'down');
    proxy.stall('toAgent');
    proxy.stall('toServer');
    expect(await down).toEqual(['no heartbeat']);
    await poll('the agent to notice', () => state.closed.includes('no heartbeat'));
  });
});

describe('an action that has lost its link', () => {
  const timing = { recoveryMs: 300, longestRetryMs: 100, handshakeMs: 1000, heartbeatMs: 100 };
  const RECALL_MS = 1400;

  async function running() {
    const [started, finish] = [gate<AbortSignal>(), gate()];
    const parts = await linked(
      { 'keys.press': (_, call) => (started.open(call.signal), finish.opened.then(() => DONE)) },
      timing,
    );
    const reply = parts.caller.call('keys.press', PRESS, WAIT).catch((error: Fault) => error.code);
    return { ...parts, reply, finish, signal: await started.opened };
  }

  test('is cancelled when its server closed the link and never came back', async () => {
    const { proxy, signal } = await running();
    proxy.refusing = true;
    proxy.cut();
    await once(signal, 'abort');
    expect(signal.reason).toMatchObject({ reason: 'cancelled' });
  });

  test('runs on when its server has recalled it', async () => {
    const { proxy, signal, finish, reply } = await running();
    proxy.cut();
    await sleep(RECALL_MS + 300);
    expect(signal.aborted).toBe(false);
    finish.open();
    expect(await reply).toEqual(DONE);
  });

  test('runs on when the network only fell silent', async () => {
    const { proxy, signal, state } = await running();
    proxy.refusing = true;
    proxy.halfOpen();
    await poll('the agent to notice', () => state.closed.includes('no heartbeat'));
    await sleep(RECALL_MS + 300);
    expect(signal.aborted).toBe(false);
  });
});
