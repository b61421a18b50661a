export { userEnvironment } from '../environment.ts';
export { integrityOf } from '../token.ts';
export { automationLevel } from './automation-level.ts';
export { showBalloon } from './balloon.ts';
export { attributesOf, desktopFolder, entriesIn, entryNamed, legacyCodePages, replaceFile } from './files.ts';
export { startInJob } from './jobs.ts';
export { processTable } from './process-table.ts';
export {
  deleteFromRegistry,
  getRegistryValue,
  hasRegistryValue,
  listRegistryKey,
  setRegistryValue,
} from './registry.ts';
