import type { Handlers } from '@deskwire/protocol';
import { boxesFor, numberingBy } from '@deskwire/protocol/boxes';

/** Lets a Snapshot bring its picture, which saves a round trip. Each half passes the guards as a call of its own. */
export function withSnapshotPictures(guarded: Handlers): Handlers {
  const { 'ui.snapshot': snapshot, 'screen.capture': capture } = guarded;
  if (!snapshot || !capture) return guarded;
  return {
    ...guarded,
    async 'ui.snapshot'({ picture: request, refs, ...params }, call) {
      const tree = await snapshot(params, call);
      if (!request) return tree;
      const started = performance.now();
      const boxes = refs && boxesFor(tree.nodes, numberingBy(refs));
      const { bytes, ...facts } = await capture({ ...request, boxes }, call);
      const numbers = boxes?.map(({ number }) => number);
      return { ...tree, bytes, picture: { ...facts, numbers, ms: performance.now() - started } };
    },
  };
}
