import type { Tool } from '../session/tool.ts';
import { Footprint } from '../steps/footprint.ts';
import type { Outcome } from '../steps/stepper.ts';
import { screenshot } from '../tools/observe.ts';
import { snapshot } from '../tools/snapshot.ts';
import type { Evidence } from './report.ts';
import type { Scene } from './scene.ts';
import type { Secrecy } from './secrecy.ts';

const EVIDENCE_MS = 30_000;

/** The tree and the screen as they are now. It never throws. */
export async function gatherEvidence({ stepper, window }: Scene, secrecy: Secrecy): Promise<Evidence> {
  const { secrets } = secrecy;
  const footprint = new Footprint();
  const setting = { signal: AbortSignal.timeout(EVIDENCE_MS), aside: true, footprint };
  secrecy.follow(footprint, []);
  const look = async ({ name }: Tool, input: Record<string, unknown>): Promise<Outcome> => {
    try {
      return await stepper.run(stepper.tool(name), input, setting);
    } catch (error) {
      return stepper.failed(error);
    }
  };
  const picture = await look(screenshot, {});
  const named = window === undefined ? undefined : await look(snapshot, { window });
  const tree = named && !named.code ? named : await look(snapshot, {});
  const objection = picture.code
    ? undefined
    : await secrecy.objection(stepper.within({ ...setting, tool: snapshot.name }));
  return {
    screenshot: objection === undefined ? picture.images[0] : undefined,
    tree: tree.code ? undefined : secrets.hide(tree.text),
    missing: [
      objection && `The screenshot is left out, since ${objection}.`,
      picture.code && `No screenshot: ${secrets.hide(picture.text)}`,
      tree.code && `No tree: ${secrets.hide(tree.text)}`,
    ].filter((line) => line !== undefined),
  };
}
