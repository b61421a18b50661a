import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { LONGEST_LEASE_SECONDS } from '@deskwire/protocol/model';
import type { Log } from '@deskwire/runtime/log';
import { replaceFile } from '@deskwire/runtime/private-file';
import { readTextFile } from '@deskwire/runtime/text-file';
import { z } from 'zod';
import type { AgentHome } from './guard.ts';

const Lease = z.object({
  id: z.string(),
  client: z.string(),
  key: z.string(),
  who: z.string().optional(),
  seconds: z.number().positive().max(LONGEST_LEASE_SECONDS),
});
export type Lease = z.infer<typeof Lease>;

const Saved = Lease.extend({ version: z.literal(1) });

/** Saves the lease across a restart of the agent. Leases work without the file, so a failure is only logged. */
export class LeaseFile {
  private readonly file: string;

  constructor(
    home: AgentHome,
    private readonly log: Log,
  ) {
    this.file = join(home.folder, 'lease.json');
  }

  read(): Lease | undefined {
    try {
      const text = readTextFile(this.file);
      return text === undefined ? undefined : Saved.parse(JSON.parse(text));
    } catch {
      this.log.warn(`${this.file} cannot be read, so the host starts with no lease.`);
      return undefined;
    }
  }

  write(lease: Lease | undefined): void {
    try {
      if (lease) replaceFile(this.file, JSON.stringify({ version: 1, ...lease }), 0o600);
      else rmSync(this.file, { force: true });
    } catch (error) {
      this.log.warn(`The lease will not be remembered rightly across a restart: ${String(error)}`);
    }
  }
}
