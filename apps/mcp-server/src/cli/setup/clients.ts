// Says for each MCP client where it keeps the user's list of servers, and in what format.
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { SystemInfo } from './system-info.ts';

export type Profile = Pick<SystemInfo, 'platform' | 'env' | 'home'>;

export interface Client {
  title: string;
  /** `json` is for a client that takes no comments. */
  format: 'json' | 'jsonc' | 'toml';
  section: string;
  /** The client's entries need `"type": "stdio"`. */
  typed?: boolean;
  /** The client has a graphical interface, so for a user of WSL it is a Windows program. */
  graphical?: boolean;
  files(profile: Profile): string[];
  next: string;
}

const DESKTOP_FILE = join('Claude', 'claude_desktop_config.json');
const STORE_PACKAGE = /^(Anthropic\w*\.)?Claude_[a-z\d]{13}$/i;

function appData({ platform, env, home }: Profile): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

/** The Store build reads its package's private copy of a file, and the ordinary one only while there is no such copy. */
function claudeDesktopFiles(profile: Profile): string[] {
  const ordinary = join(appData(profile), DESKTOP_FILE);
  const packages = join(profile.env.LOCALAPPDATA || join(profile.home, 'AppData', 'Local'), 'Packages');
  const copies = (profile.platform === 'win32' && existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => STORE_PACKAGE.test(name))
    .map((name) => join(packages, name, 'LocalCache', 'Roaming', DESKTOP_FILE));
  const existing = [...copies, ordinary].filter((file) => existsSync(file));
  if (existing.length > 0) return existing;
  return copies.length > 0 ? copies : [ordinary];
}

/** Early releases of Claude Code had another file, which stays in use for as long as it exists. */
function claudeCodeFile({ env, home }: Profile): string {
  const early = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), '.config.json');
  return existsSync(early) ? early : resolve(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
}

function vsCodeFile(profile: Profile): string {
  const { VSCODE_PORTABLE: portable, VSCODE_APPDATA: moved } = profile.env;
  const data = portable ? join(portable, 'user-data') : join(moved || appData(profile), 'Code');
  return resolve(data, 'User', 'mcp.json');
}

export const CLIENTS: Record<ClientName, Client> = {
  'claude-code': {
    title: 'Claude Code',
    format: 'json',
    section: 'mcpServers',
    typed: true,
    files: (profile) => [claudeCodeFile(profile)],
    next: 'Start Claude Code again; /mcp lists its servers.',
  },
  'claude-desktop': {
    title: 'Claude Desktop',
    format: 'json',
    section: 'mcpServers',
    graphical: true,
    files: claudeDesktopFiles,
    next: 'Quit Claude Desktop from its menu or tray icon, since closing its window leaves it running, and start it again.',
  },
  codex: {
    title: 'Codex',
    format: 'toml',
    section: 'mcp_servers',
    files: ({ env, home }) => [resolve(env.CODEX_HOME || join(home, '.codex'), 'config.toml')],
    next: 'Start Codex again; /mcp lists its servers.',
  },
  cursor: {
    title: 'Cursor',
    format: 'jsonc',
    section: 'mcpServers',
    typed: true,
    graphical: true,
    files: ({ home }) => [join(home, '.cursor', 'mcp.json')],
    next: 'Start Cursor again; its settings list its MCP servers.',
  },
  gemini: {
    title: 'Gemini CLI',
    format: 'jsonc',
    section: 'mcpServers',
    files: ({ env, home }) => [resolve(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json')],
    next: 'Start Gemini CLI again; /mcp lists its servers.',
  },
  qwen: {
    title: 'Qwen Code',
    format: 'jsonc',
    section: 'mcpServers',
    files: ({ env, home }) => [resolve(env.QWEN_HOME || join(home, '.qwen'), 'settings.json')],
    next: 'Start Qwen Code again; /mcp lists its servers.',
  },
  vscode: {
    title: 'VS Code',
    format: 'jsonc',
    section: 'servers',
    typed: true,
    graphical: true,
    files: (profile) => [vsCodeFile(profile)],
    next: 'In VS Code, run "MCP: List Servers" and start deskwire.',
  },
};

export const CLIENT_NAMES = ['claude-code', 'claude-desktop', 'codex', 'cursor', 'gemini', 'qwen', 'vscode'] as const;
export type ClientName = (typeof CLIENT_NAMES)[number];
