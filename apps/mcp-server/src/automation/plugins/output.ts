// Turns what a plugin's `run` returns into a tool's output, within the limits of a reply.
import { MAX_IMAGE_BYTES, MAX_IMAGE_SIDE } from '@deskwire/protocol';
import { type Image, lastImages, MAX_IMAGES, ToolError, type ToolOutput } from '../../replies/reply.ts';
import { joinLines } from '../../replies/text.ts';
import { type Verdict, VERDICTS } from '../../replies/verdict.ts';
import { isMapping } from '../flows/template.ts';

/** The value goes to a flow or another plugin, which can take more than a reply holds. */
const MAX_VALUE_CHARACTERS = 1_000_000;
const REPLY_KEYS = new Set(['text', 'value', 'status', 'images', 'verdict', 'unverified']);

function jpegSides(bytes: Buffer): number[] {
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2))
    if ([0xffc0, 0xffc1, 0xffc2].includes(bytes.readUInt16BE(at)))
      return [bytes.readUInt16BE(at + 5), bytes.readUInt16BE(at + 7)];
  return [];
}

function bytesOf(image: unknown): Buffer | undefined {
  const bytes = image instanceof Uint8Array || !isMapping(image) ? image : image.bytes;
  return bytes instanceof Uint8Array ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : undefined;
}

function toImage(tool: string, bytes: Buffer): Image {
  const isPng = bytes.length > 24 && bytes.toString('latin1', 0, 4) === '\x89PNG';
  const isJpeg = bytes[0] === 0xff && bytes[1] === 0xd8;
  const sides = isPng ? [bytes.readUInt32BE(16), bytes.readUInt32BE(20)] : isJpeg ? jpegSides(bytes) : [];
  if (sides.length === 0)
    throw new ToolError(
      'Unsupported',
      `${tool} ran, but returned an image that is neither PNG nor JPEG. Its plugin must convert it.`,
    );
  if (bytes.length > MAX_IMAGE_BYTES || Math.max(...sides) > MAX_IMAGE_SIDE)
    throw new ToolError(
      'LimitExceeded',
      `${tool} ran, but returned an image above ${MAX_IMAGE_BYTES} bytes or ${MAX_IMAGE_SIDE} pixels a side. Its plugin must scale it down.`,
    );
  return { bytes, format: isPng ? 'png' : 'jpeg' };
}

function plain(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  return value instanceof Map ? Object.fromEntries(value) : value instanceof Set ? [...value] : value;
}

const toVerdict = (value: unknown): Verdict | undefined => VERDICTS.find((verdict) => verdict === value);

function asReply(result: unknown): (Record<string, unknown> & { images: Buffer[] }) | undefined {
  const alone = bytesOf(result);
  if (alone) return { images: [alone] };
  if (!isMapping(result)) return undefined;
  const given = result.images ?? (toVerdict(result.verdict) && []);
  if (!Array.isArray(given)) return undefined;
  const images = given.map(bytesOf);
  if (!images.every((image) => image !== undefined)) return undefined;
  const fits = typeof result.text === 'string' && Object.keys(result).every((key) => REPLY_KEYS.has(key));
  return fits || images.length > 0 ? { ...result, images } : undefined;
}

export function toOutput(tool: string, result: unknown): ToolOutput {
  const reply = asReply(result) ?? { text: result, images: [] };
  const { text, value, status, images } = reply;
  if (images.length > MAX_IMAGES)
    throw new ToolError(
      'LimitExceeded',
      `${tool} ran, but returned over ${MAX_IMAGES} images. Its plugin must return fewer.`,
    );
  const { images: kept, note } = lastImages(images.map((bytes) => toImage(tool, bytes)));
  const own: string | undefined = typeof text === 'string' ? text : JSON.stringify(text, plain);
  const stated = toVerdict(reply.verdict) ?? (reply.unverified === true ? 'unverified' : undefined);
  const words = own ?? `${tool} ran.`;
  return {
    verdict: stated ?? (own === undefined ? 'result' : undefined),
    // The reply of a step, which a plugin may pass on as it is, starts with its verdict's word already.
    verbatim: own !== undefined && 'unverified' in reply,
    lines: [joinLines([words || '(empty)']), ...(note ? [note] : [])],
    value: (typeof value === 'string' ? value : own)?.slice(0, MAX_VALUE_CHARACTERS),
    status: typeof status === 'number' ? status : undefined,
    images: kept,
  };
}
