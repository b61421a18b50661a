import { MAX_IMAGE_BYTES } from '@deskwire/protocol';
import type { Image } from './reply.ts';
import { count } from './text.ts';

export const MAX_IMAGES = 4;

/**
 * The last images that fit in one reply. Together they are no larger than one may be, since Claude Desktop drops a
 * result of over 1 MB, and by then the actions have run.
 */
export function lastImages(images: readonly Image[]): { image?: Image; moreImages: Image[]; note?: string } {
  let room = MAX_IMAGE_BYTES;
  const kept = images
    .slice(-MAX_IMAGES)
    .toReversed()
    .filter(({ bytes }) => (room -= bytes.length) >= 0)
    .toReversed();
  const [image, ...moreImages] = kept;
  const dropped = images.length - kept.length;
  if (dropped === 0) return { image, moreImages };
  const limit = `a reply holds the last ${MAX_IMAGES}, within ${MAX_IMAGE_BYTES / 1000} kB in all`;
  return { image, moreImages, note: `[${count(dropped, 'earlier image')} left out: ${limit}.]` };
}
