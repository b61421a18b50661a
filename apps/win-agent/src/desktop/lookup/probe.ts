// One look for WaitFor. Between looks the desktop is free for others.
import type { Params, Result } from '@deskwire/protocol/model';
import type { Action } from '../action.ts';
import { fold } from '../../model/windows.ts';
import { rankOf } from './names.ts';
import { surveyPage } from './snapshot.ts';
import { survey, windowsNamed, withDialogs } from './survey.ts';
import { isPassive } from '../../model/control-types.ts';
import { isUnreadable, MAX_UNREAD, unreadableIn } from './unreadable.ts';
import { type Branch, flatten, nameOf, toNode } from './walk.ts';

export type Sighting = Omit<Result<'ui.wait'>, 'elapsedMs'>;

export async function probe(action: Action, request: Params<'ui.wait'>): Promise<Sighting> {
  const { condition, text } = request;
  const windows = request.dom ? [] : withDialogs(action, windowsNamed(action, request.window, 'look'));
  const { roots, gaps } = request.dom
    ? await surveyPage(action, request, 'visible')
    : await survey(action, windows, 'visible', request.exclude);
  const branches = flatten(roots).filter(
    ({ element, window }) => !element.state().offscreen || window.state === 'minimized',
  );
  const sighting = (met: boolean, branch: Branch | undefined): Sighting => ({
    met,
    gaps,
    node: branch && toNode(action, branch),
    window: branch?.window ?? roots[0]?.window,
  });
  const matching = (worst: 'automationId' | 'part' | 'close'): Branch[] =>
    branches.filter(
      (branch) =>
        text === undefined ||
        rankOf(
          text,
          { name: nameOf(branch), automationId: () => branch.element.automationId, value: () => undefined },
          worst,
        ),
    );

  if (condition === 'text_exists') {
    const contents = ({ element }: Branch): string =>
      (element.type === 'Edit' || element.type === 'Document' ? element.text?.() : element.state().value) ?? '';
    const found = branches.find((branch) =>
      [nameOf(branch), contents(branch)].some((content) => fold(content).includes(fold(text ?? ''))),
    );
    const unread = found ? [] : unreadableIn(roots).slice(0, MAX_UNREAD);
    return {
      ...sighting(found !== undefined, found ?? matching('close')[0]),
      unread: unread.map((branch) => toNode(action, branch)),
    };
  }
  // A whole name hides the partial ones, so that a disabled "Save" is not answered by "Save as".
  const whole = matching('automationId');
  const all = whole.length > 0 ? whole : matching('part');
  const operable = all.filter(({ element }) => !isPassive(element.type));
  const matches = operable.length > 0 ? operable : all;
  // What cannot be read may show the text all the same. If that is all of the window, nothing is known.
  const unread = (matches.length === 0 ? unreadableIn(roots) : [])
    .slice(0, MAX_UNREAD)
    .map((branch) => toNode(action, branch));
  const blank = unread.length > 0 && branches.every((branch) => branch.children.length > 0 || isUnreadable(branch));
  if (condition === 'element_gone')
    return { ...sighting(matches.length === 0 && gaps.length === 0 && !blank, matches[0]), unread };
  const tests = {
    element_enabled: ({ element, window }: Branch) => element.state().enabled && window.enabled,
    focused_element: ({ element }: Branch) => element.state().focused === true,
  };
  const found = matches.find(
    condition === 'element_enabled' || condition === 'focused_element' ? tests[condition] : () => true,
  );
  const focused = condition === 'focused_element' ? branches.findLast(tests.focused_element) : undefined;
  return { ...sighting(found !== undefined, found ?? focused ?? matches[0] ?? matching('close')[0]), unread };
}
