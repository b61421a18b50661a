import type { Command } from 'commander';

export interface CommonFlags {
  config?: string;
  debug?: boolean;
}

export function withConfig(command: Command): Command {
  return command.option('--config <file>', 'config file (default: ~/.deskwire/config.toml)');
}

/** Adds a subcommand that reads the config and calls hosts. */
export function configured(parent: Command, usage: string, description: string): Command {
  return withConfig(parent.command(usage).description(description)).option('--debug', 'log every call');
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withPlugins(command: Command): Command {
  return command.option('--plugin <file>', 'add the tools of this JavaScript module; repeat it for several', collect);
}

/** Adds the options that load more tools from files. */
export function extensible(command: Command): Command {
  return withPlugins(
    command.option('--profile <file>', 'add the tools of this YAML profile; repeat it for several', collect),
  );
}

/** For a flag that takes a list, so that repeating it adds to the list. */
export function addNames(names: string, earlier?: string): string {
  return earlier === undefined ? names : `${earlier},${names}`;
}
