import { classicControls } from '../classic/controls.ts';
import type { Desktop } from '../desktop/ports.ts';
import { WindowsUi } from '../sources/ui.ts';
import { inputDevice } from './input.ts';
import { layers } from './layers.ts';
import { processParents } from './processes.ts';
import { screen } from './screen.ts';
import { sessionFacts } from './session.ts';
import { windowCommands } from './window-commands.ts';
import { windowList } from './windows.ts';

export { ClipboardWindow } from './clipboard.ts';
export { wakeThread } from './panel.ts';
export { programFiles } from './programs.ts';
export { printWindow } from './screen.ts';
export { shellOpen } from './shell.ts';
export { listStartMenu } from './start-menu.ts';
export { startNative } from './startup.ts';
export * from './system/index.ts';
export { sharpenTimers } from './timers.ts';

export const desktop: Desktop = {
  windows: { ...windowList, layers },
  commands: windowCommands,
  controls: classicControls,
  input: inputDevice,
  screen,
  openUi: (handsOff = false) => new WindowsUi(handsOff),
  sessionFacts,
  processParents,
};
