import { Fault, fitBudget, type Params, type Result, type WindowInfo } from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { isOrdinary } from '../../model/windows.ts';
import { resolveTarget } from './lookup.ts';
import { pageIn, type Survey, survey, windowsFor, withDialogs } from './survey.ts';
import { isPassive } from '../../model/control-types.ts';
import { type Branch, flatten, grow, leaf, nameOf, toNode } from './walk.ts';
import { asElement, MAX_WORDS } from './words.ts';

type Request = Params<'ui.snapshot'>;

/** With no window named: the foreground one, the taskbar and the desktop's icons. */
function defaultWindows(action: Action): WindowInfo[] {
  const windows = action.listing;
  const foreground = windows.get(windows.foreground());
  const owner = foreground && windows.get(foreground.owner);
  const shell = ['taskbar', 'desktop'].flatMap((wanted) => windows.all().findLast(({ kind }) => kind === wanted) ?? []);
  const front =
    foreground && !shell.some(({ handle }) => handle === foreground.handle)
      ? [owner && isOrdinary(owner) ? owner : foreground]
      : [];
  return [...withDialogs(action, front), ...shell];
}

/** The page in the named browser, else in the one that the client is working in, else in the topmost. */
export async function surveyPage(
  action: Action,
  { window: query, exclude }: Pick<Request, 'window' | 'exclude'>,
  reach: 'visible' | 'all',
): Promise<Survey> {
  const { ui, desktop, clientState } = action;
  const browsers = desktop.windows.all().filter((other) => other.kind === 'app' && ui.isBrowser(other));
  const [window] = query?.trim()
    ? windowsFor(action, query, 'look')
    : [browsers.find(({ handle }) => handle === clientState.working?.handle) ?? browsers[0]];
  if (!window) throw new Fault('noDocument', {});
  const { roots, gaps } = await survey(action, [window], reach, exclude);
  const page = roots[0] && pageIn(roots[0]);
  if (!page && gaps.length === 0) throw new Fault('noDocument', { window });
  return { roots: page ? [page] : [], gaps };
}

async function surveyFor(action: Action, request: Request): Promise<Survey> {
  if (request.target) {
    const { element, window, label } = await resolveTarget(action, request.target, request, 'look');
    const root = leaf(element, window, label);
    return { roots: [root], gaps: await grow(action, root, { reach: 'visible' }) };
  }
  if (request.dom) return surveyPage(action, request, 'visible');
  const windows = request.window?.trim()
    ? withDialogs(action, windowsFor(action, request.window, 'look'))
    : defaultWindows(action);
  return survey(action, windows, 'visible', request.exclude);
}

/** Nameless wrappers, and text that only repeats its parent's name, tell a reader nothing. */
function isNoise(branch: Branch, above: string): boolean {
  const { element, children, omitted } = branch;
  if (element.address.word || element.type === 'Window') return false;
  if (element.type === 'Separator' || element.type === 'Thumb') return true;
  if (!isPassive(element.type) || omitted) return false;
  const name = nameOf(branch);
  const { invoke, toggle, select, expand, setValue, scrollPage } = element.abilities();
  if (invoke ?? toggle ?? select ?? expand ?? setValue ?? scrollPage) return false;
  // A pane with nothing inside may be a canvas, which can still be clicked.
  return name === '' ? children.length > 0 || element.type !== 'Pane' : name === above;
}

export async function snapshot(
  action: Action,
  request: Request,
): Promise<Omit<Result<'ui.snapshot'>, 'windows' | 'foreground'>> {
  const started = action.clock.now();
  const { roots, gaps } = await surveyFor(action, request);
  let room = request.words ? MAX_WORDS : 0;
  for (const branch of room > 0 ? flatten(roots) : []) {
    const { element, window } = branch;
    const holdsText = room > 0 && (element.type === 'Edit' || element.type === 'Document') && !element.state().password;
    const words = holdsText ? (element.words?.(room) ?? []) : [];
    branch.children.push(
      ...words.map((word, index) => ({ ...leaf(asElement(element, word, index), window), parent: branch })),
    );
    room -= words.length;
  }

  const placed: { branch: Branch; depth: number; type: string; omitted: number | undefined }[] = [];
  const place = (branch: Branch, depth: number, above: string): void => {
    const shown = depth === 0 || !isNoise(branch, above);
    if (shown) placed.push({ branch, depth, type: branch.element.type, omitted: branch.omitted });
    for (const child of branch.children) place(child, depth + Number(shown), shown ? nameOf(branch) : above);
  };
  for (const root of roots)
    if (root.window.kind !== 'desktop' || root.children.length > 0 || roots.length === 1) place(root, 0, '');
  const nodes = fitBudget(placed, request.budget).map(({ branch, depth, omitted }) =>
    toNode(action, { ...branch, omitted }, depth),
  );
  return { nodes, gaps, walkMs: action.clock.now() - started };
}
