import { decodePicture } from '../../pictures.ts';
import { ClassicApp } from '../../testbed/classic-app.ts';
import { centreOf } from '../../testbed/fixture.ts';
import { medians, type Row, type Sample, type Spread, spreadOf, timed } from '../measure.ts';
import { imageTokens, TOKEN_NOTE, textTokens } from '../tokens.ts';
import { type Arena, confirm, confirmVerified } from './arena.ts';

const VALUES = {
  'First name': 'Ada',
  'Last name': 'Lovelace',
  Company: 'Analytical Engines',
  Street: '12 Example Square',
  City: 'London',
  Postcode: 'SW1Y 4LB',
  Country: 'United Kingdom',
  Phone: '020 7946 0123',
  Email: 'ada@example.com',
  Reference: 'AE-1843',
};
const EDITS = Object.entries(VALUES).map(([target, value]) => ({ target, action: 'set_value', value }));

/** Of the peers that ran, if any did. */
export function quickest<T extends { baseline: Spread }>(first: T, ...others: T[]): T {
  const ran = [first, ...others].filter(({ baseline }) => baseline.notRun === undefined);
  return ran.toSorted((a, b) => a.baseline.median - b.baseline.median)[0] ?? first;
}

export async function form({ testbed, deskwire, computerUse, pywinauto, screen, rounds }: Arena): Promise<Row[]> {
  await using app = await ClassicApp.start(testbed);
  const boxes = await app.tell('showFields', Object.keys(VALUES));
  await deskwire.ok('App', { mode: 'switch', name: app.title });
  const { handle } = await app.tell('state');
  const look = (): Promise<string> => deskwire.ok('Snapshot', { window: app.title });
  const steps = EDITS.map((args) => ({ tool: 'Act', args }));
  const batch = async (): Promise<string> => confirmVerified(await deskwire.ok('Batch', { steps }));
  async function confirmed<T extends Sample>(fill: () => Promise<T>): Promise<T> {
    const sample = await fill();
    confirm('The form', await app.tell('takeFields'), VALUES);
    return sample;
  }
  /** Emptying the form before it has been submitted would be a change that holds back the next round. */
  const submitted = (fill: () => Promise<unknown>): Promise<number> =>
    confirmed(async () => {
      const ms = await timed(fill);
      await deskwire.ok('Shortcut', { shortcut: 'enter' });
      return ms;
    });

  let replies: string[] = [];
  const [value, server, python] = await medians(
    rounds ?? 11,
    () => submitted(async () => (replies = [await look(), await batch()])),
    computerUse.does(async (peer) => {
      const place = await peer.placing(screen.width);
      const [first] = boxes.map((box) => place(centreOf(box)));
      return confirmed(() =>
        peer.timed(async () => {
          await peer.do('get_screenshot');
          await peer.do('left_click', { coordinate: first });
          await peer.do('type', { text: Object.values(VALUES).join('\t') });
          await peer.do('get_screenshot');
        }),
      );
    }),
    pywinauto.does((peer) => confirmed(async () => (await peer.ask('form', [handle, VALUES])).ms)),
  );

  async function oneByOne(): Promise<void> {
    for (const edit of EDITS) confirmVerified(await deskwire.ok('Act', edit));
  }
  // These two differ by less than going first does, so they swap places in each round.
  const [batched, singly]: [number[], number[]] = [[], []];
  const ways = [
    { fill: batch, times: batched },
    { fill: oneByOne, times: singly },
  ];
  for (let round = 0; round < (rounds ?? 40); round += 1)
    for (const { fill, times } of round % 2 ? ways : ways.toReversed()) times.push(await submitted(fill));

  const peers = [
    { against: computerUse.name, baseline: server },
    { against: pywinauto.name, baseline: python },
  ] as const;
  const best = quickest<{ against: string; baseline: Spread }>(...peers);
  const row = {
    work: 'Ten-field form, start to verified end',
    unit: 'ms',
    value,
    note: 'For the form, Deskwire takes a Snapshot and sends one Batch. computer-use-mcp takes a screenshot, clicks the first field, types all ten with Tab between them, and takes another. pywinauto sets and reads each field by message. The target is against the quickest that ran.',
  };
  return [
    ...peers.map((peer) => ({ ...row, ...peer, limit: peer === best ? 1 / 5 : undefined })),
    {
      work: 'Ten fields in one Batch, which is one MCP call',
      unit: 'ms',
      value: spreadOf(batched),
      against: 'ten single calls',
      baseline: spreadOf(singly),
      limit: 1,
    },
    {
      work: 'The form, all replies together',
      unit: 'tokens',
      value: await textTokens(replies.join('\n')),
      against: 'a screenshot for each field',
      baseline: EDITS.length * imageTokens(await decodePicture(await deskwire.call('Screenshot'))),
      limit: 1 / 5,
      note: TOKEN_NOTE,
    },
  ];
}
