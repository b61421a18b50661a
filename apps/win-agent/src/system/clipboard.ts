// Reads and sets the clipboard, and puts text there for a paste. The earlier content goes back only after the paste,
// because a slow program would otherwise paste that, and only if nobody has copied anything since.
import { Fault, type Result, SYSTEM_LIMITS } from '@deskwire/protocol/model';
import type { ClipboardOwner, PasteClipboard, RestoreOutcome, SavedFormat } from '../model/clipboard.ts';
import type { Clock } from '../model/clock.ts';
import type { SystemJob } from './job.ts';

const BUSY_MS = 2000;
const LATE_PASTE_MS = 30_000;
/** A program may open the clipboard again for more formats after its first read. */
const AFTER_READ_MS = 500;

/** Retries while another program has the clipboard open, and then throws the fault `busy`. */
async function open(
  owner: ClipboardOwner,
  clock: Clock,
  busy: 'clipboardHeld' | 'clipboardBusy',
  signal?: AbortSignal,
): Promise<Disposable> {
  for (const end = clock.now() + BUSY_MS; clock.now() < end; await clock.sleep(10, signal)) {
    const opened = owner.open();
    if (opened) return opened;
  }
  throw new Fault(busy, { process: owner.holder() });
}

export async function getText({ native, clock, signal }: SystemJob): Promise<Result<'clipboard.get'>> {
  using clipboard = new native.ClipboardWindow();
  using _open = await open(clipboard, clock, 'clipboardHeld', signal);
  return clipboard.content(SYSTEM_LIMITS.pageCharacters);
}

export async function setText(text: string, { native, clock, signal }: SystemJob): Promise<Result<'clipboard.set'>> {
  if (text.includes('\0'))
    throw new Fault('badParams', { detail: 'text on the clipboard cannot hold a NUL character' });
  using clipboard = new native.ClipboardWindow();
  using _open = await open(clipboard, clock, 'clipboardHeld', signal);
  clipboard.setText(text);
  return { matches: (clipboard.content(text.length + 1).text ?? '') === text };
}

export class RestoringClipboard implements PasteClipboard {
  private pending: { owner: ClipboardOwner; saved: SavedFormat[]; read: boolean } | undefined;
  private lingering: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly createOwner: () => ClipboardOwner,
    private readonly clock: Clock,
  ) {}

  async put(text: string, signal: AbortSignal): Promise<void> {
    const earlier = this.pending;
    const owner = earlier?.owner ?? this.createOwner();
    try {
      using _open = await open(owner, this.clock, 'clipboardBusy', signal);
      const pending = { owner, saved: earlier && owner.isOwner() ? earlier.saved : owner.save(), read: false };
      owner.offer(text, () => {
        pending.read = true;
      });
      this.pending = pending;
    } finally {
      if (!this.pending) owner[Symbol.dispose]();
    }
  }

  async expectRead(): Promise<void> {
    if (!this.pending?.owner.isOwner()) throw new Fault('clipboardBusy', {});
    this.pending.read = false;
  }

  async wasRead(): Promise<boolean> {
    return this.pending?.read ?? false;
  }

  async end(mayStillPaste: boolean): Promise<RestoreOutcome> {
    if (!mayStillPaste) return this.restore();
    this.lingering = this.restoreLater();
    return 'pending';
  }

  /** Called when the desktop process has gone. It resolves once the clipboard has been restored or given up. */
  async finish(): Promise<void> {
    await this.lingering;
    await this.restoreLater();
  }

  private async restoreLater(): Promise<void> {
    const { pending, clock } = this;
    if (!pending) return;
    const end = clock.now() + LATE_PASTE_MS;
    while (this.pending === pending && !pending.read && pending.owner.isOwner() && clock.now() < end)
      await clock.sleep(20);
    await clock.sleep(AFTER_READ_MS);
    if (this.pending === pending) await this.restore();
  }

  private async restore(): Promise<RestoreOutcome> {
    const { pending } = this;
    if (!pending) return 'lost';
    this.pending = undefined;
    using owner = pending.owner;
    using opened = await open(owner, this.clock, 'clipboardBusy').catch(() => undefined);
    if (!owner.isOwner()) return 'superseded';
    return opened && owner.restore(pending.saved) ? 'restored' : 'lost';
  }
}
