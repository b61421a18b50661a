import { intersect, type Rect, type Size, sizeOf } from '@deskwire/protocol/model';

/** Pixels as rows of red, green and blue bytes. */
export interface Frame extends Size {
  rgb: Buffer;
  /** Every pixel has the same colour. */
  blank: boolean;
}

/** A frame that still lies in the bitmap that it was drawn on. */
export type Capture = Frame & Disposable;

/** Turns `area` of a Windows bitmap that spans `canvas` into a frame, in place. */
export function frameFromBgrx(bitmap: Buffer, canvas: Rect, area: Rect): Frame {
  const { width, height } = sizeOf(area);
  const stride = sizeOf(canvas).width;
  const pixels = new Uint32Array(bitmap.buffer, bitmap.byteOffset, bitmap.length / 4);
  // Each pixel is written as four bytes, and the next overwrites the last of them. Writing never overtakes reading.
  const view = new DataView(bitmap.buffer, bitmap.byteOffset, bitmap.length);
  const corner = (area.top - canvas.top) * stride + (area.left - canvas.left);
  const first = pixels[corner] ?? 0;
  let differing = 0;
  for (let row = 0, to = 0; row < height; row += 1) {
    for (let from = corner + row * stride, end = from + width; from < end; from += 1, to += 3) {
      const pixel = pixels[from] ?? 0;
      differing |= pixel ^ first;
      view.setUint32(to, pixel << 8);
    }
  }
  return { width, height, rgb: bitmap.subarray(0, 3 * width * height), blank: (differing & 0xffffff) === 0 };
}

/** The grey that covers hidden windows. Black could be taken for a console, or for an area with no display. */
export const BLANKED_GREY = 0x60;

/** Blanks parts of a frame that spans `area`, in place. */
export function paintOver<F extends Frame>(frame: F, area: Rect, rects: readonly Rect[]): F {
  const { rgb, width } = frame;
  const parts = rects.flatMap((rect) => intersect(rect, area) ?? []);
  for (const { left, top, right, bottom } of parts) {
    for (let y = top; y < bottom; y += 1) {
      const start = 3 * ((y - area.top) * width + left - area.left);
      rgb.fill(BLANKED_GREY, start, start + 3 * (right - left));
    }
  }
  return parts.length === 0 ? frame : { ...frame, blank: rgb.subarray(3).equals(rgb.subarray(0, -3)) };
}
