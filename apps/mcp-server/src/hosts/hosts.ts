import { EventEmitter } from 'node:events';
import { type HostCommand, Link, type Route } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import type { Log } from '@deskwire/runtime/log';
import { didYouMean } from '@deskwire/runtime/suggest';
import { SetupError } from '@deskwire/runtime/text-file';
import { followConfig, POLL_MS } from '../config/follow.ts';
import { type HostSettings, routeText } from '../config/hosts.ts';
import type { Settings } from '../config/settings.ts';
import { invalid, ToolError } from '../replies/reply.ts';
import { quote, someOf } from '../replies/text.ts';
import { Host } from './host.ts';
import { hasLocalDesktop, localAgentCommand } from './local/agent.ts';

export const LOCAL_HOST = 'local';

/** Returns the hosts of the config, or if it has none this machine's own desktop, where there is one. */
export function knownHosts(settings: Settings): ReadonlyMap<string, HostSettings> {
  const implicit = settings.hosts.size === 0 && settings.impliesLocal && hasLocalDesktop();
  return implicit ? new Map([[LOCAL_HOST, { local: true }]]) : settings.hosts;
}

async function localCommand(settings: Settings, log: Log): Promise<HostCommand> {
  if (!hasLocalDesktop()) {
    throw new ToolError(
      'HostUnreachable',
      `that host has local = true in ${settings.file}, but this server runs neither on Windows nor in WSL. Name another host.`,
    );
  }
  return localAgentCommand(settings, log).catch((error: unknown) => {
    throw error instanceof SetupError ? new ToolError('HostUnreachable', error.message) : error;
  });
}

function routeTo(host: HostSettings, settings: Settings, log: Log): Route {
  if ('addresses' in host) return { address: host.addresses, key: host.key };
  return { command: async () => ('local' in host ? localCommand(settings, log) : host) };
}

function termsOf(spec: string): string[] {
  return spec
    .split(',')
    .map((term) => term.trim())
    .filter(Boolean);
}

/** Whether a `host` argument has the form `a,b`, `tag:x` or `*`, however many hosts it matches. */
export function isSeveral(spec: string): boolean {
  return /[,*]|^\s*tag:/i.test(spec);
}

export function meansEvery(spec: string): boolean {
  return termsOf(spec).includes('*');
}

/** The configured hosts, with one link to each that every client shares. It emits `change` when the config does. */
export class Hosts extends EventEmitter<{ change: [] }> {
  /** Why the config as it now stands is not in use. */
  problem: string | undefined;
  private hosts = new Map<string, Host>();
  private made = 0;
  private readonly retiring = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();

  constructor(
    public settings: Settings,
    private readonly log: Log,
  ) {
    super();
    this.adopt();
  }

  names(): string[] {
    return [...this.hosts.keys()];
  }

  all(): Host[] {
    return [...this.hosts.values()];
  }

  find(name: string): Host | undefined {
    return this.hosts.get(name);
  }

  tagsOf(name: string): readonly string[] {
    return this.hosts.get(name)?.settings.tags ?? [];
  }

  tags(): string[] {
    return [...new Set(this.names().flatMap((name) => this.tagsOf(name)))];
  }

  /** Returns the host for calls that name none. */
  defaultName(): string | undefined {
    return this.settings.defaultHost ?? (this.hosts.size === 1 ? this.names()[0] : undefined);
  }

  /** Returns the named host, or else the default, or else the only one. */
  choose(requested: string | undefined): Host {
    this.needSome();
    const name = requested?.trim() ?? this.defaultName();
    const host = name === undefined ? undefined : this.hosts.get(name);
    if (host) return host;
    const names = this.names();
    const known = `Hosts: ${someOf(names, 600)}.${this.caveat()}`;
    if (name === undefined) throw invalid(`there are several hosts and no default. Pass host. ${known}`);
    throw invalid(`there is no host ${quote(name)}.${didYouMean(name.slice(0, 100), names)} ${known}`);
  }

  /** Expands a list of names, `tag:x` and `*` into distinct host names. It throws for a term that matches none. */
  select(spec: string): string[] {
    this.needSome();
    const terms = new Set(termsOf(spec));
    if (terms.size === 0) throw invalid(`${quote(spec)} names no host. Pass a name, a,b or tag:NAME.`);
    return [...new Set([...terms].flatMap((term) => this.matching(term)))];
  }

  /** Until `close`, takes the hosts from `load` whenever the config or a key file has changed. */
  follow(load: () => Settings, pollMs = POLL_MS): void {
    const refuse = (problem: string): void => {
      if (problem === this.problem) return;
      this.problem = problem;
      this.log.warn(`The hosts stay as they were, because the changed config cannot be used: ${problem}`);
      this.emit('change');
    };
    const apply = (settings: Settings): void => this.update(settings);
    void followConfig(this.settings, { load, apply, refuse, pollMs, signal: this.closing.signal });
  }

  /** Applies a changed config. A host whose route is unchanged keeps its link, and its calls go on. */
  update(next: Settings): void {
    const summary = (): string => JSON.stringify([this.problem, this.settings.defaultHost, [...this.settings.hosts]]);
    const before = summary();
    const { file, hosts, defaultHost, hostFiles } = next;
    const privatePaths = [...new Set([...this.settings.privatePaths, ...next.privatePaths])];
    this.settings = { ...this.settings, file, hosts, defaultHost, hostFiles, privatePaths };
    this.problem = undefined;
    if (summary() === before) return;
    this.adopt();
    this.log.info(`Now serving ${this.hosts.size} host(s) from ${file}.`);
    this.emit('change');
  }

  /** Returns a sentence to append to a reply while the changed config cannot be used, and otherwise "". */
  caveat(): string {
    return this.problem === undefined ? '' : ` The config's last change is not in use: ${quote(this.problem, 600)}`;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.all().map((host) => host.close()), ...this.retiring]);
  }

  private needSome(): void {
    if (this.hosts.size > 0) return;
    throw new ToolError(
      'HostUnreachable',
      `no host is configured in ${this.settings.file}. On the Windows machine run "deskwire-agent install" and ` +
        '"deskwire-agent pair", then here the "deskwire hosts add" command that it prints, and try again. ' +
        `To set a host up by hand instead, start with "deskwire-agent keys add NAME".${this.caveat()}`,
    );
  }

  private matching(term: string): string[] {
    if (term === '*') return this.names();
    const tag = /^tag:\s*(.*)$/is.exec(term)?.[1];
    if (tag === undefined) return [this.choose(term).name];
    const names = this.names().filter((name) => this.tagsOf(name).includes(tag));
    if (names.length > 0) return names;
    const tags = this.tags();
    const known = tags.length > 0 ? `Tags: ${someOf(tags, 600)}.` : '"deskwire hosts tag" gives a host one.';
    throw invalid(`no host has the tag ${quote(tag)}.${didYouMean(tag.slice(0, 100), tags)} ${known}${this.caveat()}`);
  }

  private adopt(): void {
    const before = this.hosts;
    this.hosts = new Map();
    for (const [name, settings] of knownHosts(this.settings)) {
      const old = before.get(name);
      const host = old && routeText(old.settings) === routeText(settings) ? old : this.make(name, settings);
      host.settings = settings;
      this.hosts.set(name, host);
    }
    for (const [name, old] of before) {
      if (this.hosts.get(name) === old) continue;
      const retired: Promise<unknown> = old.retire().finally(() => this.retiring.delete(retired));
      this.retiring.add(retired);
    }
  }

  private make(name: string, settings: HostSettings): Host {
    const { log } = this;
    const link = new Link({ ...routeTo(settings, this.settings, log), software: `deskwire ${VERSION}` });
    link.on('up', (software) => log.info(`Connected to ${name} (${software}).`));
    link.on('down', (reason) => log.info(`The link to ${name} ended: ${reason}.`));
    return new Host(name, `${name}#${this.made++}`, settings, link);
  }
}
