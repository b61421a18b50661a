// The sections that a Windows-MCP config file may hold, and ours for transfers.
import { table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';

const text = z.string().optional();
const flag = z.boolean().optional();
const list = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string())).optional();

export const TRANSPORTS = ['stdio', 'streamable-http', 'sse'] as const;
export type Transport = (typeof TRANSPORTS)[number];

export const sections = {
  server: table({
    transport: z.enum(TRANSPORTS, 'it must be "stdio", "streamable-http" or "sse"').optional(),
    host: text,
    port: z.int().min(0, 'it must be from 0 to 65535').max(65_535, 'it must be from 0 to 65535').optional(),
    auth_key: text,
    ssl_certfile: text,
    ssl_keyfile: text,
    stateless_http: flag,
    allow_insecure_remote: flag,
    allow_unauthenticated: flag,
  }).optional(),
  security: table({
    ip_allowlist: list,
    cors_origins: list,
    allowed_hosts: list,
    oauth_client_id: text,
    oauth_client_secret: text,
  }).optional(),
  tools: table({ exclude: list }).optional(),
  transfer: table({ folders: list }).optional(),
};

export type SavedHttp = NonNullable<z.infer<typeof sections.server>> & NonNullable<z.infer<typeof sections.security>>;
