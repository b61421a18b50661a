// Filling a new bitmap takes longer in page faults than in copying, so the last one is kept for a burst of captures.
import { win } from './declarations/constants.ts';
import { gdi32 } from './declarations/graphics.ts';
import { BITMAPINFOHEADER } from './declarations/structs.ts';
import { memoryAt, POINTER_SIZE, pointerAt } from './ffi.ts';
import { checked } from './resources.ts';

const KEEP_MS = 3000;
/** A bitmap of up to 2560x1600 is kept. A larger one would hold more memory than the saved time is worth. */
const KEPT_BYTES = 16 * 1024 * 1024;

interface Bitmap {
  handle: number;
  width: number;
  height: number;
  /** Each pixel is blue, green, red and a spare byte. The top row comes first. */
  pixels: Buffer;
}

let spare: Bitmap | undefined;
let expiry: NodeJS.Timeout | undefined;

function dropSpare(): void {
  clearTimeout(expiry);
  if (spare) gdi32.DeleteObject(spare.handle);
  spare = undefined;
}

function create(width: number, height: number): Bitmap {
  // A negative height puts the top row first.
  const header = BITMAPINFOHEADER.make({
    biSize: BITMAPINFOHEADER.size,
    biWidth: width,
    biHeight: -height,
    biPlanes: 1,
    biBitCount: 32,
    biCompression: win.BI_RGB,
  });
  const bits = Buffer.alloc(POINTER_SIZE);
  const handle = checked('CreateDIBSection', gdi32.CreateDIBSection(0, header, win.DIB_RGB_COLORS, bits, 0, 0));
  return { handle, width, height, pixels: memoryAt(pointerAt(bits), 4 * width * height) };
}

function giveBack(bitmap: Bitmap): void {
  dropSpare();
  spare = bitmap;
  if (bitmap.pixels.length > KEPT_BYTES) dropSpare();
  else expiry = setTimeout(dropSpare, KEEP_MS).unref();
}

/** The bitmap's pixels are native memory, which nothing may touch once it has been disposed of. */
export function blackBitmap(width: number, height: number): Bitmap & Disposable {
  const reused = spare?.width === width && spare.height === height ? spare : undefined;
  if (reused) spare = undefined;
  dropSpare();
  reused?.pixels.fill(0);
  const bitmap = reused ?? create(width, height);
  return { ...bitmap, [Symbol.dispose]: () => giveBack(bitmap) };
}
