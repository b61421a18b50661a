import { intersect, type Point, type Rect, sizeOf } from '@deskwire/protocol/model';
import type { Frame } from '../../model/frame.ts';

/** What to draw over a picture, in desktop coordinates. */
export interface Marks {
  columns?: number;
  rows?: number;
  outlines: Rect[];
  pointer?: Point;
  boxes?: { rect: Rect; number: number }[];
}

const GRID = Buffer.from([255, 0, 255]);
const OUTLINE = Buffer.from([0, 200, 0]);
const POINTER = Buffer.from([255, 0, 0]);

const INK = Buffer.from([255, 255, 255]);
const BOXES = [
  [200, 0, 0],
  [0, 80, 200],
  [0, 120, 0],
  [140, 0, 160],
  [170, 85, 0],
].map((colour) => Buffer.from(colour));

/** A font of three dots by five for 0 to 9, in which each octal digit is one row. */
const DIGITS = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
const DOT = 2;

function fill({ rgb, width, height }: Frame, rect: Rect, colour: Buffer): void {
  const part = intersect(rect, { left: 0, top: 0, right: width, bottom: height });
  if (!part) return;
  for (let y = part.top; y < part.bottom; y += 1)
    rgb.fill(colour, 3 * (y * width + part.left), 3 * (y * width + part.right));
}

function outline(frame: Frame, rect: Rect, colour: Buffer): void {
  fill(frame, { ...rect, bottom: rect.top + 2 }, colour);
  fill(frame, { ...rect, top: rect.bottom - 2 }, colour);
  fill(frame, { ...rect, right: rect.left + 2 }, colour);
  fill(frame, { ...rect, left: rect.right - 2 }, colour);
}

/** Writes a number in the top right corner of a box, where it hides least of a label. No font is needed. */
function tag(frame: Frame, box: Rect, number: number, colour: Buffer): void {
  const digits = Array.from(String(number), Number);
  const width = digits.length * 4 * DOT + DOT;
  // A box so small that its label fills it gets the number just outside.
  const snug = box.right - box.left < 60 && box.bottom - box.top < 18;
  const [left, top] = [
    Math.max(0, Math.min(box.right + (snug ? width : 0), frame.width) - width),
    Math.max(0, box.top),
  ];
  fill(frame, { left, top, right: left + width, bottom: top + 7 * DOT }, colour);
  for (const [place, digit] of digits.entries()) {
    for (let dot = 0; dot < 15; dot += 1) {
      const [x, y] = [left + DOT * (1 + 4 * place + (dot % 3)), top + DOT * (1 + Math.floor(dot / 3))];
      if ((DIGITS[digit] ?? 0) & (0o40000 >> dot))
        fill(frame, { left: x, top: y, right: x + DOT, bottom: y + DOT }, INK);
    }
  }
}

/** Draws on a frame that shows `area`, after it was shrunk, so that lines stay sharp. */
export function drawMarks(
  frame: Frame,
  area: Rect,
  { columns = 1, rows = 1, outlines, pointer, boxes = [] }: Marks,
): void {
  const { width, height } = frame;
  const x = (left: number): number => Math.round(((left - area.left) * width) / sizeOf(area).width);
  const y = (top: number): number => Math.round(((top - area.top) * height) / sizeOf(area).height);
  for (let column = 1; column < columns; column += 1) {
    const left = Math.round((column * width) / columns);
    fill(frame, { left, top: 0, right: left + 1, bottom: height }, GRID);
  }
  for (let row = 1; row < rows; row += 1) {
    const top = Math.round((row * height) / rows);
    fill(frame, { left: 0, top, right: width, bottom: top + 1 }, GRID);
  }
  for (const { left, top, right, bottom } of outlines) {
    outline(frame, { left: x(left), top: y(top), right: x(right), bottom: y(bottom) }, OUTLINE);
  }
  const colourOf = (number: number): Buffer => BOXES[number % BOXES.length] ?? OUTLINE;
  const scaled = boxes
    .filter(({ rect }) => intersect(rect, area))
    .map(({ rect, number }) => ({
      number,
      rect: { left: x(rect.left), top: y(rect.top), right: x(rect.right), bottom: y(rect.bottom) },
    }));
  for (const { rect, number } of scaled) outline(frame, rect, colourOf(number));
  for (const { rect, number } of scaled) tag(frame, rect, number, colourOf(number));
  if (pointer) {
    const [left, top] = [x(pointer.x), y(pointer.y)];
    fill(frame, { left: left - 12, top: top - 1, right: left + 13, bottom: top + 2 }, POINTER);
    fill(frame, { left: left - 1, top: top - 12, right: left + 2, bottom: top + 13 }, POINTER);
  }
}
