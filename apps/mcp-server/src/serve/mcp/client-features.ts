import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CreateMessageResultWithToolsSchema, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { ClientFeatures } from '../../session/context.ts';
import { localUser, whoIs } from '../../session/session.ts';

const ROOTS_MS = 5000;
/** A person may have to approve the request first. */
const SAMPLING_MS = 120_000;
const SUMMARY_TOKENS = 2048;

function localPath(uri: string): string[] {
  try {
    return [fileURLToPath(uri)];
  } catch {
    return [];
  }
}

export type FeaturesOf = (server: Server, call: { signal: AbortSignal; requestId: RequestId }) => ClientFeatures;

function commonFeatures(place: string, ...[server, { signal, requestId }]: Parameters<FeaturesOf>): ClientFeatures {
  async function sample(systemPrompt: string, text: string): Promise<string | undefined> {
    const messages = [{ role: 'user' as const, content: { type: 'text' as const, text } }];
    // An answer may be a list of blocks, which the SDK's createMessage rejects.
    const { content } = await server.request(
      { method: 'sampling/createMessage', params: { systemPrompt, messages, maxTokens: SUMMARY_TOKENS } },
      CreateMessageResultWithToolsSchema,
      { signal, timeout: SAMPLING_MS, relatedRequestId: requestId },
    );
    const texts = [content].flat().flatMap((block) => (block.type === 'text' ? block.text : []));
    return texts.length > 0 ? texts.join('\n') : undefined;
  }

  return {
    who: whoIs(place, server.getClientVersion()?.name),
    sample: server.getClientCapabilities()?.sampling && sample,
  };
}

/** The roots of a client over HTTP are folders on some other machine, so they give access to none here. */
export function httpFeatures(address: string): FeaturesOf {
  return (server, call) => commonFeatures(`${address} over HTTP`, server, call);
}

let user: string | undefined;

/** A client on stdio runs on this machine, so its roots are folders here. */
export const stdioFeatures: FeaturesOf = (server, call) => {
  async function folders(): Promise<string[]> {
    const listed =
      server.getClientCapabilities()?.roots &&
      (await server.listRoots(undefined, { signal: call.signal, timeout: ROOTS_MS }).catch(() => undefined));
    return [process.cwd(), ...(listed?.roots.flatMap(({ uri }) => localPath(uri)) ?? [])];
  }

  user ??= localUser();
  return { ...commonFeatures(user, server, call), folders };
};
