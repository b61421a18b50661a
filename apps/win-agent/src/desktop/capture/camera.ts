// Captures frames for the wall's viewers. It works only while a call is waiting, and all such calls share the captures
// and the encoded pictures. It uses the real clock, since its pauses are there to spare the real processor.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { enclose, Fault, type FrameSize, type Params, type Result } from '@deskwire/protocol/model';
import { type Desktop, requireUsableSession } from '../../model/desktop.ts';
import type { Capture, Frame } from '../../model/frame.ts';
import { captureFor } from '../windows/hidden.ts';
import { loadSharp } from './encode.ts';

const SIZES = {
  tile: { side: 560, quality: 72, everyMs: 1000 },
  full: { side: 1920, quality: 82, everyMs: 200 },
} as const;
/** A capture blocks screenshots, so the next one waits this many times as long as the last one took. */
const REST_FACTOR = 4;
const LONGEST_REST_MS = 3000;
const KEEP_MS = 10_000;

interface Picture {
  id: string;
  frame: Capture;
  encoded: Partial<Record<FrameSize, Promise<Uint8Array>>>;
}

interface TimedPicture {
  picture: Picture;
  at: number;
}

/** The cached frames for all pairing keys that have the same programs hidden. */
interface View extends Partial<Record<FrameSize | 'latest', TimedPicture>> {
  expiry: NodeJS.Timeout;
}

const isFresh = ({ at }: TimedPicture, size: FrameSize): boolean => performance.now() - at < SIZES[size].everyMs;

function picturesIn({ tile, full, latest }: View): Set<Picture> {
  return new Set([tile, full, latest].flatMap((timed) => timed?.picture ?? []));
}

/** Frees a picture's frame once no encoder is still reading it. */
function discard({ frame, encoded }: Picture): void {
  void Promise.allSettled(Object.values(encoded)).then(() => frame[Symbol.dispose]());
}

export class Camera {
  private readonly views = new Map<string, View>();
  private restUntil = 0;

  constructor(private readonly desktop: Desktop) {}

  async next(
    { size, seen, waitMs }: Params<'watch.frame'>,
    hidden: () => readonly string[],
    signal: AbortSignal,
  ): Promise<Result<'watch.frame'>> {
    const giveUp = performance.now() + waitMs;
    for (;;) {
      const timed = this.look(size, hidden());
      const picture = timed?.picture;
      if (picture && picture.id !== seen) return { picture: picture.id, bytes: await this.encoded(picture, size) };
      const again = timed ? timed.at + SIZES[size].everyMs : this.restUntil;
      if (picture && performance.now() >= giveUp) return { picture: picture.id };
      await sleep(Math.max(1, (picture ? Math.min(again, giveUp) : again) - performance.now()), undefined, { signal });
    }
  }

  /** Returns undefined while a new capture is due but the pause after the last one has not ended. */
  private look(size: FrameSize, hidden: readonly string[]): TimedPicture | undefined {
    const view = this.viewFor(hidden);
    const known = [view[size], view.latest].find((timed) => timed && isFresh(timed, size));
    if (!known && performance.now() < this.restUntil) return undefined;
    const before = picturesIn(view);
    if (!known) view.latest = this.capture(hidden, view.latest?.picture);
    view[size] = known ?? view.latest;
    for (const picture of before) if (!picturesIn(view).has(picture)) discard(picture);
    return view[size];
  }

  private viewFor(hidden: readonly string[]): View {
    const name = JSON.stringify(hidden);
    const view = this.views.get(name) ?? { expiry: setTimeout(() => this.forget(name), KEEP_MS).unref() };
    view.expiry.refresh();
    this.views.set(name, view);
    return view;
  }

  private forget(name: string): void {
    const view = this.views.get(name);
    this.views.delete(name);
    if (view) picturesIn(view).forEach(discard);
  }

  private capture(hidden: readonly string[], last: Picture | undefined): TimedPicture {
    const started = performance.now();
    requireUsableSession(this.desktop);
    const parts = this.desktop.screen.displays().map(({ bounds }) => bounds);
    if (parts.length === 0) throw new Fault('sessionUnusable', { state: 'disconnected' });
    const frame = captureFor(this.desktop, hidden, enclose(parts), parts);
    const same = last?.frame.width === frame.width && last.frame.rgb.equals(frame.rgb);
    if (same) frame[Symbol.dispose]();
    this.rest(REST_FACTOR * (performance.now() - started));
    const picture = same ? last : { id: randomBytes(9).toString('base64url'), frame, encoded: {} };
    return { picture, at: performance.now() };
  }

  private rest(ms: number): void {
    this.restUntil = Math.max(this.restUntil, performance.now() + Math.min(ms, LONGEST_REST_MS));
  }

  private encoded(picture: Picture, size: FrameSize): Promise<Uint8Array> {
    picture.encoded[size] ??= this.encode(picture.frame, size).catch((error: unknown) => {
      delete picture.encoded[size];
      throw error;
    });
    return picture.encoded[size];
  }

  private async encode(frame: Frame, size: FrameSize): Promise<Uint8Array> {
    const open = await loadSharp();
    const { side, quality } = SIZES[size];
    const started = performance.now();
    const bytes = await open(frame)
      .resize(side, side, { fit: 'inside', withoutEnlargement: true })
      .jpeg({ quality, chromaSubsampling: '4:4:4' })
      .toBuffer();
    // Encoding runs on another thread, but still earns a pause, since the host may have only one core.
    this.rest(performance.now() - started);
    return bytes;
  }
}
