import { Caller, type Display, Fault, type Result } from '@deskwire/protocol';
import { VERSION } from '@deskwire/runtime/environment';
import type { Log } from '@deskwire/runtime/log';
import { builtInCatalog } from '../../../automation/catalog.ts';
import type { Settings } from '../../../config/settings.ts';
import { newId } from '../../../hosts/host.ts';
import { Hosts } from '../../../hosts/hosts.ts';
import { ToolError } from '../../../replies/reply.ts';
import { Session } from '../../../session/session.ts';
import { failure } from '../finding.ts';
import { type Check, CHECKS, PLACE } from './checks.ts';
import { CheckDriver, CheckFailure, type RunTool } from './driver.ts';
import { Fixture } from './fixture.ts';
import {
  type CheckResult,
  closingLines,
  displayLines,
  heading,
  resultLine,
  type SelfTestReport,
  versionIn,
} from './report.ts';

const SECONDS_A_DISPLAY = 120;
const MAX_SECONDS = 1200;
const CONNECT_MS = 120_000;
/** After one of these, no later check could pass. */
const FATAL = ['HostUnreachable', 'AuthFailed', 'DesktopUnavailable'];

export interface SelfTestRequest {
  host: string | undefined;
  settings: Settings;
  log: Log;
  timeLimit: number | undefined;
  signal: AbortSignal;
  /** Gets each part of the report as soon as it is known. */
  print(lines: string[]): void;
  /** Receives messages for the person at the terminal, which are not part of the report. */
  aside(line: string): void;
}

type Level = Result<'doctor.uia'>['level'];

function lacks({ group, name }: Check, level: Level): string | undefined {
  if (level === 'missing' && (group === 'uia' || group === 'pattern' || name === 'horizontal wheel'))
    return 'no UI Automation';
  return group === 'pattern' && level === 'trees' ? 'no UI Automation patterns' : undefined;
}

class SelfTest {
  readonly report: SelfTestReport = {
    version: 1,
    deskwire: VERSION,
    ok: false,
    system: { agent: null, windows: null, node: null, arch: null, powershell: null },
    displays: [],
    checks: [],
    stopped: null,
    cleanedUp: true,
    ms: 0,
  };

  constructor(
    private readonly request: SelfTestRequest,
    private readonly fixture: Fixture,
    private readonly driver: CheckDriver,
  ) {}

  async run(): Promise<void> {
    const { request, fixture, report } = this;
    const { windows, node, arch } = await fixture.call('doctor.facts', {});
    const { level } = await fixture.call('doctor.uia', {});
    const { displays } = await fixture.call('displays.list', {});
    report.displays = displays.map(({ index, bounds, dpi }) => ({ index, bounds, dpi }));
    Object.assign(report.system, { windows: versionIn(windows), node: versionIn(node), arch: /^\w+/.exec(arch)?.[0] });
    if (displays.length === 0) throw new CheckFailure('the host has no display');
    this.requireWindows();

    request.aside("Two test windows are about to open. Leave the host's mouse and keyboard alone until they close.");
    await fixture.open(
      request.timeLimit ?? Math.min(MAX_SECONDS, SECONDS_A_DISPLAY * displays.length),
      level !== 'trees',
    );
    const ready = await fixture.find((line) => line === 'ready', 0, Number.POSITIVE_INFINITY);
    report.system.powershell = versionIn(fixture.record[0]);
    if (!ready && !request.signal.aborted && !fixture.ending?.timedOut && !fixture.ending?.fault)
      throw new CheckFailure(
        'the windows did not open; a policy or antivirus may keep PowerShell from running scripts',
      );
    this.requireWindows();

    request.print([heading(report)]);
    for (const display of displays) {
      request.print(displayLines(display));
      if (!(await this.attempt(PLACE, display, level))) continue;
      for (const check of CHECKS) await this.attempt(check, display, level);
    }
  }

  private requireWindows(): void {
    const { ending } = this.fixture;
    if (this.request.signal.aborted) throw new CheckFailure('it was interrupted');
    if (ending?.fault) throw ending.fault;
    if (ending) throw new CheckFailure(ending.timedOut ? 'it reached its time limit' : 'a test window was closed');
  }

  private async attempt(check: Check, display: Display, level: Level): Promise<boolean> {
    const { driver } = this;
    const missing = lacks(check, level);
    let result: Pick<CheckResult, 'status' | 'ms' | 'detail'> = { status: 'lacks', ms: null, detail: missing ?? null };
    if (missing === undefined) {
      await driver.begin();
      this.requireWindows();
      try {
        await check.run(driver, display);
        result = { status: 'pass', ms: Math.round(driver.ms), detail: null };
      } catch (error) {
        this.requireWindows();
        if (!(error instanceof CheckFailure) || FATAL.includes(error.code ?? '')) throw error;
        result = { status: 'fail', ms: Math.round(driver.ms), detail: error.message };
      }
    }
    const outcome = { display: display.index, group: check.group, name: check.name, ...result };
    this.report.checks.push(outcome);
    this.request.print([resultLine(outcome)]);
    return result.status === 'pass';
  }
}

/** The limits that the config sets for a model do not apply to the person who runs the self-test. */
function unrestricted(settings: Settings): Settings {
  const tree = { ...settings.tree, excludeProcesses: [] };
  return { ...settings, tree, screenshotScale: 1 };
}

export async function selfTest(request: SelfTestRequest): Promise<SelfTestReport> {
  const { settings, log, signal } = request;
  const started = performance.now();
  const hosts = new Hosts(settings, log);
  const { name: host, link } = hosts.choose(request.host);
  const session = new Session(newId(), hosts, unrestricted(settings), log, builtInCatalog({}));
  const runTool: RunTool = async (tool, input) => {
    const reply = await session.run(tool, { ...input, host }, { signal });
    if (settings.debug) request.aside(`${tool}: ${reply.text}`);
    return reply;
  };
  const caller = new Caller(link, newId());
  const fixture = new Fixture(caller, signal);
  const test = new SelfTest(request, fixture, new CheckDriver(fixture, runTool));
  const { report } = test;
  link.on('up', (software) => (report.system.agent = versionIn(software)));
  try {
    const { session: state } = await caller.call('agent.status', {}, { timeoutMs: CONNECT_MS, signal });
    if (state !== 'usable') throw new Fault('sessionUnusable', { state });
    await test.run();
  } catch (error) {
    const { code } = error instanceof ToolError ? error : Fault.from(error);
    report.stopped = error instanceof CheckFailure ? error.message : code;
    const { message, remedy } = failure(error, host);
    if (!(error instanceof CheckFailure)) request.aside(`${message} ${remedy}`);
  }
  report.cleanedUp = await fixture.close();
  if (fixture.ending?.errors.trim()) request.aside(`PowerShell said: ${fixture.ending.errors.trim()}`);
  await hosts.close();
  report.ms = Math.round(performance.now() - started);
  report.ok = report.stopped === null && report.cleanedUp && report.checks.every(({ status }) => status !== 'fail');
  request.print(closingLines(report));
  return report;
}
