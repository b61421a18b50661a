// Screenshots and watchers' pictures are made in a process of their own. Copying a large screen then holds up no other
// call, a fault in the encoder does not end the agent, and the encoder's memory goes back once nobody is looking.
import { Fault, type Params, type Result } from '@deskwire/protocol/model';
import { Camera } from '../../desktop/capture/camera.ts';
import { type CaptureRequest, type Capturer, localCapturer, type Picture } from '../../desktop/capture/encode.ts';
import type { Desktop } from '../../model/desktop.ts';
import { Subprocess } from './subprocess.ts';

/** A model may think for minutes between two screenshots. */
const IDLE_MS = 10 * 60_000;
/** A change of policy applies to a waiting watcher within this time. */
const POLICY_MS = 1000;

export type PictureJobs = {
  start(input: undefined): void;
  capture(order: CaptureRequest, signal: AbortSignal): Promise<Picture>;
  watch(
    input: { params: Params<'watch.frame'>; hidden: readonly string[] },
    signal: AbortSignal,
  ): Promise<Result<'watch.frame'>>;
};

/** Returns the jobs that the picture process serves. */
export function pictureJobs(desktop: Desktop): PictureJobs {
  const [capturer, camera] = [localCapturer(desktop), new Camera(desktop)];
  return {
    start: () => undefined,
    capture: (order, signal) => capturer.capture(order, signal),
    watch: ({ params, hidden }, signal) => camera.next(params, () => hidden, signal),
  };
}

/** A picture changes nothing, so one that was lost with its process is made again. */
async function despiteLoss<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
  for (let again = true; ; again = false) {
    try {
      return await job();
    } catch (error) {
      if (signal.aborted || !['outcomeUnknown', 'timeout'].includes(Fault.from(error).reason)) throw error;
      if (!again) throw new Fault('internal', { detail: 'the picture process ended twice while making a picture' });
    }
  }
}

export class PictureProcess implements Capturer {
  constructor(
    private readonly process: Pick<Subprocess<PictureJobs>, 'run' | 'started'> = new Subprocess({
      script: 'picture-process.js',
      idleMs: IDLE_MS,
      youngMegabytes: 1,
    }),
  ) {}

  async ready(signal: AbortSignal): Promise<void> {
    if (!this.process.started) await despiteLoss(signal, () => this.process.run('start', undefined, { signal }));
  }

  capture(order: CaptureRequest, signal: AbortSignal): Promise<Picture> {
    return despiteLoss(signal, () => this.process.run('capture', order, { signal }));
  }

  /** Works like `Camera.next`, but drops a picture if the policy has changed since it was made. */
  async next(
    params: Params<'watch.frame'>,
    hiddenNow: () => readonly string[],
    signal: AbortSignal,
  ): Promise<Result<'watch.frame'>> {
    const giveUp = performance.now() + params.waitMs;
    for (;;) {
      const waitMs = Math.max(0, Math.min(POLICY_MS, giveUp - performance.now()));
      const input = { params: { ...params, waitMs }, hidden: hiddenNow() };
      const result = await despiteLoss(signal, () => this.process.run('watch', input, { signal }));
      if (hiddenNow().join('/') !== input.hidden.join('/')) continue;
      if (result.bytes || waitMs < POLICY_MS) return result;
    }
  }
}
