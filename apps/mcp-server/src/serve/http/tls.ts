import { createPrivateKey, X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import { errorCode, readTextFile, SetupError } from '@deskwire/runtime/text-file';

export interface Identity {
  cert: string;
  key: string;
  certificate: X509Certificate;
}

const MAKE_ONE = 'or make a new pair with "deskwire auth --with-tls --force".';

function readPem<T>(file: string, what: string, parse: (pem: string) => T): [string, T] {
  const text = readTextFile(file);
  if (text === undefined) throw new SetupError(`The TLS ${what} ${file} does not exist. Correct the path, ${MAKE_ONE}`);
  // OpenSSL takes no indent, which a paste from a web page or YAML brings.
  const pem = text.replace(/^[^\S\n]+|[^\S\n]+$/gm, '').replace(/\n+/g, '\n');
  if (what === 'key' && /^(-----BEGIN |Proc-Type: 4,)ENCRYPTED/m.test(pem))
    throw new SetupError(`The TLS key ${file} has a passphrase. Remove it with "openssl pkey", ${MAKE_ONE}`);
  try {
    return [pem, parse(pem)];
  } catch {
    throw new SetupError(`${file} holds no TLS ${what} in PEM format. Name or convert the right file, ${MAKE_ONE}`);
  }
}

export function readIdentity({ certFile, keyFile }: { certFile: string; keyFile: string }): Identity {
  const [cert, certificate] = readPem(certFile, 'certificate', (pem) => new X509Certificate(pem));
  const [key, privateKey] = readPem(keyFile, 'key', createPrivateKey);
  if (!certificate.checkPrivateKey(privateKey))
    throw new SetupError(`${keyFile} is not the key of ${certFile}. Name the files that belong together, ${MAKE_ONE}`);
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw new SetupError(`${certFile} cannot be used for TLS (${errorCode(error)}). Get another, ${MAKE_ONE}`);
  }
  return { cert, key, certificate };
}
