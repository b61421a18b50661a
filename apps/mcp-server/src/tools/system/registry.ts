import { Fault, isVitalKey, type RegistryKey, type Result, SYSTEM_LIMITS } from '@deskwire/protocol';
import { z } from 'zod';
import { invalid, ToolError } from '../../replies/reply.ts';
import { pathName } from '../../replies/system-faults.ts';
import { count, fitting, quote, ROOM } from '../../replies/text.ts';
import { stating, verifiedIf } from '../../replies/verdict.ts';
import type { ToolContext } from '../../session/context.ts';
import { needed, refuseUnused } from '../arguments.ts';
import { defineTool } from '../define-tool.ts';
import { PLAIN_STEP, readsIn, recordChanges, textArgument } from '../traits.ts';
import {
  describeValue,
  encodeValue,
  parseKey,
  plainValue,
  TYPE_NAMES,
  type TypeName,
  typeNameOf,
  TYPES,
} from './registry-values.ts';

const PREVIEW = 180;
const DELETE_MS = 120_000;

const keyName = ({ hive, parts }: RegistryKey): string => pathName([hive, ...parts].join('\\'));
const valueName = (name: string): string => (name === '' ? '(Default)' : quote(name, 300));

function listLines(key: RegistryKey, { keys, values, keyCount, valueCount }: Result<'registry.list'>): string[] {
  const keyLines = keys.map((name) => `key ${quote(name, 255)}`);
  const shownValues = fitting(
    values.map((value) => `value ${valueName(value.name)} = ${describeValue(value, PREVIEW)}`),
    Math.max(ROOM / 2, ROOM - keyLines.join('\n').length),
  );
  const shown = [...shownValues, ...fitting(keyLines, ROOM - shownValues.join('\n').length)];
  const left = keyCount + valueCount - shown.length;
  return [
    `${keyName(key)} has ${count(valueCount, 'value')} and ${count(keyCount, 'subkey')}.`,
    ...shown,
    ...(left > 0 ? [`[${left} more left out. Name one, or filter them with PowerShell.]`] : []),
  ];
}

/** Refuses to delete a key with subkeys. A vital key is left to the agent, which refuses it in any case. */
async function refuseSubkeys(key: RegistryKey, context: ToolContext): Promise<void> {
  if (isVitalKey(key)) return;
  const { keyCount } = await context.call('registry.list', { key });
  if (keyCount > 0)
    throw invalid(
      `${keyName(key)} has ${count(keyCount, 'subkey')}, so nothing was deleted. Pass recursive=true to delete it with all that it holds.`,
    );
}

/** Returns the type that a value has now, or String for a new one. */
async function typeToKeep(key: RegistryKey, name: string, context: ToolContext): Promise<TypeName> {
  const found = await context.call('registry.get', { key, name }).catch((error: unknown) => {
    if (error instanceof Fault && error.code === 'NotFound') return undefined;
    throw error;
  });
  const type = found ? typeNameOf(found.value.type) : 'String';
  if (type) return type;
  throw invalid(
    `${valueName(name)} has type ${found?.value.type}, which set cannot write, so it was left as it is. Pass type to replace it.`,
  );
}

export const registry = defineTool({
  name: 'Registry',
  description: 'Reads and changes the registry. delete without name removes the whole key.',
  safety: { readOnly: false, destructive: true, idempotent: true, openWorld: false },
  input: {
    mode: z.enum(['get', 'set', 'delete', 'list']),
    path: z.string().max(32_767).describe('e.g. HKCU:\\Software\\App'),
    name: z.string().max(16_383).optional().describe('The value name, or (Default)'),
    value: z
      .string()
      .max(3 * SYSTEM_LIMITS.registryValueBytes)
      .optional()
      .describe('e.g. 42 or 0x2a; Binary: 01 ff; MultiString: one a line'),
    type: z.enum(TYPE_NAMES).optional().meta({ default: 'String', description: 'Omit to keep it' }),
    recursive: z.boolean().optional().describe('delete: subkeys too'),
  },
  fanOut: readsIn('get', 'list'),
  step: PLAIN_STEP,
  recording: recordChanges(),
  prepare(input) {
    const deletes = /^\s*delete\s*$/i.test(textArgument(input, 'mode') ?? '');
    // Elsewhere an empty option is one that was left out. Here that would turn deleting a value into deleting its key.
    if (deletes && (input.name === '' || input.name === null))
      throw invalid(
        'name is empty, so nothing was deleted. Pass the name of a value, (Default) for the unnamed one, or leave name out to delete the whole key.',
      );
    if (deletes && input.value === null) return { ...input, value: '' };
    return Array.isArray(input.value) ? { ...input, value: JSON.stringify(input.value) } : input;
  },
  async run({ mode, path, name: given, value, type: stated, recursive }, context) {
    const key = parseKey(path);
    const name = given === undefined || given.toLowerCase() === '(default)' ? '' : given;
    const place = `${valueName(name)} in ${keyName(key)}`;
    if (mode === 'list') return { lines: listLines(key, await context.call('registry.list', { key })) };
    if (mode === 'get') {
      const found = (await context.call('registry.get', { key, name })).value;
      return { lines: [`${place} = ${describeValue(found, ROOM)}`], value: plainValue(found) };
    }
    if (mode === 'delete') {
      if (/[^\\\s]\s+$/.test(path))
        throw invalid(
          "path ends in a space, which may be part of a key's name, so nothing was deleted. Remove the space, or put a backslash after it.",
        );
      // A client may fill in an empty value and the default type by itself, and then says with recursive that it means the key.
      const unsure = given === undefined && !recursive;
      const strays = { value: value === '' ? unsure : value, type: stated && (stated !== 'String' || unsure) };
      refuseUnused(mode, strays, 'Pass name for the value to delete, or only path for the whole key.');
      if (given === undefined && !recursive) await refuseSubkeys(key, context);
      const { gone } = await context.call(
        'registry.delete',
        { key, name: given === undefined ? undefined : name },
        DELETE_MS,
      );
      const what = given === undefined ? `the key ${keyName(key)}${recursive ? ' and its subkeys' : ''}` : place;
      return stating(verifiedIf(gone, `deleted ${what}${gone ? '' : ', but one of that name is still there'}.`));
    }
    const text = needed(value, 'value', 'Registry', mode);
    const type = stated ?? (await typeToKeep(key, name, context));
    const data = encodeValue(text, type);
    if (data.length > SYSTEM_LIMITS.registryValueBytes)
      throw new ToolError('LimitExceeded', 'a registry value holds at most 1 MB. Put the data in a file instead.');
    const { before, matches } = await context.call('registry.set', { key, name, type: TYPES[type], data });
    const now = describeValue(
      { name, type: TYPES[type], data: data.subarray(0, 4 * PREVIEW), size: data.length },
      PREVIEW,
    );
    return stating(
      verifiedIf(matches, `set ${place} to ${now}${matches ? '' : ', but it read back differently'}.`),
      before && `It was ${describeValue(before, PREVIEW)}.`,
    );
  },
});
