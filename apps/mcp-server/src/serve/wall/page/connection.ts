import { CLOSED, type FromPage, SOCKET_PATH, SUBPROTOCOL, type ToPage } from '../messages.ts';

const RETRY_MS = 2000;

export type Trouble = 'badToken' | 'full' | 'gone';

interface Listener {
  message(message: ToPage): void;
  picture(host: string, picture: HTMLImageElement): void;
  trouble(trouble: Trouble): void;
}

/**
 * Moves a token from the address to the tab's own storage, where a reload finds it. A cookie would also be sent to
 * every other port of this machine.
 */
function takeToken(): string | undefined {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token === null) return undefined;
  history.replaceState(null, '', location.pathname);
  try {
    sessionStorage.setItem('token', token);
  } catch {
    // With storage turned off, the token lasts until the page is reloaded.
  }
  return token;
}

function storedToken(): string | undefined {
  try {
    return sessionStorage.getItem('token') ?? undefined;
  } catch {
    return undefined;
  }
}

export class Connection {
  private socket: WebSocket | undefined;
  private retry: number | undefined;

  constructor(private readonly listener: Listener) {}

  start(): void {
    this.open(takeToken() ?? storedToken() ?? '');
    // Pasting a new address over the old one changes only the fragment, which loads nothing.
    addEventListener('hashchange', () => {
      const token = takeToken();
      if (token !== undefined) this.open(token);
    });
  }

  send(message: FromPage): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  private open(token: string): void {
    clearTimeout(this.retry);
    this.socket?.close();
    this.socket = undefined;
    if (!/^[\w-]{20,100}$/.test(token)) return this.listener.trouble('badToken');
    const socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`, [SUBPROTOCOL, token]);
    this.socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('message', ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data === 'string') this.listener.message(JSON.parse(data));
      else void this.draw(new Uint8Array(data));
    });
    socket.addEventListener('close', ({ code }) => {
      if (this.socket !== socket) return;
      if (code === CLOSED.badToken) return this.listener.trouble('badToken');
      this.listener.trouble(code === CLOSED.full ? 'full' : 'gone');
      this.retry = window.setTimeout(() => this.open(token), RETRY_MS);
    });
  }

  private async draw(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    const end = bytes.indexOf(0);
    const host = new TextDecoder().decode(bytes.subarray(0, end));
    const picture = new Image();
    picture.src = URL.createObjectURL(new Blob([bytes.subarray(end + 1)], { type: 'image/jpeg' }));
    try {
      await picture.decode();
      this.listener.picture(host, picture);
    } finally {
      URL.revokeObjectURL(picture.src);
      requestAnimationFrame(() => this.send({ t: 'shown', host }));
    }
  }
}
