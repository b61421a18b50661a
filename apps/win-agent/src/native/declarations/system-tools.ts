// What the shell, file, registry, process and notification tools need.
import { library, Struct } from '../ffi.ts';
import { constants, guid } from './registry.ts';

// biome-ignore format: one row per family
export const sys = constants({
  ERROR_FILE_NOT_FOUND: 2, ERROR_PATH_NOT_FOUND: 3, ERROR_SHARING_VIOLATION: 32, ERROR_LOCK_VIOLATION: 33,
  ERROR_DISK_FULL: 112, ERROR_MORE_DATA: 234, ERROR_KEY_DELETED: 1018, ERROR_NO_MORE_FILES: 18,
  ERROR_UNABLE_TO_REMOVE_REPLACED: 1175, ERROR_UNABLE_TO_MOVE_REPLACEMENT: 1176,
  GENERIC_READ: 0x80000000, GENERIC_WRITE: 0x40000000, FILE_READ_ATTRIBUTES: 0x80, OPEN_EXISTING: 3,
  FILE_SHARE_READ: 1, FILE_SHARE_WRITE: 2, REPLACEFILE_IGNORE_MERGE_ERRORS: 2, KF_FLAG_DONT_VERIFY: 0x4000,
  FILE_ATTRIBUTE_READONLY: 1, FILE_ATTRIBUTE_HIDDEN: 2, FILE_ATTRIBUTE_SYSTEM: 4, FILE_ATTRIBUTE_REPARSE_POINT: 0x400,
  FILE_ATTRIBUTE_COMPRESSED: 0x800, FILE_ATTRIBUTE_OFFLINE: 0x1000, FILE_ATTRIBUTE_ENCRYPTED: 0x4000,
  CREATE_SUSPENDED: 4, CREATE_UNICODE_ENVIRONMENT: 0x400, CREATE_NO_WINDOW: 0x8000000, STARTF_USESTDHANDLES: 0x100,
  JobObjectExtendedLimitInformation: 9, JOB_OBJECT_LIMIT_BREAKAWAY_OK: 0x800, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE: 0x2000,
  TOKEN_DUPLICATE: 2, TOKEN_IMPERSONATE: 4, PROCESS_TERMINATE: 1, SystemProcessInformation: 5,
  HKEY_CLASSES_ROOT: -0x80000000, HKEY_USERS: -0x7ffffffd, HKEY_CURRENT_CONFIG: -0x7ffffffb,
  KEY_QUERY_VALUE: 1, KEY_SET_VALUE: 2, KEY_ENUMERATE_SUB_KEYS: 8, DELETE: 0x10000,
  CF_DIB: 8, CF_HDROP: 15,
  NIM_ADD: 0, NIM_MODIFY: 1, NIM_DELETE: 2, NIF_ICON: 2, NIF_TIP: 4, NIF_INFO: 0x10, NIIF_INFO: 1, IDI_INFORMATION: 32516,
});

// biome-ignore format: one row per function
export const kernel = library('kernel32', {
  AssignProcessToJobObject: ['BOOL', 'HANDLE', 'HANDLE'],
  CreateFileW: ['HANDLE', 'LPCWSTR', 'DWORD', 'DWORD', 'SECURITY_ATTRIBUTES*', 'DWORD', 'DWORD', 'HANDLE'],
  CreateJobObjectW: ['HANDLE', 'SECURITY_ATTRIBUTES*', 'LPCWSTR'],
  FindClose: ['BOOL', 'HANDLE'],
  FindFirstFileW: ['HANDLE', 'LPCWSTR', 'WIN32_FIND_DATAW*'],
  FindNextFileW: ['BOOL', 'HANDLE', 'WIN32_FIND_DATAW*'],
  GetACP: ['UINT'],
  GetOEMCP: ['UINT'],
  GetProcessTimes: ['BOOL', 'HANDLE', 'FILETIME*', 'FILETIME*', 'FILETIME*', 'FILETIME*'],
  IsProcessCritical: ['BOOL', 'HANDLE', 'BOOL*'],
  ReplaceFileW: ['BOOL', 'LPCWSTR', 'LPCWSTR', 'LPCWSTR', 'DWORD', 'void*', 'void*'],
  ResumeThread: ['DWORD', 'HANDLE'],
  SetInformationJobObject: ['BOOL', 'HANDLE', 'UINT', 'void*', 'DWORD'],
  TerminateJobObject: ['BOOL', 'HANDLE', 'UINT'],
  TerminateProcess: ['BOOL', 'HANDLE', 'UINT'],
  WriteFile: ['BOOL', 'HANDLE', 'const void*', 'DWORD', 'DWORD*', 'OVERLAPPED*'],
});

// biome-ignore format: one row per function
export const reg = library('advapi32', {
  RegCloseKey: ['LONG', 'HKEY'],
  RegCreateKeyExW: ['LONG', 'HKEY', 'LPCWSTR', 'DWORD', 'WCHAR*', 'DWORD', 'DWORD', 'SECURITY_ATTRIBUTES*', 'HKEY*', 'DWORD*'],
  RegDeleteKeyW: ['LONG', 'HKEY', 'LPCWSTR'],
  RegDeleteTreeW: ['LONG', 'HKEY', 'LPCWSTR'],
  RegDeleteValueW: ['LONG', 'HKEY', 'LPCWSTR'],
  RegEnumKeyExW: ['LONG', 'HKEY', 'DWORD', 'WCHAR*', 'DWORD*', 'DWORD*', 'WCHAR*', 'DWORD*', 'FILETIME*'],
  RegEnumValueW: ['LONG', 'HKEY', 'DWORD', 'WCHAR*', 'DWORD*', 'DWORD*', 'DWORD*', 'BYTE*', 'DWORD*'],
  RegOpenKeyExW: ['LONG', 'HKEY', 'LPCWSTR', 'DWORD', 'DWORD', 'HKEY*'],
  RegQueryInfoKeyW: ['LONG', 'HKEY', 'WCHAR*', 'DWORD*', 'DWORD*', 'DWORD*', 'DWORD*', 'DWORD*', 'DWORD*', 'DWORD*', 'DWORD*', 'DWORD*', 'FILETIME*'],
  RegQueryValueExW: ['LONG', 'HKEY', 'LPCWSTR', 'DWORD*', 'DWORD*', 'BYTE*', 'DWORD*'],
  RegSetValueExW: ['LONG', 'HKEY', 'LPCWSTR', 'DWORD', 'DWORD', 'const BYTE*', 'DWORD'],
});

export const ntdll = library('ntdll', { NtQuerySystemInformation: ['LONG', 'UINT', 'void*', 'ULONG', 'ULONG*'] });

export const userenv = library('userenv', {
  CreateEnvironmentBlock: ['BOOL', 'void**', 'HANDLE', 'BOOL'],
  DestroyEnvironmentBlock: ['BOOL', 'void*'],
});

export const tray = library('shell32', { Shell_NotifyIconW: ['BOOL', 'DWORD', 'NOTIFYICONDATAW*'] });

export const FOLDERID_Desktop = guid('FOLDERID_Desktop', 'b4bfcc3a-db2c-424c-b029-7fe99a87c641');

export const SECURITY_ATTRIBUTES = new Struct('SECURITY_ATTRIBUTES', {
  nLength: 'DWORD',
  lpSecurityDescriptor: 'void*',
  bInheritHandle: 'BOOL',
});

const JOBOBJECT_BASIC_LIMIT_INFORMATION = new Struct('JOBOBJECT_BASIC_LIMIT_INFORMATION', {
  _times: ['LARGE_INTEGER', 2],
  LimitFlags: 'DWORD',
  _rest: ['SIZE_T', 5],
});
export const JOBOBJECT_EXTENDED_LIMIT_INFORMATION = new Struct('JOBOBJECT_EXTENDED_LIMIT_INFORMATION', {
  BasicLimitInformation: JOBOBJECT_BASIC_LIMIT_INFORMATION,
  _rest: ['SIZE_T', 10],
});

const FILETIME = new Struct('FILETIME', { dwLowDateTime: 'DWORD', dwHighDateTime: 'DWORD' });
export const WIN32_FIND_DATAW = new Struct('WIN32_FIND_DATAW', {
  dwFileAttributes: 'DWORD',
  ftCreationTime: FILETIME,
  ftLastAccessTime: FILETIME,
  ftLastWriteTime: FILETIME,
  nFileSizeHigh: 'DWORD',
  nFileSizeLow: 'DWORD',
  dwReserved0: 'DWORD',
  dwReserved1: 'DWORD',
  cFileName: ['WCHAR', 260],
  cAlternateFileName: ['WCHAR', 14],
});

const UNICODE_STRING = new Struct('UNICODE_STRING', { Length: 'WORD', MaximumLength: 'WORD', Buffer: 'WCHAR*' });
const VM_COUNTERS = new Struct('VM_COUNTERS', {
  _before: ['SIZE_T', 4],
  WorkingSetSize: 'SIZE_T',
  _after: ['SIZE_T', 6],
});
export const SYSTEM_PROCESS_INFORMATION = new Struct('SYSTEM_PROCESS_INFORMATION', {
  NextEntryOffset: 'ULONG',
  NumberOfThreads: 'ULONG',
  _reserved: ['LARGE_INTEGER', 3],
  CreateTime: FILETIME,
  UserTime: FILETIME,
  KernelTime: FILETIME,
  ImageName: UNICODE_STRING,
  BasePriority: 'LONG',
  UniqueProcessId: 'HANDLE',
  InheritedFromUniqueProcessId: 'HANDLE',
  _counts: ['ULONG', 3],
  VirtualMemoryCounters: VM_COUNTERS,
  _rest: ['SIZE_T', 7],
});

export const NOTIFYICONDATAW = new Struct('NOTIFYICONDATAW', {
  cbSize: 'DWORD',
  hWnd: 'HWND',
  uID: 'UINT',
  uFlags: 'UINT',
  uCallbackMessage: 'UINT',
  hIcon: 'HICON',
  szTip: ['WCHAR', 128],
  _state: ['DWORD', 2],
  szInfo: ['WCHAR', 256],
  _version: 'UINT',
  szInfoTitle: ['WCHAR', 64],
  dwInfoFlags: 'DWORD',
  _guid: ['DWORD', 4],
  hBalloonIcon: 'HICON',
});
