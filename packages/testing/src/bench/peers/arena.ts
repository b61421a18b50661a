import { isDeepStrictEqual } from 'node:util';
import type { McpClient } from '../../testbed/client.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import type { Floor } from '../floor.ts';
import type { WarmProgram } from '../warm-program.ts';
import type { ComputerUse } from './computer-use.ts';
import type { Peer } from './peer.ts';

/** The contenders, on one desktop. */
export interface Arena {
  testbed: Testbed;
  deskwire: McpClient;
  computerUse: Peer<ComputerUse>;
  pywinauto: Peer<WarmProgram>;
  floor: Floor;
  screen: { width: number; height: number };
  /** Takes the place of each comparison's own number of rounds. */
  rounds?: number;
}

/** A time counts only if the work was done. */
export function confirm(what: string, found: unknown, wanted: unknown): void {
  if (!isDeepStrictEqual(found, wanted))
    throw new Error(`${what}: expected ${JSON.stringify(wanted)}, but found ${JSON.stringify(found)}.`);
}

/** Deskwire must also have read the result back itself. */
export function confirmVerified(reply: string): string {
  if (!/verified/i.test(reply) || reply.includes('NOT verified')) throw new Error(`It was not verified: ${reply}`);
  return reply;
}
