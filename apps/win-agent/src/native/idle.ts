// A thread that waits for a task, a lock or a COM call goes on answering sent messages, but takes no posted ones and no
// input. To learn that a posted message has been taken, it must change something that can be asked about. One of an edit
// control's IME flags serves, which matters only if the control gets the focus while text is being composed.
import { win } from './declarations/constants.ts';
import { kernel32 } from './declarations/system.ts';
import { user32 } from './declarations/user32.ts';
import { beat } from './heartbeat.ts';
import { classOf, descendantsOf, send, threadOf } from './hwnd.ts';

const EDIT_CLASS = /^(Edit$|WindowsForms\d+\.Edit\.)/i;
/** Most programs take the message in less time than the shortest sleep lasts. */
const EAGER_ROUNDS = 20;
const MAX_KNOWN = 1000;
/** How long a window that has no edit control is not searched again. */
const ABSENT_MS = 2000;

/** The edit control that stands for a window, with its own flags. */
const probes = new Map<number, { edit: number; flags: number } | { absentAt: number }>();

function imeFlags(edit: number, end: number, flags?: number): number | undefined {
  const message = flags === undefined ? win.EM_GETIMESTATUS : win.EM_SETIMESTATUS;
  return send(edit, message, win.EMSIS_COMPOSITIONSTRING, flags ?? 0, end - performance.now());
}

const marked = (flags: number): number => flags ^ win.EIMES_CANCELCOMPSTRINFOCUS;

function probeFor(window: number, end: number): { edit: number; flags: number } | undefined {
  const known = probes.get(window);
  if (known && 'edit' in known && user32.IsWindow(known.edit)) return known;
  if (known && 'absentAt' in known && performance.now() - known.absentAt < ABSENT_MS) return undefined;
  if (probes.size >= MAX_KNOWN) probes.clear();
  probes.set(window, { absentAt: performance.now() });
  const edit = descendantsOf(window).find((child) => EDIT_CLASS.test(classOf(child)));
  const flags = edit !== undefined && threadOf(edit) === threadOf(window) ? imeFlags(edit, end) : undefined;
  if (edit === undefined || flags === undefined) return undefined;
  imeFlags(edit, end, marked(flags));
  const keepsFlags = imeFlags(edit, end) === marked(flags);
  imeFlags(edit, end, flags);
  if (keepsFlags) probes.set(window, { edit, flags });
  return keepsFlags ? { edit, flags } : undefined;
}

/** Returns true for a window that has no edit control, since nothing more can be learnt about it. */
export function takesPostedMessages(window: number, timeoutMs: number): boolean {
  const end = performance.now() + timeoutMs;
  const probe = probeFor(window, end);
  if (!probe) return true;
  const { edit, flags } = probe;
  const post = (value: number): number =>
    user32.PostMessageW(edit, win.EM_SETIMESTATUS, win.EMSIS_COMPOSITIONSTRING, value);
  // A probe that gave up may have left its mark. Each one posts the flags after its mark, so that none stays for good.
  imeFlags(edit, end, flags);
  if (!post(marked(flags))) return true;
  let taken = false;
  for (let round = 0; !taken && performance.now() < end; round += 1) {
    if (round >= EAGER_ROUNDS) kernel32.Sleep(1);
    taken = imeFlags(edit, end) === marked(flags) || !user32.IsWindow(edit);
    beat();
  }
  post(flags);
  return taken;
}
