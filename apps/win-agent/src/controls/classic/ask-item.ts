import { TEXT_CHARACTERS } from '../../native/remote-memory.ts';
import type { Host } from './host.ts';

interface Layout<F> {
  readonly size: number;
  make(fields: Partial<F>): Buffer;
  read(source: Buffer): F;
}

/**
 * Has a common control fill in the struct of one item, and gives that with its text. A control may point the struct at
 * its own copy of the text, or at nothing, instead of filling the buffer.
 */
export function askItem<F extends { pszText: number; cchTextMax: number }>(
  host: Host,
  layouts: Record<32 | 64, Layout<F>>,
  { handle = host.handle, message, index = 0 }: { handle?: number; message: number; index?: number },
  fields: NoInfer<Partial<F>>,
): (F & { text: string }) | undefined {
  const memory = host.memory();
  const layout = layouts[memory.bits];
  const request = layout.make({ ...fields, pszText: memory.textAddress, cchTextMax: TEXT_CHARACTERS });
  if (!host.askWith(message, index, request, '', handle)) return undefined;
  const item = layout.read(memory.read(layout.size));
  return { ...item, text: memory.text(item.pszText) };
}
