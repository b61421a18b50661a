// The benchmark's floor: the bare Win32 calls and encoder for a piece of work, in one process.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { z } from 'zod';
import { bind, int32s, kernel, memoryAt, rectOf } from '../fixtures/win32.ts';

const user = bind('user32', {
  GetDC: 'pp',
  GetSystemMetrics: 'ii',
  GetWindow: 'ppi',
  GetClassNameW: 'ippi',
  GetWindowRect: 'ipp',
  GetWindowLongW: 'ipi',
  SendMessageTimeoutW: 'ppippiip',
  InternalGetWindowText: 'ippi',
  SendInput: 'iipi',
});
const gdi = bind('gdi32', {
  CreateCompatibleDC: 'pp',
  CreateDIBSection: 'pppippi',
  SelectObject: 'ppp',
  BitBlt: 'ipiiiipiii',
});

const ntdll = bind('ntdll', { NtQuerySystemInformation: 'iipip' });

const [width, height] = [user.GetSystemMetrics(0), user.GetSystemMetrics(1)];
const screen = user.GetDC(0);
const memory = gdi.CreateCompatibleDC(screen);
const bits = Buffer.alloc(8);
gdi.SelectObject(
  memory,
  gdi.CreateDIBSection(screen, int32s(40, width, -height, (32 << 16) | 1, 0, 0, 0, 0, 0, 0), 0, bits, 0, 0),
);

interface Running {
  id: number;
  parent: number;
  handles: number;
  cpuMs: number;
  bytes: number;
}

function processes(): Running[] {
  const [PROCESS_INFORMATION, USER_TIME, KERNEL_TIME, ID, PARENT, HANDLES, WORKING_SET] = [
    5, 0x28, 0x30, 0x50, 0x58, 0x60, 0x90,
  ];
  const list = Buffer.alloc(8 << 20);
  ntdll.NtQuerySystemInformation(PROCESS_INFORMATION, list, list.length, 0);
  const found: Running[] = [];
  for (let at = 0, step = -1; step !== 0; at += step) {
    const field = (offset: number): number => Number(list.readBigUInt64LE(at + offset));
    const cpuMs = (field(USER_TIME) + field(KERNEL_TIME)) / 1e4;
    const handles = list.readUInt32LE(at + HANDLES);
    found.push({ id: field(ID), parent: field(PARENT), handles, cpuMs, bytes: field(WORKING_SET) });
    step = list.readUInt32LE(at);
  }
  return found;
}

function family(pid: number): Running[] {
  return processes().filter(({ id, parent }) => id === pid || parent === pid);
}

const [GW_HWNDNEXT, GW_CHILD, GWL_STYLE, WM_GETTEXT] = [2, 5, -16, 0xd];
const [characters, result] = [Buffer.alloc(512), Buffer.alloc(16)];

function* children(window: number): Generator<number> {
  for (let child = user.GetWindow(window, GW_CHILD); child; child = user.GetWindow(child, GW_HWNDNEXT)) yield child;
}

function textOf(control: number): string {
  user.SendMessageTimeoutW(control, WM_GETTEXT, 256, characters, 0, 2000, result);
  return characters.toString('utf16le', 0, 2 * result.readUInt32LE());
}

/** Each child's class, text, place and style. */
function walk(window: number): string[] {
  return Array.from(children(window), (child) => {
    user.GetClassNameW(child, characters, 256);
    user.GetWindowRect(child, result);
    user.GetWindowLongW(child, GWL_STYLE);
    return textOf(child);
  });
}

function find(window: number, name: string): number[] | undefined {
  for (const child of children(window)) {
    if (characters.toString('utf16le', 0, 2 * user.InternalGetWindowText(child, characters, 256)) !== name) continue;
    const { left, top, right, bottom } = rectOf(child);
    return [(left + right) >> 1, (top + bottom) >> 1];
  }
  return undefined;
}

/** Until the field holds the text. */
function type(field: number, text: string): void {
  const [INPUT_KEYBOARD, UNICODE_DOWN, UNICODE_UP] = [1, 4, 6];
  const events = text
    .split('')
    .flatMap((unit) =>
      [UNICODE_DOWN, UNICODE_UP].map((flags) =>
        int32s(INPUT_KEYBOARD, 0, unit.charCodeAt(0) << 16, flags, 0, 0, 0, 0, 0, 0),
      ),
    );
  user.SendInput(events.length, Buffer.concat(events), 40);
  for (const end = performance.now() + 5000; textOf(field) !== text && performance.now() < end; ) kernel.Sleep(1);
}

function screenshot(): Promise<Buffer> {
  const SRCCOPY = 0xcc0020;
  gdi.BitBlt(memory, 0, 0, width, height, screen, 0, 0, SRCCOPY);
  const pixels = memoryAt(Number(bits.readBigUInt64LE()), 4 * width * height);
  const rgb = Buffer.allocUnsafe(3 * width * height);
  for (let from = 0, to = 0; from < pixels.length; from += 4, to += 3) {
    rgb[to] = pixels[from + 2] ?? 0;
    rgb[to + 1] = pixels[from + 1] ?? 0;
    rgb[to + 2] = pixels[from] ?? 0;
  }
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .resize(1568, 1568, { fit: 'inside' })
    .png({ compressionLevel: 3 })
    .toBuffer();
}

const [handle, handleAndText] = [z.number(), z.tuple([z.number(), z.string()])];

const WORK: Record<string, (argument: unknown) => unknown> = {
  screen: () => [width, height],
  screenshot,
  snapshot: (window) => walk(handle.parse(window)),
  find: (argument) => find(...handleAndText.parse(argument)),
  type: (argument) => type(...handleAndText.parse(argument)),
  handles: (pid) => processes().find(({ id }) => id === pid)?.handles,
  cpu: (pid) => family(Number(pid)).reduce((sum, { cpuMs }) => sum + cpuMs, 0),
  memory: (pid) => family(Number(pid)).reduce((sum, { bytes }) => sum + bytes / 1e6, 0),
  family: (pid) => family(Number(pid)),
};

const requests = process.argv[2] ?? '';
for (let done = 0; ; await sleep(25)) {
  for (const line of readFileSync(requests, 'utf8').split('\n').slice(done, -1)) {
    const [name, argument] = z.tuple([z.string(), z.unknown()]).parse(JSON.parse(line));
    const started = performance.now();
    const answer = await WORK[name]?.(argument);
    const ms = performance.now() - started;
    // A picture goes to the file that the argument names.
    if (Buffer.isBuffer(answer)) writeFileSync(String(argument), answer);
    console.log(`done ${JSON.stringify(Buffer.isBuffer(answer) ? { ms } : { ms, answer })}`);
    done += 1;
  }
}
