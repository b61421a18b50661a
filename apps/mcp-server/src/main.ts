#!/usr/bin/env node
import { examples, runCommand } from '@deskwire/runtime/command';
import { VERSION } from '@deskwire/runtime/environment';
import { keepHeapSmall } from '@deskwire/runtime/heap';
import { Command } from 'commander';
import { addAuditCommand } from './commands/audit.ts';
import { addBundleCommands } from './commands/bundle.ts';
import { addCallCommands } from './commands/call.ts';
import { addHostCommands } from './commands/hosts.ts';
import { addInstallCommands } from './commands/install.ts';
import { addRunCommand } from './commands/run.ts';
import { addProfileCommands } from './commands/profile.ts';
import { addServeCommands } from './commands/serve.ts';
import { addSetupCommands } from './commands/setup.ts';
import { addWatchCommand } from './commands/watch.ts';

keepHeapSmall();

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
