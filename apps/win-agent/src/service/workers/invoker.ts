// Invoke, and MSAA's default action, return only when the program's handler does, which for a modal dialog is when it
// closes. So a helper process makes the call, and is ended if it is still waiting once the dialog is up.
import { Fault, type Locator } from '@deskwire/protocol/model';
import type { Invoker, Press } from '../../desktop/actions/interaction.ts';
import type { Ui } from '../../model/element.ts';
import { Subprocess } from './subprocess.ts';

const IDLE_MS = 60_000;
/** A call that takes longer has been delivered, whatever its handler is doing. */
const DELIVERED_MS = 1500;

export type PressJobs = {
  press(input: { locator: Locator; press: Press }, signal: AbortSignal, note: (note: 'calling') => void): Promise<void>;
};

/** Returns the jobs that the helper process serves. */
export function pressJobs(openUi: () => Ui): PressJobs {
  return {
    async press({ locator, press }, signal, note) {
      using ui = openUi();
      const element = ui.locate(locator);
      const same =
        element?.type === locator.type && (locator.name === undefined || element.name.startsWith(locator.name));
      const ability = same ? element.abilities()[press] : undefined;
      if (!element || !ability) throw new Fault('elementGone', { locator });
      const open = !element.state().expanded;
      note('calling');
      // The note must leave before the call blocks this process.
      await new Promise((resolve) => setTimeout(resolve, 1));
      signal.throwIfAborted();
      ability(open);
    },
  };
}

export function invokerProcess(): Invoker {
  const helper = new Subprocess<PressJobs>({ script: 'press-process.js', idleMs: IDLE_MS });
  return async (locator, press, action) => {
    const { windows } = action.desktop;
    let calling: number | undefined;
    let outcome: { error?: unknown } | undefined;
    const onNote = (): void => {
      calling = action.clock.now();
    };
    helper.run('press', { locator, press }, { signal: action.signal, onNote }).then(
      () => (outcome = {}),
      (error: unknown) => (outcome = { error }),
    );
    const blocked = (): boolean =>
      calling !== undefined &&
      (windows.get(locator.window)?.enabled === false || action.clock.now() - calling > DELIVERED_MS);
    await action.until(Number.POSITIVE_INFINITY, () => outcome !== undefined || blocked());
    if (!outcome) helper.end();
    // A control that closes its window as it is pressed may make the call fail after it has done its work.
    else if (outcome.error && (calling === undefined || windows.get(locator.window))) throw outcome.error;
  };
}
