// Generates tool-types.ts from the same records that the server advertises.
import type { Property, Tool } from '@deskwire/mcp-server/session/tool';
import { methodName } from '@deskwire/mcp-server/automation/client/desktop';

/** `notSteps` is the union of the names of the tools that cannot be a step. */
const head = (
  notSteps: string,
): string => `// biome-ignore-all format: generated from the tool records by "npm run docs"

type Step = {
  [Name in Exclude<keyof ToolArguments, ${notSteps}>]: Partial<ToolArguments[Name]> extends ToolArguments[Name]
    ? { tool: Name; args?: ToolArguments[Name] }
    : { tool: Name; args: ToolArguments[Name] };
}[Exclude<keyof ToolArguments, ${notSteps}>];`;

const SCALARS: Record<string, string> = { string: 'string', integer: 'number', number: 'number', boolean: 'boolean' };

function typeOf({ type = '', items = {}, enum: choices, minItems, maxItems }: Property): string {
  if (choices) return choices.map((choice) => JSON.stringify(choice)).join(' | ');
  if (type !== 'array') return SCALARS[type] ?? 'unknown';
  const item = typeOf(items);
  if (minItems !== undefined && minItems === maxItems)
    return `readonly [${Array.from({ length: minItems }, () => item).join(', ')}]`;
  return `ReadonlyArray<${item}>`;
}

function comment(indent: string, ...parts: (string | undefined)[]): string {
  const text = parts.filter(Boolean).join(' ').replaceAll('*/', '*\\/');
  return text === '' ? '' : `${indent}/** ${text} */\n`;
}

function argumentsOf(tool: Tool): string {
  const { properties, required = [] } = tool.inputSchema();
  const fields = Object.entries(properties).map(([name, property]) => {
    const type = !tool.step.allowed && property.items?.type === 'object' ? 'readonly Step[]' : typeOf(property);
    const fallback = property.default === undefined ? undefined : `@default ${JSON.stringify(property.default)}`;
    const about = name === 'host' && !tool.ownsHost ? 'Another host of the config' : property.description;
    return `${comment('    ', about, fallback)}    ${name}${required.includes(name) ? `: ${type}` : `?: ${type} | undefined`};\n`;
  });
  return `  ${tool.name}: {\n${fields.join('')}  };\n`;
}

function methodOf(tool: Tool): string {
  const args = `args${tool.inputSchema().required?.length ? '' : '?'}: ToolArguments['${tool.name}']`;
  return `${comment('  ', tool.description)}  ${methodName(tool.name)}: (${args}, options?: Options) => Promise<Reply>;\n`;
}

export function toolTypes(tools: readonly Tool[]): string {
  return [
    head(tools.flatMap(({ name, step }) => (step.allowed ? [] : `'${name}'`)).join(' | ')),
    `export interface ToolArguments {\n${tools.map(argumentsOf).join('')}}`,
    `export interface ToolMethods<Options, Reply> {\n${tools.map(methodOf).join('')}}\n`,
  ].join('\n\n');
}
