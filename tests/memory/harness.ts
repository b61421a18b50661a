import type { MemoryDesktop, MemoryWindow } from '@deskwire/testing/memory/desktop';
import { MemoryHost, type RunTool } from '@deskwire/testing/memory/host';
import { test as base } from 'vitest';

export const test = base.extend<{ host: MemoryHost; desktop: MemoryDesktop; run: RunTool }>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  host: async ({}, use) => {
    await using host = await MemoryHost.start();
    await use(host);
  },
  desktop: ({ host }, use) => use(host.desktop),
  run: ({ host }, use) => use(host.client()),
});

export const typedIn = ({ received }: MemoryWindow) =>
  received.map((event) => (event.kind === 'character' && event.down ? String.fromCharCode(event.unit) : '')).join('');

/** The ref that a reply gives for a control such as `Button "Save"`, or for a later namesake of it. */
export const refOf = (reply: string, control: string, nth = 0) =>
  [...reply.matchAll(new RegExp(`([#e]\\d+) ${control}`, 'g'))][nth]![1]!;
