// A client's recent actions, from which Flow writes a flow. They are kept in memory only.
import { type ActionName, isAction, type MethodName, type Params, type Result } from '@deskwire/protocol';
import type { Tool, ToolOutput } from '../tools/tool.ts';

export const MAX_RECORDED = 200;
const MAX_CHARACTERS = 2_000_000;

type Recorded = ActionName | 'ui.wait';

/** What was asked of the desktop, and what it answered. */
export type Exchange = { [M in Recorded]: { method: M; params: Params<M>; result: Result<M> } }[Recorded];

export function isRecorded(exchange: { method: MethodName; params: unknown; result: unknown }): exchange is Exchange {
  return exchange.method === 'ui.wait' || isAction(exchange.method);
}

export interface Deed {
  host: string;
  tool: Tool;
  input: Record<string, unknown>;
  exchange: Exchange | undefined;
}

function isWorthKeeping({ tool, input, exchange }: Deed, output: ToolOutput): boolean {
  // The steps of a Batch have been kept one by one.
  if (['Batch', 'Hosts'].includes(tool.name) || (tool.name === 'Flow' && !/run/i.test(String(input.mode))))
    return false;
  // A window that asks before it closes has not closed, but what follows depends on its having been told to.
  if (exchange?.method === 'window.arrange' && exchange.result.dialog) return true;
  if (output.failed || output.status || output.verdict === 'unverified') return false;
  return tool.name === 'WaitFor' || !tool.looks(input);
}

export class Recording {
  private kept: (Deed & { size: number })[] = [];
  /** The hosts whose oldest actions have made room for newer ones. */
  private readonly cut = new Set<string>();

  note(deed: Deed, output: ToolOutput): void {
    if (!isWorthKeeping(deed, output)) return;
    this.kept.push({ ...deed, size: JSON.stringify(deed.input).length });
    let size = this.kept.reduce((sum, kept) => sum + kept.size, 0);
    while (this.kept.length > MAX_RECORDED || size > MAX_CHARACTERS) {
      const oldest = this.kept.shift();
      if (!oldest) break;
      size -= oldest.size;
      this.cut.add(oldest.host);
    }
  }

  lastHost(): string | undefined {
    return this.kept.at(-1)?.host;
  }

  on(host: string): { deeds: Deed[]; cut: boolean } {
    return { deeds: this.kept.filter((deed) => deed.host === host), cut: this.cut.has(host) };
  }

  forget(host: string): void {
    this.kept = this.kept.filter((deed) => deed.host !== host);
    this.cut.delete(host);
  }
}
