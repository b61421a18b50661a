// The latest calls and effects. They are stored in full, and filtered by the policy of each key that reads them.
import {
  type ControlInfo,
  type Effect,
  type Params,
  type Result,
  type SeenControl,
  type SeenEffect,
  type SeenWindow,
  WATCH_LIMITS,
  type WatchEntry,
  type WindowInfo,
} from '@deskwire/protocol/model';
import type { Policy } from '../../model/call.ts';
import { Condition } from '../../model/clock.ts';
import type { WindowList } from '../../model/desktop.ts';
import { isHiddenProgram, ownersOf } from '../../model/windows.ts';
import { newEntryId } from '../audit/audit-log.ts';
import type { CallOutcome, Subject } from '../guard.ts';

export type EntryHeader = Pick<WatchEntry, 'id' | 'at' | 'key' | 'who' | 'tool' | 'method' | 'ms' | keyof CallOutcome>;

/** The programs behind a window, noted at once because it and its owners may have closed when the entry is read. */
interface WindowOwners {
  programs: string[];
  /** The window may show another program's title, as the taskbar and the ghost of a hung window do. */
  namesOthers: boolean;
}

interface StoredEntry {
  number: number;
  header: EntryHeader;
  subject: Pick<WatchEntry, 'action' | 'characters' | 'path' | 'window' | 'control'>;
  owners: WindowOwners | undefined;
  effects: { effect: SeenEffect; owners: WindowOwners }[];
}

function cut(text: string): string {
  const { characters } = WATCH_LIMITS;
  return (text.length > characters ? `${text.slice(0, characters)}…` : text).toWellFormed();
}

function seenWindow({ title, process, kind, state }: WindowInfo): SeenWindow {
  return { title: cut(title), process: cut(process), kind, state };
}

function seenControl({ type, name }: ControlInfo): SeenControl {
  return { type: cut(type), name: cut(name) };
}

function seenEffect(effect: Effect): SeenEffect {
  return {
    kind: effect.kind,
    window: seenWindow(effect.window),
    from: effect.kind === 'retitled' ? cut(effect.from) : undefined,
    control: effect.kind === 'focus' ? seenControl(effect.control) : undefined,
  };
}

function entryFor(policy: Policy, { header, subject, owners, effects }: StoredEntry): WatchEntry {
  const hidden = policy.hidden_programs ?? [];
  const isHidden = ({ programs, namesOthers }: WindowOwners): boolean =>
    hidden.length > 0 && (namesOthers || programs.some((program) => isHiddenProgram(hidden, program)));
  const shown = { ...header, effects: effects.filter(({ owners }) => !isHidden(owners)).map(({ effect }) => effect) };
  if (owners && isHidden(owners)) return { ...shown, hidden: true };
  const mayListPaths = !policy.view_only && !policy.tools && !policy.folders;
  return { ...shown, ...subject, path: mayListPaths ? subject.path : undefined };
}

export class Feed {
  private readonly epoch = newEntryId();
  private readonly stored = new Map<string, StoredEntry>();
  private readonly added = new Condition();
  private count = 0;

  constructor(private readonly windows: WindowList) {}

  /** Adds an entry, or replaces the one with the same id. */
  put(header: EntryHeader, { action, characters, path, window, control }: Subject, effects: readonly Effect[]): void {
    this.keep({
      header,
      subject: {
        action: action && cut(action),
        characters,
        path: path && cut(path),
        window: window && seenWindow(window),
        control: window && control && seenControl(control),
      },
      owners: window && this.ownersOfWindow(window),
      effects: effects
        .slice(-WATCH_LIMITS.effects)
        .map((effect) => ({ effect: seenEffect(effect), owners: this.ownersOfWindow(effect.window) })),
    });
  }

  /** Changes an entry's outcome. Returns false if there is no such entry. */
  amend(id: string, ending: CallOutcome): boolean {
    const stored = this.stored.get(id);
    const detail = stored?.header.outcome === 'failed' ? stored.header.detail : undefined;
    if (stored) this.keep({ ...stored, header: { ...stored.header, detail, ...ending } });
    return stored !== undefined;
  }

  async read(
    { cursor = '', waitMs }: Params<'watch.entries'>,
    policy: () => Policy,
    signal: AbortSignal,
  ): Promise<Result<'watch.entries'>> {
    const [epoch, number] = cursor.split(':');
    const fresh = epoch !== this.epoch;
    const after = fresh ? 0 : Number(number) || 0;
    if (!fresh && after >= this.count) await this.added.wait(waitMs, signal);
    signal.throwIfAborted();
    const found = [...this.stored.values()]
      .filter((stored) => stored.number > after)
      .slice(0, WATCH_LIMITS.entriesAtOnce);
    const now = policy();
    const entries = found
      .map((stored) => entryFor(now, stored))
      .filter(({ outcome, effects }) => outcome !== 'late' || effects.length > 0);
    return { entries, cursor: `${this.epoch}:${found.at(-1)?.number ?? this.count}`, fresh };
  }

  private keep(entry: Omit<StoredEntry, 'number'>): void {
    this.count += 1;
    this.stored.delete(entry.header.id);
    this.stored.set(entry.header.id, { ...entry, number: this.count });
    const [oldest] = this.stored.keys();
    if (oldest !== undefined && this.stored.size > WATCH_LIMITS.entries) this.stored.delete(oldest);
    this.added.notifyAll();
  }

  private ownersOfWindow(window: WindowInfo): WindowOwners {
    return {
      programs: [window, ...ownersOf(this.windows, window)].map(({ process }) => process),
      namesOthers: window.hung || window.kind === 'taskbar',
    };
  }
}
