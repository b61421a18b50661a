import type { Tool } from '../session/tool.ts';
import { flowTool } from '../tools/flow.ts';
import { coreTools } from '../tools/index.ts';

/** Flow is added here, so that `tools/` need not import the flow runner. */
export const builtInTools: readonly Tool[] = [...coreTools, flowTool];
