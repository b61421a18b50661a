import { library } from '../ffi.ts';

export const gdi32 = library('gdi32', {
  BitBlt: ['BOOL', 'HDC', 'int', 'int', 'int', 'int', 'HDC', 'int', 'int', 'DWORD'],
  CreateCompatibleDC: ['HDC', 'HDC'],
  CreateDIBSection: ['HBITMAP', 'HDC', 'const BITMAPINFO*', 'UINT', 'void**', 'HANDLE', 'DWORD'],
  DeleteDC: ['BOOL', 'HDC'],
  DeleteEnhMetaFile: ['BOOL', 'HENHMETAFILE'],
  DeleteObject: ['BOOL', 'HGDIOBJ'],
  GdiFlush: ['BOOL'],
  GetEnhMetaFileBits: ['UINT', 'HENHMETAFILE', 'UINT', 'BYTE*'],
  SelectObject: ['HGDIOBJ', 'HDC', 'HGDIOBJ'],
  SetEnhMetaFileBits: ['HENHMETAFILE', 'UINT', 'const BYTE*'],
  CreateCompatibleBitmap: ['HBITMAP', 'HDC', 'int', 'int'],
  // biome-ignore format: one signature
  CreateFontW: ['struct HFONT__*', 'int', 'int', 'int', 'int', 'int', 'DWORD', 'DWORD', 'DWORD', 'DWORD', 'DWORD', 'DWORD', 'DWORD', 'DWORD', 'LPCWSTR'],
  ExtTextOutW: ['BOOL', 'HDC', 'int', 'int', 'UINT', 'const RECT*', 'LPCWSTR', 'UINT', 'const int*'],
  GetPixel: ['DWORD', 'HDC', 'int', 'int'],
  SetBkColor: ['DWORD', 'HDC', 'DWORD'],
  SetTextColor: ['DWORD', 'HDC', 'DWORD'],
});

export const dwmapi = library('dwmapi', { DwmGetWindowAttribute: ['HRESULT', 'HWND', 'DWORD', 'void*', 'DWORD'] });

export const shcore = library('shcore', {
  GetDpiForMonitor: ['HRESULT', 'HMONITOR', 'MONITOR_DPI_TYPE', 'UINT*', 'UINT*'],
});
