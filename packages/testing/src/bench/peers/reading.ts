import { ClassicApp } from '../../testbed/classic-app.ts';
import { centreOf } from '../../testbed/fixture.ts';
import { type Contender, medians, type Row, type Sample } from '../measure.ts';
import type { Done } from '../warm-program.ts';
import { type Arena, confirm } from './arena.ts';

/** With the fixture's own form, 200 controls. */
const BUTTONS = 180;
const SOUGHT = 150;

async function manyControls({ testbed }: Arena): Promise<ClassicApp> {
  const app = await ClassicApp.start(testbed);
  await app.tell('addButtons', BUTTONS);
  return app;
}

async function replying(call: () => Promise<string>): Promise<Done & { answer: string }> {
  const started = performance.now();
  const answer = await call();
  return { ms: performance.now() - started, answer };
}

export async function snapshot(arena: Arena): Promise<Row[]> {
  const { deskwire, floor, pywinauto, rounds } = arena;
  await using app = await manyControls(arena);
  const { handle } = await app.tell('state');
  let looks = 0;
  /** One field is changed before each look, so that an answer from memory would not pass. */
  async function confirmed(look: () => Promise<Done>): Promise<Sample> {
    const text = `Look ${++looks}.`;
    await app.tell('setText', ['name', text]);
    const { ms, answer } = await look();
    const seen = JSON.stringify(answer);
    confirm('The buttons that were listed', new Set(seen.match(/Key \d+/g)).size, BUTTONS);
    confirm("The field's text", /Look \d+\./.exec(seen)?.[0], text);
    return ms;
  }
  const [value, bare, peer] = await medians(
    rounds ?? 101,
    () => confirmed(() => replying(() => deskwire.ok('Snapshot', { window: app.title }))),
    () => confirmed(() => floor.ask('snapshot', handle)),
    pywinauto.does((python) => confirmed(() => python.ask('snapshot', handle))),
  );
  const row = { work: 'Snapshot, 200 classic controls', unit: 'ms', value };
  return [
    { ...row, against: pywinauto.name, baseline: peer, limit: 1 / 4 },
    { ...row, against: 'the floor', baseline: bare, limit: 1.25 },
  ];
}

export async function find(arena: Arena): Promise<Row[]> {
  const { deskwire, floor, pywinauto, rounds } = arena;
  await using app = await manyControls(arena);
  const { handle } = await app.tell('state');
  const name = `Key ${SOUGHT}`;
  async function confirmed({ ms, answer }: Done): Promise<Sample> {
    confirm(`The place of ${name}`, answer, centreOf(await app.tell('buttonRect', SOUGHT)));
    return ms;
  }
  const ours: Contender = async () => {
    const { ms, answer } = await replying(() => deskwire.ok('Find', { name, window: app.title }));
    return confirmed({ ms, answer: / at \((\d+),(\d+)\)/.exec(answer)?.slice(1).map(Number) });
  };
  const [value, bare, peer] = await medians(
    rounds ?? 31,
    ours,
    async () => confirmed(await floor.ask('find', [handle, name])),
    pywinauto.does(async (python) => confirmed(await python.ask('find', [handle, name]))),
  );
  const row = { work: 'Find one of them', unit: 'ms', value };
  return [
    { ...row, against: pywinauto.name, baseline: peer, limit: 1 / 5 },
    { ...row, against: 'the floor, which stops at the first match', baseline: bare },
  ];
}
