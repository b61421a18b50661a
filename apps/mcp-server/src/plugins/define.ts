/** Holds the stack of the call that defined a tool. Registered, since a plugin may bundle its own copy of this. */
export const DEFINED_AT = Symbol.for('deskwire.tool');

export function defineTool<Tool extends object>(tool: Tool): Tool {
  return { ...tool, [DEFINED_AT]: new Error().stack };
}
