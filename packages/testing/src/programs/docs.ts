import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/built-in-tools';
import { toolTypes } from '@deskwire/mcp-server/client/describe-tools';
import { flowSchema } from '@deskwire/mcp-server/flows/schema';
import { profileSchema } from '@deskwire/mcp-server/profiles/schema';
import { toolReference } from '@deskwire/mcp-server/tools/reference';
import { ROOT } from '../checkout.ts';

writeFileSync(join(ROOT, 'docs', 'tools.md'), toolReference(tools));
writeFileSync(join(ROOT, 'schemas', 'flow.schema.json'), flowSchema(tools));
writeFileSync(join(ROOT, 'apps', 'mcp-server', 'src', 'client', 'tool-types.ts'), toolTypes(tools));
writeFileSync(join(ROOT, 'schemas', 'profile.schema.json'), profileSchema(tools));
