import { ClassicApp } from '../../testbed/classic-app.ts';
import { centreOf } from '../../testbed/fixture.ts';
import { medians, type Row, type Sample, timed } from '../measure.ts';
import { type Arena, confirm, confirmVerified } from './arena.ts';

/** Each click goes to the next, so that no two make a double click. */
const BUTTONS = 6;

export async function act({ testbed, deskwire, computerUse, pywinauto, screen, rounds }: Arena): Promise<Row[]> {
  await using app = await ClassicApp.start(testbed);
  await app.tell('addButtons', BUTTONS);
  await deskwire.ok('App', { mode: 'switch', name: app.title });
  const { handle } = await app.tell('state');
  let clicks = 0;
  async function confirmed(click: (name: string, at: [number, number]) => Promise<Sample>): Promise<Sample> {
    const number = 1 + (clicks++ % BUTTONS);
    const at = centreOf(await app.tell('buttonRect', number));
    app.forget();
    const sample = await click(`Key ${number}`, at);
    await app.tell('state');
    const pressed = app.events({ type: 'notify', code: 0 }).map(({ target }) => target);
    confirm('The buttons that were pressed', pressed, [`Key ${number}`]);
    return sample;
  }
  const [value, python, server] = await medians(
    rounds ?? 31,
    () => confirmed((target) => timed(() => deskwire.ok('Act', { target, window: app.title }))),
    pywinauto.does((peer) => confirmed(async (name) => (await peer.ask('click', [handle, name])).ms)),
    computerUse.does(async (peer) => {
      const place = await peer.placing(screen.width);
      return confirmed((_, at) => peer.timed(() => peer.do('left_click', { coordinate: place(at) })));
    }),
  );
  const row = { work: 'Act on a button, checked, with effects', unit: 'ms', value };
  return [
    { ...row, against: pywinauto.name, baseline: python, limit: 1 / 5 },
    { ...row, against: `${computerUse.name}, unchecked, given the pixel`, baseline: server },
  ];
}

export async function type({ testbed, deskwire, computerUse, floor, rounds }: Arena): Promise<Row[]> {
  await using app = await ClassicApp.start(testbed);
  await deskwire.ok('App', { mode: 'switch', name: app.title });
  await deskwire.ok('Click', { loc: await app.centre('name') });
  const field = await app.tell('handleOf', 'name');
  const text = 'The quick brown fox.'.repeat(5);
  async function confirmed(typing: () => Promise<Sample>): Promise<Sample> {
    await app.tell('setText', ['name', '']);
    const sample = await typing();
    confirm("The field's text", (await app.tell('state')).name, text);
    return sample;
  }
  const [value, bare, peer] = await medians(
    rounds ?? 21,
    () => confirmed(() => timed(async () => confirmVerified(await deskwire.ok('Type', { text })))),
    () => confirmed(async () => (await floor.ask('type', [field, text])).ms),
    computerUse.does((server) => confirmed(() => server.timed(() => server.do('type', { text })))),
  );
  const note =
    "The app takes in computer-use-mcp's keys during its fixed waits, so its time without them leaves out the app's own work, which the floor includes.";
  const row = { work: 'Type 100 characters, verified', unit: 'ms', value };
  return [
    { ...row, against: `${computerUse.name}, unverified`, baseline: peer, limit: 1 / 5, note },
    { ...row, against: 'the floor', baseline: bare },
  ];
}
