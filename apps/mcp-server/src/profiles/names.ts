import { SetupError } from '@deskwire/runtime/text-file';
import { builtInTools as tools } from '../automation/built-in-tools.ts';
import { quote } from '../replies/text.ts';
import { TOOL_NAME } from '../session/tool.ts';

/** A tool of a profile or a plugin, and where it is declared. */
export interface Added {
  name: string;
  at: string;
}

/** Steps and `--tools` ignore the case of a name, so two may not differ in that alone. */
export function requireUsableNames(added: readonly Added[]): void {
  const taken = new Map(tools.map(({ name }) => [name.toLowerCase(), `the built-in tool ${name}`]));
  for (const { name, at } of added) {
    if (!TOOL_NAME.test(name))
      throw new SetupError(
        `${at}: clients reject the tool name ${quote(name)}. Start with a letter, and use at most 64 of a to z, digits, _ and -, as in SaveOrder.`,
      );
    const holder = taken.get(name.toLowerCase());
    if (holder) throw new SetupError(`${at}: the name ${name} is taken by ${holder}. Choose another.`);
    taken.set(name.toLowerCase(), `the tool ${name} at ${at}`);
  }
}
