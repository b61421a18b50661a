import { existsSync, statSync } from 'node:fs';
import { type Environment, VERSION } from '@deskwire/runtime/environment';
import type { Log } from '@deskwire/runtime/log';
import { readTextFile } from '@deskwire/runtime/text-file';
import { builtInTools as tools } from '../../automation/catalog.ts';
import { loadSettings, type Settings } from '../../config/settings.ts';
import { Hosts } from '../../hosts/hosts.ts';
import { count } from '../../replies/text.ts';
import { selectTools } from '../../session/toolbox.ts';
import { examine } from './examine.ts';
import { type Diagnosis, failure, type Finding, findingLine, findingLines, ok, warn } from './finding.ts';

/** What `--json` prints. It only ever gains fields and checks. */
export interface Checkup {
  version: 1;
  deskwire: string;
  ok: boolean;
  config: Finding;
  hosts: { name: string; ok: boolean; checks: Finding[] }[];
}

export interface CheckupRequest {
  host: string | undefined;
  flags: { config?: string; unattended?: boolean };
  env: Environment;
  log: Log;
  /** Gets each part of the report as soon as it is known. */
  print(lines: string[]): void;
}

function isOpenToOthers(file: string): boolean {
  const holdsKey = /\b(key|auth_key|oauth_client_secret)\s*=/.test(readTextFile(file) ?? '');
  return holdsKey && process.platform !== 'win32' && (statSync(file).mode & 0o044) !== 0;
}

function diagnoseConfig({ file }: Settings, names: readonly string[]): Diagnosis {
  if (!existsSync(file)) return ok(`there is no ${file}, and this machine's own desktop needs none.`);
  if (isOpenToOthers(file)) return warn(`${file} holds a key that other users can read.`, 'Run "chmod 600" on it.');
  return ok(`${file} is valid, and gives ${count(names.length, 'host')}.`);
}

function open({ flags, env, log }: CheckupRequest): { hosts?: Hosts; diagnosis: Diagnosis } {
  try {
    const settings = loadSettings(flags, env);
    selectTools(tools, settings.tools);
    const hosts = new Hosts(settings, log);
    // When no host is configured, this throws an error that says how to add one.
    hosts.choose(hosts.names()[0]);
    return { hosts, diagnosis: diagnoseConfig(settings, hosts.names()) };
  } catch (error) {
    return { diagnosis: failure(error) };
  }
}

const passes = (findings: readonly Finding[]): boolean => findings.every(({ status }) => status !== 'fail');

function summary(findings: readonly Finding[]): string {
  const tally = (wanted: Finding['status']): number => findings.filter(({ status }) => status === wanted).length;
  return `${tally('ok')} ok, ${count(tally('warn'), 'warning')}, ${tally('fail')} failed, ${tally('skip')} skipped.`;
}

export async function checkup(request: CheckupRequest): Promise<Checkup> {
  const { hosts, diagnosis } = open(request);
  const config: Finding = { check: 'config', ...diagnosis };
  const names = hosts && request.host !== undefined ? [hosts.choose(request.host).name] : (hosts?.names() ?? []);
  request.print([findingLine(config)]);
  const visit = async (reachable: Hosts, name: string): Promise<Checkup['hosts'][number]> => {
    const checks = await examine(reachable, name, request.flags.unattended ?? false);
    request.print(['', `Host ${name}`, ...findingLines(checks)]);
    return { name, ok: passes(checks), checks };
  };
  const examined = hosts ? await Promise.all(names.map((name) => visit(hosts, name))).finally(() => hosts.close()) : [];
  const all = [config, ...examined.flatMap(({ checks }) => checks)];
  request.print(['', summary(all)]);
  return { version: 1, deskwire: VERSION, ok: passes(all), config, hosts: examined };
}
