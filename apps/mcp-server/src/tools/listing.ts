// A model reads the list of tools on every turn, so it leaves out the bounds that go without saying, or that no
// ordinary call comes near. They are enforced all the same, and the reference gives them.
import type { InputSchema, Property } from '../session/tool.ts';

function brief({ maxLength: _length, minItems: _least, maxItems: _most, minimum, items, ...rest }: Property): Property {
  return { ...rest, minimum: minimum === 0 || minimum === 1 ? undefined : minimum, items: items && brief(items) };
}

export function briefSchema(schema: InputSchema): InputSchema {
  const properties = Object.entries(schema.properties).map(([name, property]) => [name, brief(property)] as const);
  return { ...schema, properties: Object.fromEntries(properties) };
}
