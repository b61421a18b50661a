import { type Contender, NotRun, type Sample } from '../measure.ts';

/** Wine loses some clicks that Windows would not, so a round that a peer got wrong is done again, and not counted. */
const TRIES = 5;

/** Another product, which is started when it is first needed. Whatever goes wrong with it takes only it out. */
export class Peer<T extends Disposable | AsyncDisposable> implements AsyncDisposable {
  private started: Promise<T> | undefined;

  constructor(
    readonly name: string,
    private readonly start: () => Promise<T>,
  ) {}

  does(work: (peer: T, round: number) => Promise<Sample>): Contender {
    return async (round) => {
      this.started ??= this.start();
      for (let tries = 1; ; tries += 1) {
        try {
          return await work(await this.started, round);
        } catch (error) {
          if (tries === TRIES) throw new NotRun(error instanceof Error ? error.message : String(error));
        }
      }
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const running: Partial<Disposable & AsyncDisposable> | undefined = await this.started?.catch(() => undefined);
    running?.[Symbol.dispose]?.();
    await running?.[Symbol.asyncDispose]?.();
  }
}
