// The secrets of pairing codes. A spent one is kept for a while, so that its holder can be told what became of it.
import { join } from 'node:path';
import { type Credential, Fault, KeyText, keyIdentity, newKey } from '@deskwire/protocol';
import { SetupError } from '@deskwire/runtime/text-file';
import { readTomlFile, table } from '@deskwire/runtime/toml-file';
import { z } from 'zod';
import type { AgentHome } from '../guards/guard.ts';
import { type Policy } from '../model/call.ts';
import { addKey, freeKeyName } from './key-store.ts';
import { POLICY_FIELDS } from './policy-schema.ts';

const KEPT_CODES = 64;

const Code = table({
  secret: KeyText,
  expires: z.number(),
  used: z.boolean(),
  policy: table(POLICY_FIELDS).optional(),
});
type Code = z.infer<typeof Code>;

const CodeFile = table({
  version: z.literal(1, 'this agent reads version 1. Upgrade it, or delete the file'),
  codes: z.array(Code).default([]),
});

export class PairingCodes {
  private readonly file: string;

  constructor(
    private readonly home: AgentHome,
    private readonly now: () => number = Date.now,
  ) {
    this.file = join(home.folder, 'agent-codes.toml');
  }

  /** Returns the new code's secret. */
  issue(seconds: number): string {
    const secret = newKey();
    this.save([...this.read(), { secret, expires: Math.round(this.now() + 1000 * seconds), used: false }]);
    return secret;
  }

  /** The key that a code is redeemed for will have this policy. */
  limit(secret: string, policy: Policy): void {
    const codes = this.read();
    if (!codes.some((code) => code.secret === secret))
      throw new SetupError(`The new code is not in ${this.file}. Run "deskwire-agent stop", and pair again.`);
    this.save(codes.map((code) => (code.secret === secret ? { ...code, policy } : code)));
  }

  credentials(): Credential[] {
    return this.read().map(({ secret }) => ({
      name: `(code ${keyIdentity(secret).slice(0, 8)})`,
      key: secret,
      only: { 'pairing.redeem': ({ client }) => this.redeem(secret, client) },
    }));
  }

  /** This is synchronous from the check to the save, so that only one of two racing uses wins. */
  private redeem(secret: string, client: string): { name: string; key: string } {
    const codes = this.read();
    const code = codes.find((known) => known.secret === secret);
    if (code?.used) throw new Fault('codeSpent', { how: 'used' });
    if (!code || this.now() > code.expires) throw new Fault('codeSpent', { how: 'expired' });
    const name = freeKeyName(this.home, client);
    const key = addKey(this.home, name, code.policy);
    code.used = true;
    this.save(codes);
    return { name, key };
  }

  private read(): Code[] {
    return readTomlFile(this.file, CodeFile)?.codes ?? [];
  }

  private save(codes: readonly Code[]): void {
    const sections = codes.slice(-KEPT_CODES).map(({ secret, expires, used, policy = {} }) => {
      // JSON spells these values as TOML does.
      const limits = Object.entries(policy).map(([field, value]) =>
        value === undefined ? '' : `policy.${field} = ${JSON.stringify(value)}\n`,
      );
      return `\n[[codes]]\nsecret = "${secret}"\nexpires = ${expires}\nused = ${used}\n${limits.join('')}`;
    });
    this.home.write(this.file, `version = 1\n${sections.join('')}`);
  }
}
