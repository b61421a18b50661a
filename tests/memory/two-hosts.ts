import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatAddress } from '@deskwire/protocol';
import { MemoryAgent } from '@deskwire/testing/memory/agent';

/** Hosts `a`, the default, and `b`, which has the tag `ci`, in the usual config of a home folder. */
export class TwoHosts implements Disposable {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'deskwire two-')));
  readonly home = join(this.root, 'home');
  readonly a = new MemoryAgent();
  readonly b = new MemoryAgent();
  config = '';

  async start() {
    await Promise.all([this.a.start(), this.b.start()]);
    const section = (name: 'a' | 'b') =>
      `[hosts.${name}]\naddress = "${formatAddress(this[name].address)}"\nkey = "${this[name].key}"\n`;
    this.config = `default_host = "a"\n${section('a')}${section('b')}tags = ["ci"]\n`;
    mkdirSync(this.home);
    this.put('config.toml', this.config);
    return this;
  }

  put(name: string, content: string | Buffer) {
    writeFileSync(join(this.home, name), content, { mode: 0o600 });
    return join(this.home, name);
  }

  audit(name: 'a' | 'b') {
    return readFileSync(join(this[name].home.folder, 'logs', 'audit.jsonl'), 'utf8');
  }

  [Symbol.dispose]() {
    this.a[Symbol.dispose]();
    this.b[Symbol.dispose]();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
