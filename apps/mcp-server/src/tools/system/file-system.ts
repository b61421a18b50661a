import { type FileEntry, type Params, type Result, SYSTEM_LIMITS } from '@deskwire/protocol';
import { z } from 'zod';
import type { ToolOutput } from '../../replies/reply.ts';
import { byteCount, pathName } from '../../replies/system-faults.ts';
import { bare, count, fitting, quote } from '../../replies/text.ts';
import { type Lines, stating, unchecked, verified, verifiedIf } from '../../replies/verdict.ts';
import type { ToolContext } from '../../session/context.ts';
import { needed, refuseUnused } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { PLAIN_STEP, readsIn, recordChanges } from '../traits.ts';
import { serverFiles } from '../transfer/confinement.ts';

const QUICK_MS = 60_000;
const LONG_MS = 25 * 60_000;
const LISTED = 200;

// The defaults of overwrite and encoding are only advertised, since write must know whether they were given.
const input = {
  mode: z.enum(['read', 'write', 'copy', 'move', 'delete', 'list', 'search', 'info']),
  path: z.string().max(32_767).describe('Relative to the Desktop; ~, %VAR% and /mnt/c work'),
  destination: z.string().max(32_767).optional().describe('New path; a final slash means into that folder'),
  content: z.string().max(SYSTEM_LIMITS.textCharacters).optional(),
  pattern: z.string().max(1000).optional().describe('e.g. *.log or src/**/*.ts'),
  recursive: z.boolean().default(false).describe('Subfolders too, also for delete'),
  append: z.boolean().default(false),
  overwrite: z.boolean().optional().meta({ default: false, description: 'write replaces if omitted' }),
  show_hidden: z.boolean().default(false),
  offset: z.int().min(0).optional().describe('First line or entry, from 1'),
  limit: z.int().min(1).optional(),
  encoding: z
    .string()
    .max(40)
    .optional()
    .meta({ default: 'utf-8', description: "e.g. utf-16; omit for the file's own" }),
};
type Arguments = z.infer<z.ZodObject<typeof input>>;
type OnDisk = Params<'file.info'>;

const time = (ms: number): string => `${new Date(ms).toISOString().replace(/\.\d+Z$/, '')}Z`;

function readLines(file: Result<'file.read'>, offset: number): Lines {
  const { lines, totalLines } = file;
  const last = offset + lines.length - 1;
  const about = `${pathName(file.path)} (${byteCount(file.size)}, ${bare(file.encoding)})`;
  if (lines.length === 0)
    return [
      totalLines ? `${about} has only ${count(totalLines, 'line')}. Pass a smaller offset.` : `${about} is empty.`,
    ];
  return [
    `${about}, lines ${offset}-${last}${totalLines === undefined ? '' : ` of ${totalLines}`}:`,
    lines.join('\n'),
    file.cut
      ? `[Line ${last} is cut at ${lines[0]?.length} characters. Use PowerShell or Transfer for the rest of it.]`
      : undefined,
    totalLines === undefined ? `[More follows. Pass offset=${last + 1} to go on.]` : undefined,
    file.guessed
      ? "[It is not UTF-8, so the host's code page was assumed. Pass encoding if it reads wrongly.]"
      : undefined,
  ];
}

function entryLine({ name, kind, size, modified, hidden }: FileEntry): string {
  return `${kind} ${pathName(name)}${kind === 'file' ? ` ${byteCount(size)}` : ''} ${time(modified)}${hidden ? ' hidden' : ''}`;
}

async function list(args: Arguments, onDisk: OnDisk, context: ToolContext): Promise<Lines> {
  const { recursive, show_hidden: hidden } = args;
  const offset = args.offset || 1;
  const pattern = args.mode === 'search' ? needed(args.pattern, 'pattern', 'FileSystem', 'search') : args.pattern;
  const limit = Math.min(args.limit ?? LISTED, SYSTEM_LIMITS.listedEntries);
  const found = await context.call('file.list', { ...onDisk, pattern, recursive, hidden, offset, limit }, QUICK_MS);
  const shown = fitting(found.entries.map(entryLine));
  const next = offset + shown.length;
  const matching = pattern === undefined ? '' : ` matching ${quote(pattern)}`;
  return [
    `${pathName(found.path)} holds ${count(found.total, 'item')}${matching}${recursive ? ', subfolders included' : ''}${shown.length > 0 ? ':' : '.'}`,
    ...shown,
    next <= found.total ? `[${found.total - next + 1} more. Pass offset=${next}, or a narrower pattern.]` : undefined,
    found.hidden > 0 ? `[${found.hidden} hidden left out. Pass show_hidden=true to include them.]` : undefined,
    found.unreadable > 0 ? `[${count(found.unreadable, 'folder')} could not be read.]` : undefined,
    found.complete ? undefined : '[The search stopped at its limit before the end. Search a smaller folder.]',
  ];
}

function infoLines(info: Result<'file.info'>): Lines {
  return [
    `Path: ${pathName(info.path)}`,
    `Type: ${info.kind}${info.target === undefined ? '' : ` to ${pathName(info.target)}`}`,
    info.kind === 'file'
      ? `Size: ${byteCount(info.size)}${info.size < 1024 ? '' : ` (${info.size} bytes)`}`
      : undefined,
    info.entries === undefined ? undefined : `Holds: ${count(info.entries, 'item')}`,
    `Created: ${time(info.created)}`,
    `Modified: ${time(info.modified)}`,
    `Accessed: ${time(info.accessed)}`,
    `Attributes: ${info.attributes.join(', ') || 'none'}`,
  ];
}

function refuseStrays({ mode, destination, content, pattern, append, offset, limit }: Arguments): void {
  const part = { pattern, offset: offset !== undefined && offset > 1, limit };
  if (mode === 'write')
    refuseUnused(mode, { ...part, destination }, 'It replaces all of path, or adds to its end with append=true.');
  if (mode === 'copy' || mode === 'move')
    refuseUnused(mode, { ...part, content, append }, 'It takes all of path. For some files, search and name each one.');
  if (mode === 'delete')
    refuseUnused(
      mode,
      { ...part, destination, content },
      'It removes all of path. For some files, search and name each one.',
    );
}

/** Some clients send every default, so "utf-8" must not override the encoding of a file that exists. */
const unlessDefault = (encoding = 'utf-8'): string | undefined => (/^utf-?8$/i.test(encoding) ? undefined : encoding);

async function perform(args: Arguments, onDisk: OnDisk, context: ToolContext): Promise<ToolOutput> {
  const { mode, append, overwrite = false, recursive } = args;
  switch (mode) {
    case 'read': {
      const range = { offset: args.offset || 1, limit: args.limit };
      const file = await context.call(
        'file.read',
        { ...onDisk, ...range, encoding: unlessDefault(args.encoding) },
        LONG_MS,
      );
      const partial = file.cut || (file.totalLines === undefined && file.lines.length !== args.limit);
      return { lines: readLines(file, range.offset), value: file.lines.join('\n'), partial };
    }
    case 'write': {
      const content = needed(args.content, 'content', 'FileSystem', mode);
      const encoding = append ? unlessDefault(args.encoding) : args.encoding;
      const onlyNew = args.overwrite === false && !append;
      const file = await context.call('file.write', { ...onDisk, content, encoding, append, onlyNew }, LONG_MS);
      const change = append
        ? `appended to ${pathName(file.path)}, which now has ${byteCount(file.size)}`
        : `written to ${pathName(file.path)}${file.existed ? ', in place of what it held' : ''}`;
      const doubt = file.matches ? '' : ' It read back differently: another program may be writing it.';
      return stating(
        verifiedIf(file.matches, `${byteCount(file.written)} of ${bare(file.encoding)} ${change}.${doubt}`),
      );
    }
    case 'copy':
    case 'move': {
      const destination = needed(args.destination, 'destination', 'FileSystem', mode);
      const done = await context.call(`file.${mode}`, { ...onDisk, destination, overwrite }, LONG_MS);
      const over =
        done.kind === 'folder' ? ', merged with the folder that was there' : ', in place of the file that was there';
      return stating(
        unchecked(
          `${mode === 'copy' ? 'copied' : 'moved'} the ${done.kind} ${pathName(done.path)} to ${pathName(done.destination)}${done.replaced ? over : ''}.`,
        ),
      );
    }
    case 'delete': {
      const gone = await context.call('file.delete', { ...onDisk, recursive }, LONG_MS);
      return stating(verified(`deleted the ${gone.kind} ${pathName(gone.path)}.`));
    }
    case 'info':
      return { lines: infoLines(await context.call('file.info', onDisk, QUICK_MS)) };
    default:
      return { lines: await list(args, onDisk, context) };
  }
}

export const fileSystem = defineTool({
  name: 'FileSystem',
  description: 'Works on files on Windows. Deleting is permanent.',
  safety: { readOnly: false, destructive: true, idempotent: false, openWorld: false },
  input,
  paths: ({ mode }) => ({ path: ['delete', 'move', 'info'].includes(mode) ? 'link' : 'target', destination: 'target' }),
  fanOut: readsIn('read', 'list', 'search', 'info'),
  step: PLAIN_STEP,
  recording: recordChanges(),
  async run(args, context) {
    refuseStrays(args);
    return perform(args, { path: args.path, serverFiles: await serverFiles(context.settings.privatePaths) }, context);
  },
});
