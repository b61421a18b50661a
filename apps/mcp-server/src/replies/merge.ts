// Merges the results of one call on several hosts into one reply. Results count as equal when they differ only in what
// must differ from host to host: its name and address, its refs and shot id, and how long something took.
import { createHash } from 'node:crypto';
import type { ErrorCode } from '@deskwire/protocol';
import type { Image } from './reply.ts';
import { count, fairShare, quote, someOf } from './text.ts';
import { unchecked, unverified, type Verdict, worded } from './verdict.ts';

export interface HostResult {
  name: string;
  /** The host's position among the hosts of the call. */
  place: number;
  text: string;
  refs: ReadonlySet<number>;
  image?: Image;
  verdict?: Verdict;
  timed?: boolean;
  /** A failure has a code, and the host's address in `where`. */
  code?: ErrorCode;
  where?: string;
}

export interface ImageBudget {
  count: number;
  bytes: number;
}

interface Member {
  name: string;
  place: number;
  /** The refs and the shot id in this host's text, in order. */
  tokens: string[];
}

interface Group {
  members: Member[];
  /** The host whose text is shown. It is the last to finish, so any time in that text is the longest. */
  shown: Member;
  text: string;
  general: string;
  code: ErrorCode | undefined;
  verdict: Verdict | undefined;
  image: Image | 'left out' | undefined;
}

const SMALLEST_SHARE = 300;
const LEFT_OUT_ROOM = 1500;
/** Matches refs and shot ids. Quoted text is matched first and left alone, since it is the app's own. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"|(?<![\w#])[#e](\d+)\b|\bshot=s[0-9a-z]+$/gm;
const TIME = /\b(after|waited|another) [\d.]+ s\b/g;

function generalised({ name, text, where }: HostResult): string {
  const addresses = where ? [where, ...where.split(', ')] : [];
  return addresses.reduce(
    (general, address) => general.replaceAll(` at ${address}`, ' at its address'),
    text.replaceAll(`host ${quote(name)}`, 'the host'),
  );
}

function cut(lines: readonly string[], room: number): string {
  const whole = lines.join('\n');
  if (whole.length <= room) return whole;
  const note = '\n  [Cut. Ask fewer hosts for the rest.]';
  const end = room - note.length;
  const lineEnd = whole.lastIndexOf('\n', end);
  return whole.slice(0, lineEnd > end / 2 + 40 ? lineEnd : end) + note;
}

function byPlace(members: readonly Member[]): Member[] {
  return members.toSorted((a, b) => a.place - b.place);
}

function rank({ code, verdict }: Group): number {
  return code ? 0 : verdict === 'unverified' ? 1 : 2;
}

function namesOf(groups: readonly Group[]): string[] {
  return groups.flatMap(({ members }) => members.map(({ name }) => name));
}

function section(group: Group, images: readonly Image[], room: number): string[] {
  const { members, shown, image } = group;
  const alone = members.length === 1;
  const picture =
    image &&
    (image === 'left out' ? 'no room for the image: ask that host alone' : `image ${images.indexOf(image) + 1}`);
  const notes = [!alone && `the same on all ${members.length}`, picture].filter(Boolean).join('; ');
  const others = alone || shown.tokens.length === 0 ? [] : members.filter((member) => member !== shown);
  return [
    `== ${someOf(namesOf([group]), room / 3)}${notes ? ` (${notes})` : ''}`,
    // The text is indented, so that what a program printed cannot pass for another host's result.
    ...(alone ? group.text : group.general).split(/\r\n?|\n/).map((line) => `  ${line}`),
    ...(others.length > 0 ? [`  Those ids are for ${shown.name}. In the same order:`] : []),
    ...others.map(({ name, tokens }) => `  on ${name}: ${tokens.join(' ')}`),
  ];
}

export class ResultMerger {
  private readonly groups = new Map<string, Group>();

  constructor(private imageBudget: Readonly<ImageBudget>) {}

  add(result: HostResult): void {
    const { name, place, text, refs, image, code, verdict } = result;
    const general = generalised(result);
    const tokens: string[] = [];
    const mask = (token: string, digits: string | undefined): string => {
      const isOurs = digits === undefined ? image && token.startsWith('shot=') : refs.has(Number(digits));
      if (!isOurs) return token;
      tokens.push(token);
      return '\0';
    };
    const masked = refs.size > 0 || image ? general.replace(TOKEN, mask) : general;
    const key = createHash('sha256')
      .update(JSON.stringify([code, verdict, result.timed || code ? masked.replace(TIME, '$1') : masked]))
      .update(image?.bytes ?? '')
      .digest('base64');
    const shown = { name, place, tokens };
    const known = this.groups.get(key);
    const members = known?.members ?? [];
    members.push(shown);
    this.groups.set(key, {
      members,
      shown,
      text,
      general,
      code,
      verdict,
      image: known ? known.image : image && this.keep(image),
    });
  }

  /** Failures come first, so that no cut can hide one. */
  reply(room: number): { text: string; images: Image[]; code: ErrorCode | undefined; verdict: Verdict | undefined } {
    const groups = [...this.groups.values()]
      .map((group) => ({ ...group, members: byPlace(group.members) }))
      .toSorted((a, b) => rank(a) - rank(b) || (a.members[0]?.place ?? 0) - (b.members[0]?.place ?? 0));
    const code = groups[0]?.code;
    const [all, failed] = [namesOf(groups).length, namesOf(groups.filter((group) => group.code)).length];
    const rest = failed < all ? ` It ran on the other ${all - failed}, so do not repeat it there.` : '';
    const doubtful = namesOf(groups.filter((group) => group.verdict === 'unverified')).length;
    const ran = `it ran on ${count(all, 'host')}`;
    const whole = doubtful > 0 ? unverified(`${ran}, and read back differently on ${doubtful}.`) : unchecked(`${ran}.`);
    const head = code ? `${code}: the call failed on ${failed} of ${count(all, 'host')}.${rest}` : worded(whole);

    const body = room - head.length - LEFT_OUT_ROOM - 200;
    const pictured = (some: readonly Group[]): Image[] =>
      some.flatMap(({ image }) => (typeof image === 'object' ? image : []));
    const order = pictured(groups);
    const needs = groups.map((group) => section(group, order, body).join('\n').length + 1);
    let left = body;
    const shown = groups.filter((_, index) => (left -= Math.min(SMALLEST_SHARE, needs[index] ?? 0)) >= 0);
    const share = fairShare(needs.slice(0, shown.length), body);
    const texts = shown.map((group, index) => section(group, order, (needs[index] ?? 0) > share ? share : body));
    const images = pictured(shown);
    const leftOut = namesOf(groups.slice(shown.length));
    const tail =
      leftOut.length > 0
        ? [`[No room for the results of ${someOf(leftOut, LEFT_OUT_ROOM)}. Ask fewer hosts at a time.]`]
        : [];
    return {
      text: [head, ...texts.map((lines) => cut(lines, share - 1)), ...tail].join('\n'),
      images,
      code,
      verdict: code ? undefined : whole.verdict,
    };
  }

  private keep(image: Image): Image | 'left out' {
    const room = this.imageBudget;
    if (room.count === 0 || image.bytes.length > room.bytes) return 'left out';
    this.imageBudget = { count: room.count - 1, bytes: room.bytes - image.bytes.length };
    return image;
  }
}
