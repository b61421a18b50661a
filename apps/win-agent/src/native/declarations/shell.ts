import { comInterface } from '../com.ts';
import { library } from '../ffi.ts';
import { guid } from './registry.ts';

export const ole32 = library('ole32', {
  CoCreateInstance: ['HRESULT', 'const IID*', 'IUnknown*', 'DWORD', 'const IID*', 'void**'],
  CoInitializeEx: ['HRESULT', 'void*', 'DWORD'],
  CoTaskMemFree: ['void', 'void*'],
});

export const shell32 = library('shell32', {
  ShellExecuteExW: ['BOOL', 'SHELLEXECUTEINFOW*'],
  SHCreateItemFromParsingName: ['HRESULT', 'LPCWSTR', 'IBindCtx*', 'const IID*', 'void**'],
  SHCreateShellItem: ['HRESULT', 'const ITEMIDLIST*', 'IShellFolder*', 'const ITEMIDLIST*', 'IShellItem**'],
  SHGetKnownFolderPath: ['HRESULT', 'const GUID*', 'DWORD', 'HANDLE', 'WCHAR**'],
  Shell_NotifyIconW: ['BOOL', 'DWORD', 'NOTIFYICONDATAW*'],
});

export const FOLDERID_Programs = guid('FOLDERID_Programs', 'a77f5d77-2e2b-44c3-a6a2-aba601054a51');
export const FOLDERID_CommonPrograms = guid('FOLDERID_CommonPrograms', '0139d44e-6afe-49f2-8690-3dafcae6ffb8');
export const FOLDERID_Desktop = guid('FOLDERID_Desktop', 'b4bfcc3a-db2c-424c-b029-7fe99a87c641');
export const FOLDERID_ProgramFiles = guid('FOLDERID_ProgramFiles', '905e63b6-c1bf-494e-b29c-65b732d3d21a');
export const FOLDERID_LocalAppData = guid('FOLDERID_LocalAppData', 'f1b32785-6fba-4fcf-9d55-7b8e7f157091');
export const BHID_SFObject = guid('BHID_SFObject', '3981e224-f559-11d3-8e3a-00c04f6837d5');

export const IShellItem = comInterface('IShellItem', '43826d1e-e718-42ee-bc55-a1e261c37bfe', {
  BindToHandler: [3, 'IBindCtx*', 'const GUID*', 'const IID*', 'void**'],
  GetDisplayName: [5, 'SIGDN', 'WCHAR**'],
  GetAttributes: [6, 'ULONG', 'ULONG*'],
});

export const IShellFolder = comInterface('IShellFolder', '000214e6-0000-0000-c000-000000000046', {
  EnumObjects: [4, 'HWND', 'DWORD', 'IEnumIDList**'],
});

export const IEnumIDList = comInterface('IEnumIDList', '000214f2-0000-0000-c000-000000000046', {
  Next: [3, 'ULONG', 'ITEMIDLIST**', 'ULONG*'],
});
