// Fills in one form through an MCP client. Between the calls of a round it knows only what the replies say, as a user
// would, so it walks into any dialog that they leave out.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { McpClient, ToolReply } from '../testbed/client.ts';
import type { Fixture } from '../testbed/fixture.ts';
import type { Form, FormCommands, LogEvent, Place } from './form.ts';
import { type Call, changesIn, dialogsIn, outcomesOf } from './replies.ts';
import { answering, type Mode, type Round, type Step, stepsOf, submitting } from './script.ts';

const MOST_DIALOGS = 6;
/** How long a flow's step waits for a window that is disabled or busy. */
const FLOW_TIMEOUT_SECONDS = 0.5;

export class Driver {
  readonly calls: Call[] = [];
  private readonly refs = new Map<string, number | undefined>();
  private readonly values = new Map<string, string>();
  private readonly known = new Set<string>();
  private linesRead = 0;

  /** `log` is the local path of the file that the form writes to. */
  constructor(
    private readonly client: McpClient,
    private readonly app: Fixture<FormCommands>,
    private readonly form: Form,
    private readonly places: readonly Place[],
    private readonly log: string,
  ) {}

  async play(round: Round): Promise<void> {
    const { form, places, values } = this;
    const steps = await stepsOf(round, { form, places, values, refOf: (field) => this.refOf(field) });
    if (round.mode === 'single') for (const step of steps) await this.insist(step);
    else await this.answerReported(await this.send(round.mode, steps));
    await this.settle();
    // A round that stopped short is saved all the same, which is when an untold change does its harm.
    const since = this.calls.findLastIndex((call) => outcomesOf(call).some(({ step }) => step.entries));
    if (this.calls.slice(Math.max(0, since)).some(({ events }) => events.some(({ type }) => type === 'submitted')))
      return;
    await this.insist(submitting(form.title, 'click'));
    await this.settle();
  }

  /** Gives the last call what the program has logged since it began. */
  readLog(): void {
    const lines = readFileSync(this.log, 'utf8').split('\n').slice(this.linesRead, -1);
    this.linesRead += lines.length;
    for (const line of lines) {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the program typed what it wrote
      const event = JSON.parse(line) as LogEvent;
      this.calls.at(-1)?.events.push(event);
      if (event.type === 'changed') this.values.set(event.field, event.value);
    }
  }

  private async refOf(name: string): Promise<number | undefined> {
    if (!this.refs.has(name)) {
      const { text } = await this.client.call('Find', { name, control_type: 'Edit', window: this.form.title });
      const [, ref] = new RegExp(`^e(\\d+) Edit "${name}`, 'm').exec(text) ?? [];
      this.refs.set(name, ref === undefined ? undefined : Number(ref));
    }
    return this.refs.get(name);
  }

  /** Sends a step, and once more if it was held back to tell of a change or a dialog. */
  private async insist(step: Step): Promise<void> {
    const reply = await this.send('single', [step]);
    const heldBack = (await this.answerReported(reply)) || changesIn(reply.text).length > 0;
    // Text that was being added may have arrived in part.
    if (reply.isError && heldBack && step.args.action !== 'type')
      await this.answerReported(await this.send('single', [step]));
  }

  private async answerReported({ text }: ToolReply): Promise<boolean> {
    const titles = dialogsIn(text).filter((title) => !this.known.has(title));
    for (const title of titles) await this.answer(title);
    return titles.length > 0;
  }

  private async answer(title: string): Promise<void> {
    this.known.add(title);
    // A reply also names a dialog that has come and gone.
    if (!(await this.app.tell('dialogs')).titles.includes(title)) return;
    const reply = await this.send('single', [answering(title, title.startsWith('Confirm') ? 'Yes' : 'No')]);
    await this.app.tell('dialogs');
    await this.answerReported(reply);
  }

  /** Waits until the program has handled all input, and answers the dialogs that are still open. */
  private async settle(): Promise<void> {
    for (let answered = 0; ; answered += 1) {
      const title = (await this.app.tell('dialogs')).titles.at(-1);
      if (title === undefined) return this.readLog();
      if (answered === MOST_DIALOGS) throw new Error(`The dialog "${title}" could not be answered.`);
      await this.answer(title);
    }
  }

  private async send(mode: Mode, steps: Step[]): Promise<ToolReply> {
    const [tool, input] = this.request(
      mode,
      steps.map(({ tool, args }) => ({ tool, args })),
    );
    this.readLog();
    const started = performance.now();
    const reply = await this.client.call(tool, input);
    this.calls.push({ mode, steps, reply, ms: performance.now() - started, events: [] });
    return reply;
  }

  private request(mode: Mode, steps: Step[]): [tool: string, input: Record<string, unknown>] {
    if (mode === 'batch') return ['Batch', { steps }];
    if (mode === 'single' && steps[0]) return [steps[0].tool, steps[0].args];
    const folder = join(this.client.home, 'flows');
    mkdirSync(folder, { recursive: true });
    const flow = { version: 1, window: this.form.title, timeout: FLOW_TIMEOUT_SECONDS, steps };
    writeFileSync(join(folder, 'round.yaml'), JSON.stringify(flow));
    return ['Flow', { mode: 'run', name: 'round' }];
  }
}
