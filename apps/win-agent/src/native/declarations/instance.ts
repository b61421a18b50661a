// What finding, starting and installing the agent need.
import { library, Struct } from '../ffi.ts';
import { constants, guid } from './registry.ts';
import { STARTUPINFOW } from './structs.ts';

// biome-ignore format: one row per family
export const own = constants({
  TokenUser: 1, SECURITY_MANDATORY_HIGH_RID: 0x3000,
  DETACHED_PROCESS: 8, PROCESS_CREATE_PROCESS: 0x80, EXTENDED_STARTUPINFO_PRESENT: 0x80000, PROC_THREAD_ATTRIBUTE_PARENT_PROCESS: 0x20000,
});

// biome-ignore format: one row per function
export const processCalls = library('kernel32', {
  DeleteProcThreadAttributeList: ['void', 'struct _PROC_THREAD_ATTRIBUTE_LIST*'],
  InitializeProcThreadAttributeList: ['BOOL', 'struct _PROC_THREAD_ATTRIBUTE_LIST*', 'DWORD', 'DWORD', 'SIZE_T*'],
  IsProcessInJob: ['BOOL', 'HANDLE', 'HANDLE', 'BOOL*'],
  OpenMutexW: ['HANDLE', 'DWORD', 'BOOL', 'LPCWSTR'],
  ProcessIdToSessionId: ['BOOL', 'DWORD', 'DWORD*'],
  UpdateProcThreadAttribute: ['BOOL', 'struct _PROC_THREAD_ATTRIBUTE_LIST*', 'DWORD', 'ULONG_PTR', 'void*', 'SIZE_T', 'void*', 'SIZE_T*'],
});

export const STARTUPINFOEXW = new Struct('STARTUPINFOEXW', { StartupInfo: STARTUPINFOW, lpAttributeList: 'void*' });

export const FOLDERID_ProgramFiles = guid('FOLDERID_ProgramFiles', '905e63b6-c1bf-494e-b29c-65b732d3d21a');
export const FOLDERID_LocalAppData = guid('FOLDERID_LocalAppData', 'f1b32785-6fba-4fcf-9d55-7b8e7f157091');
