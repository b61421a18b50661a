import { CallActivity } from '../../session/activity.ts';
import type { StepResult } from '../../session/step-runner.ts';
import type { Fields, Tool } from '../../session/tool.ts';
import { screenshot } from '../../tools/observe.ts';
import { snapshot } from '../../tools/snapshot.ts';
import type { Evidence } from './report.ts';
import type { RunState } from './run-step.ts';
import type { SecretGuard } from './secret-guard.ts';

const EVIDENCE_MS = 30_000;

/** Takes a screenshot and a snapshot after a failure. It never throws. */
export async function gatherEvidence({ runner, window }: RunState, guard: SecretGuard): Promise<Evidence> {
  const { secrets } = guard;
  const activity = new CallActivity();
  const setting = { signal: AbortSignal.timeout(EVIDENCE_MS), aside: true, activity };
  guard.follow(activity, []);
  const look = async ({ name }: Tool, input: Fields): Promise<StepResult> => {
    try {
      return await runner.run(runner.tool(name), input, setting);
    } catch (error) {
      return runner.failed(error);
    }
  };
  const picture = await look(screenshot, {});
  const named = window === undefined ? undefined : await look(snapshot, { window });
  const tree = named && !named.code ? named : await look(snapshot, {});
  const whyWithheld = picture.code
    ? undefined
    : await guard.whyWithheld(runner.within({ ...setting, tool: snapshot.name }));
  return {
    screenshot: whyWithheld === undefined ? picture.images[0] : undefined,
    tree: tree.code ? undefined : secrets.hide(tree.text),
    missing: [
      whyWithheld && `The screenshot is left out, since ${whyWithheld}.`,
      picture.code && `No screenshot: ${secrets.hide(picture.text)}`,
      tree.code && `No tree: ${secrets.hide(tree.text)}`,
    ].filter((line) => line !== undefined),
  };
}
