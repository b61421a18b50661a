// The numbered boxes on a Snapshot's picture. The numbers are the server's refs, but the agent draws them before the
// server has seen the controls. So the server sends a forecast of its numbering, and checks what was drawn.
import { crc32 } from 'node:zlib';
import type { RefForecast } from './model/capture.ts';
import type { Locator, UiNode } from './model/elements.ts';
import type { Rect } from './model/geometry.ts';

/** The same for a control each time that it is seen. */
export function identityOf({ source, host, path, pid, started, type, automationId, name, word }: Locator): string {
  return JSON.stringify([pid, started, source, source === 'uia' ? 0 : host, path, type, automationId, name, word]);
}

export function fingerprintOf(locator: Locator): number {
  return crc32(identityOf(locator));
}

export function numberingBy({ known, next }: RefForecast): (node: UiNode) => number {
  const numbers = new Map(known);
  return ({ locator }) => {
    const fingerprint = fingerprintOf(locator);
    const number = numbers.get(fingerprint) ?? next++;
    numbers.set(fingerprint, number);
    return number;
  };
}

function isWorthABox({ type, patterns, locator }: UiNode): boolean {
  return patterns.length > 0 || locator.word !== undefined || !['Text', 'Pane', 'Group', 'Window'].includes(type);
}

/** Every node is numbered, in order, whether or not it gets a box. */
export function boxesFor(
  nodes: readonly UiNode[],
  numberOf: (node: UiNode) => number,
): { rect: Rect; number: number }[] {
  return nodes.flatMap((node) => {
    const number = numberOf(node);
    return node.rect && !node.offscreen && isWorthABox(node) ? { rect: node.rect, number } : [];
  });
}
