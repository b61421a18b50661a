import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flowSchema } from '@deskwire/mcp-server/flows/schema';
import { toolTypes } from '@deskwire/mcp-server/client/describe-tools';
import { profileSchema } from '@deskwire/mcp-server/profiles/schema';
import { tools } from '@deskwire/mcp-server/tools/index';
import { toolReference } from '@deskwire/mcp-server/tools/reference';
import { ROOT } from '../checkout.ts';

writeFileSync(join(ROOT, 'docs', 'tools.md'), toolReference(tools));
writeFileSync(join(ROOT, 'schemas', 'flow.schema.json'), flowSchema(tools));
writeFileSync(join(ROOT, 'apps', 'mcp-server', 'src', 'client', 'tool-types.ts'), toolTypes(tools));
writeFileSync(join(ROOT, 'schemas', 'profile.schema.json'), profileSchema(tools));
