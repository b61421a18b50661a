#!/usr/bin/env node
import { examples, runCommand } from '@deskwire/runtime/command';
import { VERSION } from '@deskwire/runtime/environment';
import { Command } from 'commander';
import { addAuditCommand } from './cli/commands/audit.ts';
import { addBundleCommands } from './cli/commands/bundle.ts';
import { addCallCommands } from './cli/commands/call.ts';
import { addHostCommands } from './cli/commands/hosts.ts';
import { addInstallCommands } from './cli/commands/install.ts';
import { addProfileCommands } from './cli/commands/profile.ts';
import { addRunCommand } from './cli/commands/run.ts';
import { addServeCommands, addWatchCommand } from './cli/commands/serve.ts';
import { addSetupCommands } from './cli/commands/setup.ts';

const program = new Command('deskwire')
  .description('An MCP server through which an AI client operates Windows desktops.')
  .version(VERSION)
  .addHelpText(
    'after',
    examples(
      'deskwire setup claude-code',
      'deskwire doctor',
      'deskwire serve --config hosts.toml',
      'deskwire call App name=Calculator',
      'deskwire call Screenshot --out desktop.png',
    ),
  );

addSetupCommands(program);
addHostCommands(program);
addServeCommands(program);
addInstallCommands(program);
addCallCommands(program);
addRunCommand(program);
addProfileCommands(program);
addWatchCommand(program);
addAuditCommand(program);
addBundleCommands(program);

await runCommand(program);
