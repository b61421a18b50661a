import { type Effect, type ErrorCode, MAX_IMAGE_BYTES } from '@deskwire/protocol';
import { count } from './text.ts';
import { type Lines, type Statement, stating, type Verdict, worded } from './verdict.ts';

export interface Image {
  bytes: Uint8Array;
  format: 'png' | 'jpeg';
}

export interface Reply extends Pick<ToolOutput, 'images' | 'value' | 'status' | 'verdict'> {
  text: string;
  code?: ErrorCode;
  isError: boolean;
}

export interface Failure {
  code: ErrorCode;
  message: string;
  effects?: Effect[];
}

/** A failure that the server finds by itself. The message says what failed and what to do next. */
export class ToolError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function invalid(message: string): ToolError {
  return new ToolError('InvalidArgument', message);
}

/** Refuses a call to several hosts as a whole. */
export class OneHostOnly extends ToolError {
  constructor(what: 'a ref' | 'a shot') {
    const next =
      what === 'a ref'
        ? 'Leave host out, or pass the name of the control ("name:7" for one that looks like a ref)'
        : 'Name that host, or use desktop pixels';
    super('InvalidArgument', `${what} belongs to one host, so a call with one cannot go to several. ${next}.`);
  }
}

/** Ends a rehearsal that succeeded: the arguments were good enough to be sent to the host. */
export class Rehearsed extends Error {}

/** What a tool returns, before the session puts it into a reply. */
export interface ToolOutput {
  /** What was read back. Its word is put before the first line. Reads and failures have no verdict. */
  verdict?: Verdict;
  lines: Lines;
  /** The lines are a flow's or a plugin's own text, so the verdict's word is not put before them. */
  verbatim?: boolean;
  /** A shorter form of `lines`, which is used when the call is a step that worked. */
  brief?: Lines;
  effects?: Effect[];
  images?: Image[];
  /** What was read, without the words around it. */
  value?: string;
  /** One of the tool's own limits has cut `value` short. */
  partial?: boolean;
  /** Some of what was asked for could not be read, and so is not in `value`. */
  unread?: boolean;
  /** A script's exit status. */
  status?: number;
  /** The lines say how long the call took, so replies of several hosts that differ only in that count as equal. */
  timed?: boolean;
  /** Is set for a failure that has more to show than an error can hold. The first line starts with this code. */
  failed?: ErrorCode;
}

export const MAX_IMAGES = 4;

/**
 * Returns the last images that fit in one reply. Together they stay within the limit for one image, since Claude
 * Desktop drops a result of over 1 MB, and by then the actions have run.
 */
export function lastImages(images: readonly Image[]): { images: Image[]; note?: string } {
  let room = MAX_IMAGE_BYTES;
  const kept = images
    .slice(-MAX_IMAGES)
    .toReversed()
    .filter(({ bytes }) => (room -= bytes.length) >= 0)
    .toReversed();

  const dropped = images.length - kept.length;
  if (dropped === 0) return { images: kept };
  const limit = `a reply holds the last ${MAX_IMAGES}, within ${MAX_IMAGE_BYTES / 1000} kB in all`;
  return { images: kept, note: `[${count(dropped, 'earlier image')} left out: ${limit}.]` };
}

/** Returns the lines of a tool's output as they are shown, with the verdict's word in front. */
export function wordedLines({ verdict, verbatim, lines }: ToolOutput): Lines {
  const [text = '', ...rest] = lines;
  return verdict && !verbatim ? [worded({ verdict, text }), ...rest] : lines;
}

/** Returns the output of an action on the desktop, which ends by saying if its program is still busy. */
export function actionOutput(
  { busy, effects }: { busy?: boolean; effects: Effect[] },
  statement: Statement,
  ...more: Lines
): ToolOutput {
  const stillBusy = busy ? 'The app is still busy with it. What it does next will head your next reply.' : undefined;
  return { ...stating(statement, ...more, stillBusy), effects };
}
