import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTools as tools } from '@deskwire/mcp-server/automation/catalog';
import { toolTypes } from '@deskwire/mcp-server/automation/client/describe-tools';
import { flowSchema } from '@deskwire/mcp-server/automation/flows/schema';
import { profileSchema } from '@deskwire/mcp-server/automation/profiles/schema';
import { toolReference } from '@deskwire/mcp-server/tools/reference';
import { ROOT } from '../checkout.ts';

writeFileSync(join(ROOT, 'docs', 'tools.md'), toolReference(tools));
writeFileSync(join(ROOT, 'schemas', 'flow.schema.json'), flowSchema(tools));
writeFileSync(join(ROOT, 'apps', 'mcp-server', 'src', 'automation', 'client', 'tool-types.ts'), toolTypes(tools));
writeFileSync(join(ROOT, 'schemas', 'profile.schema.json'), profileSchema(tools));
