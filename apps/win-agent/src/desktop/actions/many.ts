// MultiSelect and MultiEdit. Every ref is checked before the first input goes out.
import type { Params, Place } from '@deskwire/protocol/model';
import type { Address } from '../../model/element.ts';
import type { Action, TaskResult } from '../action.ts';
import { settle } from '../effects/settle.ts';
import { describeHit, requireOnScreen } from '../input/hit-target.ts';
import { clickAt, resolvePlace } from '../input/pointer.ts';
import { withLateChange } from '../input/read-back.ts';
import { typeText } from '../input/typing.ts';
import { relocate } from '../lookup/lookup.ts';
import type { InputServices } from './interaction.ts';

function checkPlace(action: Action, place: Place): void {
  if ('source' in place) relocate(action, place);
  else requireOnScreen(action.desktop, place);
}

export async function selectMany(
  action: Action,
  { spacer }: InputServices,
  { places, ctrl }: Params<'ui.selectMany'>,
): Promise<TaskResult<'ui.selectMany'>> {
  for (const place of places) checkPlace(action, place);
  const clicked = [];
  let busy = false;
  for (const [index, place] of places.entries()) {
    const at = resolvePlace(action, place);
    // Ctrl+click would deselect an item that is already selected.
    const done = ctrl && 'node' in at && at.node.element.state().selected === true ? at.node : undefined;
    const { rect } = done?.element.state() ?? {};
    if (done) {
      const target = { at: { x: rect?.left ?? 0, y: rect?.top ?? 0 }, window: done.window, element: done.element };
      clicked.push({ target, hit: describeHit(target) });
    } else {
      clicked.push(await clickAt(action, spacer, { at, button: 'left', clicks: 1, ctrl }));
      busy = await settle(action, clicked.at(-1)?.target.window);
    }
    action.note({ sent: { count: index + 1, total: places.length, unit: 'clicks' } });
  }
  return {
    busy,
    clicks: clicked.map(({ target, hit }) => ({
      hit,
      selected: busy ? undefined : target.element?.again()?.state().selected,
    })),
  };
}

export async function editMany(
  action: Action,
  services: InputServices,
  { fields }: Params<'ui.editMany'>,
): Promise<TaskResult<'ui.editMany'>> {
  for (const { at } of fields) checkPlace(action, at);
  const results: TaskResult<'ui.editMany'>['fields'] = [];
  const holders: (Address | undefined)[] = [];
  const progress = (): void => action.note({ sent: { count: results.length, total: fields.length, unit: 'fields' } });
  for (const { at, text } of fields) {
    const method = /[\r\n\t]/.test(text) ? 'paste' : 'auto';
    try {
      const { window, control, readBack, holder } = await typeText(action, services, {
        text,
        at: resolvePlace(action, at),
        clear: true,
        caret: 'idle',
        enter: false,
        method,
        confined: true,
        rereads: results.length > 0,
      });
      results.push({ window, control, readBack });
      holders.push(holder?.address);
    } finally {
      progress();
    }
  }
  // A program may have changed a field when it was left, or because of what went into a later one.
  const changes = action.verified.takeChanges(holders);
  return { fields: results.map((field, index) => withLateChange(field, changes[index])) };
}
