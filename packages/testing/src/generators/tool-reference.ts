// Generates docs/tools.md from the same records that the server advertises.
import type { Property, Tool } from '@deskwire/mcp-server/session/tool';

const INTRODUCTION = `# Tool reference

This page is generated from the tool records in \`apps/mcp-server/src/tools\`. After changing one, run \`npm run docs\`.

Every tool also takes \`host\`, the name of a configured host. It is optional with one host or a default. \`a,b\`, \`tag:win11\` and \`*\` send the call to [several](fleet.md#one-call-to-several-hosts). A failed call sets \`isError\` and reads \`Code: what failed. What to do next.\``;

const cell = (text: string): string => text.replace(/[\\|*<_[]/g, '\\$&');

function typeOf({ type, items, enum: choices }: Property): string {
  if (choices) return choices.map((choice) => `\`${String(choice)}\``).join(', ');
  return type === 'array' && items?.type ? `${items.enum ? items.type : typeOf(items)}[]` : (type ?? 'any');
}

function limitsOf(property: Property): string {
  const [least, most] = [
    property.minimum ?? property.minItems,
    property.maximum ?? property.maxItems ?? property.maxLength,
  ];
  const unit = { array: ' items', string: ' characters' }[property.type ?? ''] ?? '';
  if (most === undefined) return least === undefined ? '' : `from ${least}${unit}`;
  if (least === undefined) return `up to ${most}${unit}`;
  return `${least === most ? most : `${least} to ${most}`}${unit}`;
}

function section(tool: Tool): string {
  const { properties, required = [] } = tool.inputSchema();
  const rows = Object.entries(properties)
    .filter(([name]) => name !== 'host')
    .map(([name, property]) => {
      const fallback = property.default === undefined ? '' : `\`${JSON.stringify(property.default)}\``;
      const cells = [
        `\`${name}\``,
        typeOf(property),
        required.includes(name) ? 'required' : fallback,
        limitsOf(property),
      ];
      return `| ${[...cells, cell(property.description ?? '')].join(' | ')} |`;
    });
  const { readOnly, destructive, idempotent, openWorld } = tool.safety;
  const hints = Object.entries({ 'read-only': readOnly, destructive, idempotent, 'open world': openWorld });
  const table = ['| Parameter | Type | Default | Limits | Meaning |', '|---|---|---|---|---|', ...rows].join('\n');
  return [
    `## ${tool.name}`,
    cell(tool.description),
    `MCP hints: ${hints.flatMap(([hint, holds]) => (holds ? hint : [])).join(', ') || 'none'}.`,
    rows.length > 0 ? table : 'It has no parameters of its own.',
  ].join('\n\n');
}

export function toolReference(tools: readonly Tool[]): string {
  const contents = tools.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', ');
  return `${[INTRODUCTION, contents, ...tools.map(section)].join('\n\n')}\n`;
}
