import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type Environment, homeFolder, SMALL_HEAP, variable } from '@deskwire/runtime/environment';
import { replaceFile, writePrivateFile } from '@deskwire/runtime/private-file';
import { SetupError } from '@deskwire/runtime/text-file';
import { setToml } from '@deskwire/runtime/toml-edit';
import { hostNameOf, isLoopback, isWildcard, machineNames, plainAddress } from '../config/addresses.ts';
import { configFiles, updateConfig } from '../config/config-file.ts';
import { type HttpFlags, type HttpSettings, httpSettings } from '../config/http-settings.ts';
import type { SavedHttp } from '../config/sections.ts';
import { loadSettings } from '../config/settings.ts';
import { newSecret } from '../serve/http/authentication.ts';
import { clientConfig, httpEntry, readDefaultKey } from '../serve/http/client-setup.ts';

export interface AuthFlags extends Pick<HttpFlags, 'transport' | 'host' | 'port'> {
  config?: string;
  withTls?: boolean;
  force?: boolean;
}

function certificateNames({ host, allowedHosts }: HttpSettings): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((list) => list?.map(({ address }) => address) ?? []);
  const bound = isWildcard(host) ? [] : [hostNameOf(host) ?? plainAddress(host)];
  return [...new Set(['localhost', '127.0.0.1', '::1', ...machineNames(), ...addresses, ...bound, ...allowedHosts])];
}

/** The files are named after the config, so that they replace nobody else's. */
async function makeCertificate(config: string, http: HttpSettings): Promise<{ certFile: string; keyFile: string }> {
  const { selfSigned } = await import('../serve/http/certificate.ts');
  const { cert, key } = await selfSigned(certificateNames(http));
  const stem = join(dirname(config), basename(config, extname(config)));
  const files = { certFile: `${stem}.cert.pem`, keyFile: `${stem}.key.pem` };
  writePrivateFile(files.keyFile, key);
  replaceFile(files.certFile, cert, 0o644);
  return files;
}

function stdioEntry(config: string): object {
  const args = [...SMALL_HEAP, resolve(process.argv[1] ?? ''), 'serve', '--transport', 'stdio', '--config', config];
  return { command: process.execPath, args };
}

/** Only the client's config goes to stdout, so that it can be piped into a file. */
export async function auth(flags: AuthFlags, env: Environment): Promise<void> {
  const { source, target } = configFiles(flags, env);
  const saved: SavedHttp = existsSync(source) ? loadSettings(flags, env).savedHttp : {};
  const replaced: SavedHttp = {
    ...(flags.force && { auth_key: undefined }),
    ...(flags.force && flags.withTls && { ssl_certfile: undefined, ssl_keyfile: undefined }),
  };
  const http = httpSettings(flags, {}, { file: source, savedHttp: { ...saved, ...replaced } });
  const stdio = flags.transport === 'stdio';
  if (http.port === 0 && !stdio)
    throw new SetupError('Port 0 is a different port at each start, so no client can be set up for it. Give --port.');
  // Clients may already have the key that a server made for itself.
  const kept = http.authKey ?? (flags.force ? undefined : readDefaultKey(homeFolder(env)));
  const key = kept ?? newSecret();
  const made = flags.withTls && !http.tls ? await makeCertificate(target, http) : undefined;
  const values = {
    transport: stdio ? 'stdio' : http.transport,
    host: http.host,
    port: http.port,
    auth_key: key,
    ...(made && { ssl_certfile: basename(made.certFile), ssl_keyfile: basename(made.keyFile) }),
  };
  updateConfig(flags, env, (text) =>
    Object.entries(values).reduce((edited, [name, value]) => setToml(edited, ['server', name], value), text),
  );

  const tls = made ?? http.tls;
  const overriding = ['AUTH_KEY', 'SSL_CERTFILE', 'SSL_KEYFILE'].flatMap((name) => variable(env, name)?.name ?? []);
  const notes = [
    source !== target && `Imported ${source}.`,
    kept ? `Kept the key in ${target}; --force makes a new one.` : `Saved a new key in ${target}.`,
    made &&
      `Made the self-signed certificate ${made.certFile}. Clients must trust it: for one that runs on Node, set NODE_EXTRA_CA_CERTS to a copy.`,
    flags.withTls && http.tls && `Kept the certificate ${http.tls.certFile}; --force makes a new one.`,
    !tls && !stdio && !isLoopback(http.host) && 'The key will cross the network unencrypted. --with-tls prevents that.',
    ...overriding.map((name) => `${name} is set, and overrules the file. Unset it before you start the server.`),
    !stdio &&
      `Start or restart "deskwire serve"${flags.config === undefined ? '' : ' with the same --config'}: it now serves ${http.transport}. A client that starts its own server must pass --transport stdio.`,
    "Add this to the client's config:",
  ];
  process.stderr.write(`${notes.filter(Boolean).join('\n')}\n`);
  const deskwire = stdio ? stdioEntry(target) : httpEntry({ ...http, tls }, key);
  process.stdout.write(`${clientConfig(deskwire)}\n`);
}
