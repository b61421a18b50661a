import { createHash } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '@deskwire/runtime/private-file';
import { readTextFile } from '@deskwire/runtime/text-file';
import { z } from 'zod';
import { routeText } from '../config/hosts.ts';
import type { Host } from './host.ts';

const Saved = z.object({ version: z.literal(1), lease: z.string().min(1).max(64) });

/** Stores the lease that a command acquired, so that later commands are refused once that lease has ended. */
export class CommandLease {
  private readonly file: string;

  constructor(home: string, { name, settings }: Host) {
    const digest = createHash('sha256')
      .update(`${name} ${routeText(settings)}`)
      .digest('hex');
    this.file = join(home, 'leases', `${digest.slice(0, 32)}.json`);
  }

  read(): string | undefined {
    try {
      return Saved.parse(JSON.parse(readTextFile(this.file) ?? '')).lease;
    } catch {
      return undefined;
    }
  }

  write(lease: string | undefined): void {
    if (lease === undefined) return rmSync(this.file, { force: true });
    mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    replaceFile(this.file, JSON.stringify({ version: 1, lease }), 0o600);
  }
}
