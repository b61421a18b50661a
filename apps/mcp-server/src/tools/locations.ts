import { type Place, Point } from '@deskwire/protocol';
import { z } from 'zod';
import { invalid } from '../replies/reply.ts';
import type { ToolContext } from '../session/context.ts';
import { fromShot } from './shots.ts';

export const pair = z.array(z.int()).length(2);

export const shot = z.string().optional().describe('Screenshot id, to use its pixels');

export const windowQuery = z.string().max(2000).optional();

/** The desktop pixel that a pair of coordinates stands for. */
export function toPoint(context: ToolContext, [x = 0, y = 0]: readonly number[], shotId?: string): Point {
  if (!Point.safeParse({ x, y }).success)
    throw invalid(`(${x},${y}) is on no display. DisplayInventory lists their bounds.`);
  return shotId === undefined ? { x, y } : fromShot(context.host(), shotId, { x, y });
}

/** A label wins over a location, as it is the more exact. */
export function toPlace(
  context: ToolContext,
  args: { loc?: number[]; label?: number; shot?: string },
): Place | undefined {
  if (args.label !== undefined) return context.locatorOf(args.label);
  return args.loc && toPoint(context, args.loc, args.shot);
}
