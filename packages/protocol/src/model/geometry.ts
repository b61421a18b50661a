import { z } from 'zod';

const coordinate = z.int().min(-1_000_000).max(1_000_000);

/** Physical pixels on the virtual desktop. The primary display's corner is (0,0), so either may be negative. */
export const Point = z.object({ x: coordinate, y: coordinate });
export type Point = z.infer<typeof Point>;

/** `right` and `bottom` lie just outside the rectangle. */
export const Rect = z.object({ left: z.int(), top: z.int(), right: z.int(), bottom: z.int() });
export type Rect = z.infer<typeof Rect>;

export const Size = z.object({ width: z.int().min(1).max(65_535), height: z.int().min(1).max(65_535) });
export type Size = z.infer<typeof Size>;

export function sizeOf(rect: Rect): Size {
  return { width: rect.right - rect.left, height: rect.bottom - rect.top };
}

export function rectAt({ x, y }: Point, { width, height }: Size): Rect {
  return { left: x, top: y, right: x + width, bottom: y + height };
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.left && x < rect.right && y >= rect.top && y < rect.bottom;
}

export function samePoint(a: Point, b: Point): boolean {
  return a.x === b.x && a.y === b.y;
}

export function sameRect(a: Rect, b: Rect): boolean {
  return a.left === b.left && a.top === b.top && a.right === b.right && a.bottom === b.bottom;
}

export function intersect(a: Rect, b: Rect): Rect | undefined {
  const common = {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
  return common.left < common.right && common.top < common.bottom ? common : undefined;
}

export function enclose(rects: readonly Rect[]): Rect {
  return {
    left: Math.min(...rects.map((rect) => rect.left)),
    top: Math.min(...rects.map((rect) => rect.top)),
    right: Math.max(...rects.map((rect) => rect.right)),
    bottom: Math.max(...rects.map((rect) => rect.bottom)),
  };
}

export function centreOf(rect: Rect): Point {
  return { x: (rect.left + rect.right - 1) >> 1, y: (rect.top + rect.bottom - 1) >> 1 };
}
