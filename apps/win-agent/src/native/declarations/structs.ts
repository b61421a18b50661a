import { Struct } from '../ffi.ts';

export const POINT = new Struct('POINT', { x: 'LONG', y: 'LONG' });
export const RECT = new Struct('RECT', { left: 'LONG', top: 'LONG', right: 'LONG', bottom: 'LONG' });

const MOUSEINPUT = new Struct('MOUSEINPUT', {
  dx: 'LONG',
  dy: 'LONG',
  mouseData: 'LONG',
  dwFlags: 'DWORD',
  time: 'DWORD',
  dwExtraInfo: 'ULONG_PTR',
});
const KEYBDINPUT = new Struct('KEYBDINPUT', {
  wVk: 'WORD',
  wScan: 'WORD',
  dwFlags: 'DWORD',
  time: 'DWORD',
  dwExtraInfo: 'ULONG_PTR',
});
/** INPUT holds a union. These are its two shapes. */
export const MOUSE_INPUT = new Struct('INPUT', { type: 'DWORD', mi: MOUSEINPUT });
export const KEY_INPUT = new Struct('INPUT', { type: 'DWORD', ki: KEYBDINPUT, _union: ['DWORD', 2] });

export const GUITHREADINFO = new Struct('GUITHREADINFO', {
  cbSize: 'DWORD',
  flags: 'DWORD',
  hwndActive: 'HWND',
  hwndFocus: 'HWND',
  hwndCapture: 'HWND',
  hwndMenuOwner: 'HWND',
  hwndMoveSize: 'HWND',
  hwndCaret: 'HWND',
  rcCaret: RECT,
});

// biome-ignore format: compact
export const SCROLLINFO = new Struct('SCROLLINFO', {
  cbSize: 'UINT', fMask: 'UINT', nMin: 'int', nMax: 'int', nPage: 'UINT', nPos: 'int', nTrackPos: 'int',
});

export const MONITORINFOEXW = new Struct('MONITORINFOEXW', {
  cbSize: 'DWORD',
  rcMonitor: RECT,
  rcWork: RECT,
  dwFlags: 'DWORD',
  szDevice: ['WCHAR', 32],
});

export const DEVMODEW = new Struct('DEVMODEW', {
  _nameAndVersions: ['WORD', 34],
  dmSize: 'WORD',
  dmDriverExtra: 'WORD',
  dmFields: 'DWORD',
  dmPosition: POINT,
  dmDisplayOrientation: 'DWORD',
  _rest: ['DWORD', 33],
});

export const BITMAPINFOHEADER = new Struct('BITMAPINFOHEADER', {
  biSize: 'DWORD',
  biWidth: 'LONG',
  biHeight: 'LONG',
  biPlanes: 'WORD',
  biBitCount: 'WORD',
  biCompression: 'DWORD',
  _rest: ['DWORD', 5],
});

export const MSG = new Struct('MSG', {
  hwnd: 'HWND',
  message: 'UINT',
  wParam: 'WPARAM',
  lParam: 'LPARAM',
  time: 'DWORD',
  pt: POINT,
});

export const WNDCLASSW = new Struct('WNDCLASSW', {
  style: 'UINT',
  lpfnWndProc: 'WNDPROC',
  _extraBytes: ['int', 2],
  hInstance: 'HINSTANCE',
  _looks: ['HANDLE', 4],
  lpszClassName: 'LPCWSTR',
});

export const USEROBJECTFLAGS = new Struct('USEROBJECTFLAGS', { fInherit: 'BOOL', fReserved: 'BOOL', dwFlags: 'DWORD' });

const WTSINFOEX_LEVEL1_W = new Struct('WTSINFOEX_LEVEL1_W', {
  SessionId: 'ULONG',
  SessionState: 'int',
  SessionFlags: 'LONG',
  _names: ['WORD', 72],
  _timesAndCounters: ['LARGE_INTEGER', 8],
});
export const WTSINFOEXW = new Struct('WTSINFOEXW', { Level: 'DWORD', Data: WTSINFOEX_LEVEL1_W });

export const SID_AND_ATTRIBUTES = new Struct('SID_AND_ATTRIBUTES', { Sid: 'void*', Attributes: 'DWORD' });

export const PROCESSENTRY32W = new Struct('PROCESSENTRY32W', {
  dwSize: 'DWORD',
  cntUsage: 'DWORD',
  th32ProcessID: 'DWORD',
  th32DefaultHeapID: 'ULONG_PTR',
  th32ModuleID: 'DWORD',
  cntThreads: 'DWORD',
  th32ParentProcessID: 'DWORD',
  pcPriClassBase: 'LONG',
  dwFlags: 'DWORD',
  szExeFile: ['WCHAR', 260],
});

export const STARTUPINFOW = new Struct('STARTUPINFOW', {
  cb: 'DWORD',
  _names: ['HANDLE', 3],
  _placement: ['DWORD', 7],
  dwFlags: 'DWORD',
  _show: ['HANDLE', 2],
  hStdInput: 'HANDLE',
  hStdOutput: 'HANDLE',
  hStdError: 'HANDLE',
});

export const PROCESS_INFORMATION = new Struct('PROCESS_INFORMATION', {
  hProcess: 'HANDLE',
  hThread: 'HANDLE',
  dwProcessId: 'DWORD',
  dwThreadId: 'DWORD',
});

export const SHELLEXECUTEINFOW = new Struct('SHELLEXECUTEINFOW', {
  cbSize: 'DWORD',
  fMask: 'ULONG',
  hwnd: 'HWND',
  lpVerb: 'LPCWSTR',
  lpFile: 'LPCWSTR',
  lpParameters: 'LPCWSTR',
  lpDirectory: 'LPCWSTR',
  nShow: 'int',
  _unused: ['HANDLE', 6],
  hProcess: 'HANDLE',
});
