// What can go wrong with files, the registry, processes, the shell and transfers.
import { z } from 'zod';
import { reason } from './method.ts';

export type SystemErrorCode = 'AlreadyExists' | 'AccessDenied' | 'FileError' | 'TransferFailed' | 'FetchFailed';

const path = z.string();
const key = z.string();

export const NameProblem = z.enum(['climbs', 'character', 'device', 'ending', 'length', 'case', 'staging', 'orphan']);
export type NameProblem = z.infer<typeof NameProblem>;

export const Protection = z.enum(['critical', 'agent', 'server', 'wsl']);
export type Protection = z.infer<typeof Protection>;

export const systemFaults = {
  fileMissing: reason('NotFound', { path }),
  fileExists: reason('AlreadyExists', { path }),
  fileDenied: reason('AccessDenied', { path }),
  fileBusy: reason('FileError', { path }),
  diskFull: reason('FileError', { path }),
  fileFailed: reason('FileError', { path, code: z.string() }),
  wrongKind: reason('InvalidArgument', { path, found: z.enum(['file', 'folder', 'link', 'special']) }),
  folderNotEmpty: reason('InvalidArgument', { path }),
  ontoItself: reason('InvalidArgument', { path, destination: path }),
  vitalFolder: reason('PolicyDenied', { path }),
  ownFiles: reason('PolicyDenied', { path }),
  badName: reason('InvalidArgument', { name: z.string(), problem: NameProblem, other: z.string().optional() }),
  binaryFile: reason('InvalidArgument', { path, size: z.number() }),
  unknownEncoding: reason('InvalidArgument', { encoding: z.string() }),
  unencodable: reason('InvalidArgument', { path, encoding: z.string(), character: z.string() }),
  sourceRemains: reason('FileError', { path, destination: path }),

  sourceChanged: reason('TransferFailed', { path }),
  checksumMismatch: reason('TransferFailed', { path }),
  transferGone: reason('TransferFailed', {}),

  keyMissing: reason('NotFound', { key }),
  valueMissing: reason('NotFound', { key, name: z.string() }),
  keyDenied: reason('AccessDenied', { key }),
  vitalKey: reason('PolicyDenied', { key }),
  registryFailed: reason('InvalidArgument', { key, error: z.number() }),

  processMissing: reason('NotFound', { query: z.string(), near: z.array(z.string()) }),
  processProtected: reason('PolicyDenied', { name: z.string(), pid: z.int(), why: Protection }),
  processDenied: reason('AccessDenied', { name: z.string(), pid: z.int() }),

  noPowerShell: reason('NotFound', {}),
  shellDidNotStart: reason('LaunchFailed', { path, output: z.string() }),
  clipboardHeld: reason('ClipboardBusy', { process: z.string().optional() }),
  notificationNotShown: reason('Unsupported', { setting: z.string().optional() }),
};
