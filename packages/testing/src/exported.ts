import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Api from '@deskwire/mcp-server/automation/client/api';
import { ROOT } from './checkout.ts';

/** The built package, as Node finds it by its name and with no test runner in between. */
export const deskwire: typeof Api = createRequire(join(ROOT, 'package.json'))('deskwire');
