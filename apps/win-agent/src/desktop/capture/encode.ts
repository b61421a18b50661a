import { createRequire } from 'node:module';
import {
  MAX_IMAGE_BYTES,
  MAX_IMAGE_PATCHES,
  MAX_IMAGE_SIDE,
  PATCH_SIDE,
  type Rect,
  type Size,
} from '@deskwire/protocol/model';
import type { Sharp } from 'sharp';
import type { Desktop } from '../../model/desktop.ts';
import type { Frame } from '../../model/frame.ts';
import { loadNative } from '../../native/load.ts';
import { captureFor } from '../windows/hidden.ts';
import { drawMarks, type Marks } from './marks.ts';

export interface PictureRequest {
  area: Rect;
  scale: number;
  marks: Marks | undefined;
}

export interface Picture {
  bytes: Uint8Array;
  format: 'png' | 'jpeg';
  size: Size;
  blank: boolean;
}

const JPEG_QUALITIES = [85, 60];
/** Each of sharp's threads has its own buffers, and a picture of this size gains nothing from more threads. */
const MAX_THREADS = 4;

let opener: Promise<(frame: Frame) => Sharp> | undefined;

export function loadSharp(): Promise<(frame: Frame) => Sharp> {
  opener ??= loadNative('sharp', async () => {
    // `import` would start a WebAssembly parser for sharp's CommonJS parts, at a cost of several megabytes.
    const sharp: typeof import('sharp').default = createRequire(import.meta.url)('sharp');
    sharp.cache(false);
    sharp.concurrency(Math.min(sharp.concurrency(), MAX_THREADS));
    return ({ rgb, width, height }: Frame) =>
      sharp(rgb, { raw: { width, height, channels: 3 }, limitInputPixels: false });
  });
  return opener;
}

/** The largest size, up to `scale`, that a model takes without shrinking it again. */
export function fit({ width, height }: Size, scale: number): Size {
  const longest = Math.max(width, height);
  for (let side = Math.min(longest * scale, MAX_IMAGE_SIDE); ; side = Math.ceil(side) - 1) {
    const scaled = (length: number): number => Math.max(1, Math.round((length * side) / longest));
    const size = { width: scaled(width), height: scaled(height) };
    if (Math.ceil(size.width / PATCH_SIDE) * Math.ceil(size.height / PATCH_SIDE) <= MAX_IMAGE_PATCHES) return size;
  }
}

/** Prefers PNG, which keeps text sharp, and falls back to JPEG if that exceeds the size cap. */
async function compress(image: Sharp): Promise<Pick<Picture, 'bytes' | 'format'> | undefined> {
  for (const quality of [undefined, ...JPEG_QUALITIES]) {
    const bytes = await (quality ? image.jpeg({ quality }) : image.png({ compressionLevel: 3 })).toBuffer();
    if (bytes.length <= MAX_IMAGE_BYTES) return { bytes, format: quality ? 'jpeg' : 'png' };
  }
  return undefined;
}

/** The picture is made smaller for as long as no format fits the caps. */
export async function encodePicture(frame: Frame, { area, scale, marks }: PictureRequest): Promise<Picture> {
  const open = await loadSharp();
  for (let size = fit(frame, scale); ; size = fit(size, 0.8)) {
    const image = open(frame).resize(size.width, size.height, { fit: 'fill' });
    const { blank } = frame;
    const marked = marks && { ...size, blank, rgb: await image.raw().toBuffer() };
    if (marked) drawMarks(marked, area, marks);
    const compressed = await compress(marked ? open(marked) : image);
    if (compressed) return { ...compressed, size, blank };
  }
}

export interface CaptureRequest extends PictureRequest {
  /** The parts of `area` that lie on a display. */
  parts: readonly Rect[];
  /** The programs to blank. */
  hidden: readonly string[];
}

export interface Capturer {
  /** After this, `capture` copies the screen without delay, so the picture shows the windows as just listed. */
  ready(signal: AbortSignal): Promise<void>;
  capture(request: CaptureRequest, signal: AbortSignal): Promise<Picture>;
}

/** Returns a capturer that works in the calling process. */
export function localCapturer(desktop: Desktop): Capturer {
  return {
    ready: () => Promise.resolve(),
    async capture(request) {
      using frame = captureFor(desktop, request.hidden, request.area, request.parts);
      return await encodePicture(frame, request);
    },
  };
}
