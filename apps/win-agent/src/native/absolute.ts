import { type Point, type Rect, sizeOf } from '@deskwire/protocol/model';

const STEPS = 65_536;

/**
 * SendInput spans the virtual desktop with 65,536 steps on each axis. Aiming a quarter of the way into the pixel
 * lands on it whether the system truncates or rounds on the way back.
 */
export function toAbsolute({ x, y }: Point, desktop: Rect): Point {
  const { width, height } = sizeOf(desktop);
  return {
    x: Math.ceil(((x - desktop.left + 0.25) * STEPS) / width - 0.5),
    y: Math.ceil(((y - desktop.top + 0.25) * STEPS) / height - 0.5),
  };
}
