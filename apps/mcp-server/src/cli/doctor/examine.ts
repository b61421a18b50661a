// The checks of one host. They only read: no window is touched and no setting is changed.
import { Caller, type ErrorCode, Fault, type MethodName, type Params, type Result } from '@deskwire/protocol';
import { newId } from '../../hosts/host.ts';
import type { Hosts } from '../../hosts/hosts.ts';
import * as judge from './diagnoses.ts';
import { type Diagnosis, failure, type Finding, HOST_CHECKS, type HostCheck, ok, skip } from './finding.ts';

/** The first call to this machine's own desktop may have to install an agent, which takes long. */
const CONNECT_MS = 120_000;
const CALL_MS = 30_000;
const SCRIPT_MS = 15_000;
const UNATTENDED: readonly HostCheck[] = ['autologon', 'sleep', 'screen-lock'];

type Diagnoses = Partial<Record<HostCheck, Diagnosis>>;
type Answer<T> = { result: T } | { result?: undefined; diagnosis: Diagnosis };

const REACHED = { reach: ok('an agent answers.') };
const ADMITTED = { ...REACHED, key: ok('both sides proved that they have it.') };

function turnedAway(error: unknown, host: string, admitted: boolean): Diagnoses {
  const { reason } = Fault.from(error);
  const diagnosis = failure(error, host);
  if (reason === 'wrongKey') return { ...REACHED, key: diagnosis };
  if (reason === 'incompatible') return { ...ADMITTED, versions: diagnosis };
  return admitted ? { ...ADMITTED, session: diagnosis } : { reach: diagnosis };
}

function judged<T>(answer: Answer<T>, decide: (result: T) => Diagnosis): Diagnosis {
  return 'diagnosis' in answer ? answer.diagnosis : decide(answer.result);
}

/** Refusals that say nothing about a host's health. */
const WITHHELD: Partial<Record<ErrorCode, string>> = {
  HostBusy: 'a client holds this host.',
  HostPaused: 'this host is paused.',
  PolicyDenied: "this key's limits do not allow it.",
};

async function diagnose(hosts: Hosts, host: string): Promise<Diagnoses> {
  const { link } = hosts.choose(host);
  const caller = new Caller(link, newId());
  let software: string | undefined;
  link.on('up', (name) => (software = name));
  let state: Result<'agent.status'>['session'];
  try {
    state = (await caller.call('agent.status', {}, { timeoutMs: CONNECT_MS })).session;
  } catch (error) {
    return turnedAway(error, host, software !== undefined);
  }

  async function ask<M extends MethodName>(
    method: M,
    params: Params<M>,
    timeoutMs = CALL_MS,
  ): Promise<Answer<Result<M>>> {
    try {
      return { result: await caller.call(method, params, { timeoutMs }) };
    } catch (error) {
      const { code, reason } = Fault.from(error);
      const withheld = reason === 'unrecorded' ? undefined : WITHHELD[code];
      if (withheld) return { diagnosis: skip(withheld) };
      if (reason === 'sessionUnusable') return { diagnosis: skip('the desktop cannot be used now.') };
      return { diagnosis: failure(error, host) };
    }
  }
  const asked = ask('doctor.facts', {});
  const [facts, automation, displays, picture, shell] = await Promise.all([
    asked,
    // This waits for the facts, which come from the same process and would be held up if UI Automation blocked.
    asked.then(() => ask('doctor.uia', {})),
    ask('displays.list', {}),
    ask('screen.capture', { scale: 0.1, annotate: false }),
    ask('shell.run', { command: judge.POWERSHELL_PROBE, timeoutMs: SCRIPT_MS }, CALL_MS + SCRIPT_MS),
  ]);
  return {
    ...ADMITTED,
    versions: judge.versions(software ?? '', facts.result),
    session: judge.sessionKind(state, facts.result),
    lock: judge.lockState(state),
    elevation: judged(facts, judge.elevation),
    dpi: judged(displays, judge.dpi),
    capture: judged(picture, judge.capture),
    uia: judged(automation, judge.uia),
    powershell: judged(shell, judge.powerShell),
    autologon: judged(facts, judge.autologon),
    sleep: judged(facts, judge.sleep),
    'screen-lock': judged(facts, judge.screenLock),
  };
}

/** Returns a finding for every check in order, including those that could not run. */
export async function examine(hosts: Hosts, host: string, unattended: boolean): Promise<Finding[]> {
  const diagnoses = await diagnose(hosts, host);
  return HOST_CHECKS.map((check) => {
    const diagnosis = diagnoses[check] ?? skip('not checked until that is mended.');
    const needed = unattended && diagnosis.status === 'warn' && UNATTENDED.includes(check);
    return { check, ...diagnosis, status: needed ? 'fail' : diagnosis.status };
  });
}
