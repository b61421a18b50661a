// Answers the dialogs that come up during a run, with the handlers under a script's `dialogs:`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dialog, ErrorCode } from '@deskwire/protocol';
import { dialogName, handleOf, windowName } from '../../replies/describe.ts';
import { ToolError } from '../../replies/reply.ts';
import type { StepContext } from '../../session/context.ts';
import { BRIEF_WAIT_MS, type Review, review } from '../../session/step-runner.ts';
import type { Phase } from './flow.ts';
import { type Handler, isFor, MAX_ANSWERS, namesDialog } from './handlers.ts';
import { type Heading, ReportBuilder } from './report-builder.ts';
import type { StepReport } from './report.ts';
import type { RunState } from './run-step.ts';
import { type Step, titleOf } from './steps.ts';
import { flowTool } from './tool.ts';

const CLOSING_POLL_MS = 50;

const identity = ({ window, content }: Dialog): string => JSON.stringify([window.handle, window.title, content?.text]);

export class DialogAnswerer {
  /** The dialogs that stayed open after their handlers ran. Those handlers are not run a second time. */
  private readonly unanswerable = new Set<string>();
  private answers = 0;

  constructor(
    private readonly state: RunState,
    private readonly handlers: readonly Handler[],
    private readonly report: ReportBuilder,
    private readonly perform: (heading: Heading, step: Step, state: RunState) => Promise<StepReport>,
  ) {}

  /** Answers the open dialogs, except for one that the next step names itself. */
  async beforeStep(phase: Phase, context: StepContext, next: Step): Promise<void> {
    await this.answerAll(phase, () => this.look(context), next);
  }

  private look(context: StepContext): Promise<Review | undefined> {
    return review(context, { window: this.state.window, values: false, waitMs: 0 });
  }

  /** Runs handlers for as long as `look` finds a dialog that has one, and returns the last review. */
  async answerAll(phase: Phase, look: () => Promise<Review | undefined>, next?: Step): Promise<Review | undefined> {
    const { values } = this.state;
    for (;;) {
      const found = await look();
      if (phase !== 'teardown' && this.report.failure) return found;
      const [match] = (found?.dialogs ?? []).flatMap((dialog) => {
        if (!dialog.window.enabled || this.unanswerable.has(identity(dialog))) return [];
        if (next && namesDialog(next, dialog, found?.blocked?.window, values)) return [];
        const handler = this.handlers.find((each) => isFor(each, dialog, values));
        return handler ? { handler, dialog } : [];
      });
      if (!match) return found;
      if (!(await this.answer(phase, match.handler, match.dialog))) this.unanswerable.add(identity(match.dialog));
    }
  }

  private async answer(phase: Phase, handler: Handler, dialog: Dialog): Promise<boolean> {
    const { at, line } = handler;
    const { secrets } = this.report;
    const name = dialogName(dialog.window, dialog.content);
    const number = this.handlers.indexOf(handler) + 1;
    const heading: Heading = {
      phase,
      kind: 'handler',
      number,
      title: secrets.hide(windowName(dialog.window)),
      at,
      line,
    };
    const fail = async (code: ErrorCode, message: string): Promise<false> => {
      await this.report.record(heading, this.state.runner.failed(new ToolError(code, message)));
      return false;
    };
    if (++this.answers > MAX_ANSWERS)
      return fail(
        'LimitExceeded',
        `handlers have answered ${MAX_ANSWERS} dialogs in this run, and now ${name} is open. See why it keeps coming, or answer it with steps.`,
      );
    // The evidence is gathered while the dialog is still on the screen.
    if (handler.fail) await fail('CheckFailed', `${name} came up, which its handler counts as a failure.`);
    const state = { ...this.state, window: handleOf(dialog.window), hasWorkingWindow: false, handlesDialogs: false };
    for (const step of handler.steps) {
      const title = `${titleOf(step)} in ${secrets.hide(name)}`;
      const { status } = await this.perform({ ...heading, title, at: step.at, line: step.line }, step, state);
      if (status === 'failed') return false;
    }
    if (await this.closes(dialog)) return true;
    return fail(
      'UnexpectedDialog',
      `${name} is still open after its handler has run. Give the handler steps that close it.`,
    );
  }

  /** Waits for a dialog to close. One that is now disabled behind another dialog counts as answered too. */
  private async closes(dialog: Dialog): Promise<boolean> {
    const { runner, signal, timeoutMs } = this.state;
    const end = performance.now() + Math.max(timeoutMs, BRIEF_WAIT_MS);
    for (;;) {
      const { dialogs = [] } = (await this.look(runner.within({ tool: flowTool.name, signal }))) ?? {};
      if (!dialogs.some((each) => each.window.enabled && identity(each) === identity(dialog))) return true;
      if (performance.now() >= end) return false;
      await sleep(CLOSING_POLL_MS);
    }
  }
}
