import { type Tool, TOOL_NAME } from '@deskwire/mcp-server/session/tool';
import { mapping, schemaFile, SCRIPT_PROPERTIES, VERSION_PROPERTIES } from './flow-schema.ts';
import { MAX_FLOW_STEPS } from '@deskwire/mcp-server/automation/flows/steps';
import { MAX_DESCRIPTION, MAX_PROFILE_TOOLS } from '@deskwire/mcp-server/automation/profiles/profile';

export function profileSchema(tools: readonly Tool[]): string {
  const { window = {}, timeout = {} } = SCRIPT_PROPERTIES;
  const description = {
    description: 'What a model reads to choose the tool',
    type: 'string',
    minLength: 1,
    maxLength: MAX_DESCRIPTION,
  };
  // The arguments of a profile's or a plugin's tool are not known here, so any step with `tool:` for one is valid.
  const ownStep = {
    type: 'object',
    required: ['tool'],
    properties: { tool: { not: { enum: tools.map(({ name }) => name) } } },
  };
  const steps = {
    type: 'array',
    items: { anyOf: [{ $ref: '#/definitions/step' }, ownStep] },
    maxItems: MAX_FLOW_STEPS,
  };
  const declared = {
    description: 'Each tool by its name',
    type: 'object',
    minProperties: 1,
    maxProperties: MAX_PROFILE_TOOLS,
    propertyNames: { pattern: TOOL_NAME.source },
    additionalProperties: mapping({ description, ...SCRIPT_PROPERTIES, setup: steps, steps, teardown: steps }, [
      'description',
      'steps',
    ]),
  };
  const root = mapping({ ...VERSION_PROPERTIES, window, timeout, tools: declared }, ['version', 'tools']);
  return schemaFile('Deskwire profile, version 1', root, tools);
}
