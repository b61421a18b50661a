import { act } from './act.ts';
import { app } from './app.ts';
import { batch } from './batch.ts';
import { find, read } from './find.ts';
import { flow } from './flow.ts';
import { hostsTool } from './hosts.ts';
import { shortcut, type } from './keyboard.ts';
import { multiEdit, multiSelect } from './many.ts';
import { displayInventory, screenshot, wait } from './observe.ts';
import { click, move, scroll } from './pointer.ts';
import { snapshot } from './snapshot.ts';
import { systemTools } from './system/index.ts';
import type { Tool } from './tool.ts';
import { waitFor } from './wait-for.ts';

export const tools: readonly Tool[] = [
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
  ...systemTools,
  hostsTool,
  batch,
  flow,
];
