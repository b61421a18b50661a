import { library } from '../ffi.ts';

export const kernel32 = library('kernel32', {
  CloseHandle: ['BOOL', 'HANDLE'],
  CreateMutexW: ['HANDLE', 'SECURITY_ATTRIBUTES*', 'BOOL', 'LPCWSTR'],
  FormatMessageW: ['DWORD', 'DWORD', 'const void*', 'DWORD', 'DWORD', 'WCHAR*', 'DWORD', 'va_list*'],
  GetCurrentThreadId: ['DWORD'],
  GetCurrentThreadStackLimits: ['void', 'ULONG_PTR*', 'ULONG_PTR*'],
  GetLastError: ['DWORD'],
  GetModuleHandleW: ['HINSTANCE', 'LPCWSTR'],
  GetProcAddress: ['FARPROC', 'HINSTANCE', 'LPCSTR'],
  SetConsoleCtrlHandler: ['BOOL', 'PHANDLER_ROUTINE', 'BOOL'],
  VirtualAlloc: ['void*', 'void*', 'SIZE_T', 'DWORD', 'DWORD'],

  GlobalAlloc: ['HANDLE', 'UINT', 'SIZE_T'],
  GlobalFree: ['HANDLE', 'HANDLE'],
  GlobalLock: ['void*', 'HANDLE'],
  GlobalSize: ['SIZE_T', 'HANDLE'],
  GlobalUnlock: ['BOOL', 'HANDLE'],

  GetFileAttributesW: ['DWORD', 'LPCWSTR'],
  // biome-ignore format: one signature
  CreateProcessW: ['BOOL', 'LPCWSTR', 'WCHAR*', 'SECURITY_ATTRIBUTES*', 'SECURITY_ATTRIBUTES*', 'BOOL', 'DWORD', 'void*', 'LPCWSTR', 'STARTUPINFOW*', 'PROCESS_INFORMATION*'],
  CreateToolhelp32Snapshot: ['HANDLE', 'DWORD', 'DWORD'],
  GetExitCodeProcess: ['BOOL', 'HANDLE', 'DWORD*'],
  GetProcessId: ['DWORD', 'HANDLE'],
  OpenProcess: ['HANDLE', 'DWORD', 'BOOL', 'DWORD'],
  Process32FirstW: ['BOOL', 'HANDLE', 'PROCESSENTRY32W*'],
  Process32NextW: ['BOOL', 'HANDLE', 'PROCESSENTRY32W*'],
  QueryFullProcessImageNameW: ['BOOL', 'HANDLE', 'DWORD', 'WCHAR*', 'DWORD*'],
  WaitForSingleObject: ['DWORD', 'HANDLE', 'DWORD'],
});

export const advapi32 = library('advapi32', {
  GetTokenInformation: ['BOOL', 'HANDLE', 'TOKEN_INFORMATION_CLASS', 'void*', 'DWORD', 'DWORD*'],
  OpenProcessToken: ['BOOL', 'HANDLE', 'DWORD', 'HANDLE*'],
  RegGetValueW: ['LONG', 'HKEY', 'LPCWSTR', 'LPCWSTR', 'DWORD', 'DWORD*', 'void*', 'DWORD*'],
});

export const wtsapi32 = library('wtsapi32', {
  WTSFreeMemory: ['void', 'void*'],
  WTSQuerySessionInformationW: ['BOOL', 'HANDLE', 'DWORD', 'WTS_INFO_CLASS', 'WCHAR**', 'DWORD*'],
});

export const winmm = library('winmm', {
  timeBeginPeriod: ['UINT', 'UINT'],
  timeEndPeriod: ['UINT', 'UINT'],
});
