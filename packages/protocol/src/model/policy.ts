// What the agent refuses because of the key that a link was made with, or because the stop switch has paused it.
import { z } from 'zod';
import { once, reason } from './method.ts';

// biome-ignore format: compact
export const VIEW_TOOLS = [
  'Screenshot', 'Snapshot', 'Find', 'Read', 'Wait', 'WaitFor', 'DisplayInventory', 'Scrape',
] as const;

/** The tools that act on the desktop. */
export const ACTING_TOOLS = [
  'App',
  'Act',
  'Click',
  'Type',
  'Shortcut',
  'Scroll',
  'Move',
  'MultiSelect',
  'MultiEdit',
] as const;

/** The tools that a key's policy can name. Batch and Flow grant nothing: each step needs its own tool. */
// biome-ignore format: compact
export const TOOL_NAMES = [
  ...VIEW_TOOLS, ...ACTING_TOOLS,
  'PowerShell', 'FileSystem', 'Transfer', 'Registry', 'Process', 'Clipboard', 'Notification', 'Hosts', 'Batch', 'Flow',
] as const;
export type ToolName = (typeof TOOL_NAMES)[number];

const key = z.string();
const path = z.string();

export const policyFaults = {
  viewOnly: reason('PolicyDenied', { key }),
  toolDenied: reason('PolicyDenied', { key, tools: z.array(z.string()) }),
  /** The method is only for keys that do not have this limit. */
  keyLimited: reason('PolicyDenied', { key, limit: z.string() }),
  /** The key file is broken and has never been read, or no longer has the key. */
  policyUnknown: reason('PolicyDenied', { key }),
  outsideFolders: reason('PolicyDenied', { path, folders: z.array(path) }),
  agentFiles: reason('PolicyDenied', { path, holds: z.boolean() }),
  wouldScroll: reason('PolicyDenied', {}),
  hiddenProgram: reason('PolicyDenied', { program: z.string() }),
};

export const Paused = z.object({
  how: z.enum(['hotkey', 'command', 'link']),
  /** For a pause over a link, this names the key and the client. */
  by: z.string().optional(),
  /** Milliseconds since 1970. */
  since: z.number(),
});
export type Paused = z.infer<typeof Paused>;

export const stopSwitchMethods = {
  /** The answer comes once the changes that were under way have ended. Pausing twice keeps the first pause. */
  'control.pause': once({}, {}),
  'control.resume': once({}, {}),
};

export const stopSwitchFaults = {
  /** Without `interrupted`, the call never started. */
  paused: reason('HostPaused', { ...Paused.shape, interrupted: z.boolean() }),
  stillStopping: reason('HostPaused', {}),
  reservedChord: reason('PolicyDenied', { hotkey: z.string() }),
};
