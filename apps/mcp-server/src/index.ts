// The package's entry point. Consumers get the types in automation/client/api.ts, and this checks the code by them.
import { z as zod } from 'zod';
import type * as Api from './automation/client/api.ts';
import { connect as open } from './automation/client/connect.ts';
import { DeskwireError as Failure } from './automation/client/desktop.ts';
import { defineTool as define } from './automation/plugins/define.ts';

const api: typeof Api = { connect: open, defineTool: define, DeskwireError: Failure, z: zod };

export const { connect, defineTool, DeskwireError, z } = api;
