import type { Layer } from '../model/desktop.ts';
import { topLevelWindows } from './hwnd.ts';
import { extendedStyleOf, SEE_THROUGH, windowList, windowsAbove } from './windows.ts';

/** Returns every window that is drawn, front to back. Start and notifications paint only part of their windows. */
export function layers(): Layer[] {
  const enumerated = topLevelWindows();
  const above = windowsAbove(enumerated);
  return [...above, ...enumerated].flatMap((handle) => {
    const window = windowList.get(handle);
    return window ? { window, opaque: !above.includes(handle) && (extendedStyleOf(handle) & SEE_THROUGH) === 0 } : [];
  });
}
