import type { Tool } from '../session/tool.ts';
import { act } from './act.ts';
import { app } from './app.ts';
import { batch } from './batch.ts';
import { find, read } from './find.ts';
import { hostsTool } from './hosts.ts';
import { shortcut, type } from './keyboard.ts';
import { multiEdit, multiSelect } from './many.ts';
import { displayInventory, screenshot } from './observe.ts';
import { click, move, scroll } from './pointer.ts';
import { snapshot } from './snapshot.ts';
import { clipboard, notification } from './system/clipboard.ts';
import { fileSystem } from './system/file-system.ts';
import { powerShell } from './system/powershell.ts';
import { processTool } from './system/process.ts';
import { registry } from './system/registry.ts';
import { scrape } from './system/scrape.ts';
import { transferTool } from './system/transfer.ts';
import { wait, waitFor } from './wait-for.ts';

/** The built-in tools that need nothing of `automation/`, in the order in which clients see them. */
export const coreTools: readonly Tool[] = [
  screenshot,
  snapshot,
  find,
  read,
  displayInventory,
  app,
  act,
  click,
  type,
  shortcut,
  scroll,
  move,
  multiSelect,
  multiEdit,
  wait,
  waitFor,
  powerShell,
  fileSystem,
  transferTool,
  registry,
  processTool,
  clipboard,
  notification,
  scrape,
  hostsTool,
  batch,
];
