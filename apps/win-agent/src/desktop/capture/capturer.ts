import type { Rect } from '@deskwire/protocol/model';
import type { Desktop } from '../../model/desktop.ts';
import { captureFor } from '../windows/hidden.ts';
import { encodePicture, type Picture, type PictureRequest } from './encode.ts';

export interface CaptureRequest extends PictureRequest {
  /** What there is of the screen in `area`. */
  parts: readonly Rect[];
  /** The programs to blank. */
  hidden: readonly string[];
}

export interface Capturer {
  /** After this, `shoot` copies the screen without delay, so the picture shows the windows as they were just listed. */
  ready(signal: AbortSignal): Promise<void>;
  shoot(order: CaptureRequest, signal: AbortSignal): Promise<Picture>;
}

/** One that works in this process. */
export function localCapturer(desktop: Desktop): Capturer {
  return {
    ready: () => Promise.resolve(),
    async shoot(order) {
      using frame = captureFor(desktop, order.hidden, order.area, order.parts);
      return await encodePicture(frame, order);
    },
  };
}
