// Runs one call on several hosts. A host gets one of the limited slots only once it has answered, and loses it when its
// link drops, so dead hosts cannot use the slots up.
import { Fault, MAX_IMAGE_BYTES } from '@deskwire/protocol';
import pLimit from 'p-limit';
import type { HostSession } from '../hosts/host-session.ts';
import { meansEvery } from '../hosts/hosts.ts';
import { StatusProbe } from '../hosts/probe.ts';
import { effectsLine } from '../replies/effects.ts';
import { type HostResult, type ImageBudget, ResultMerger } from '../replies/merge.ts';
import { invalid, OneHostOnly, wordedLines } from '../replies/reply.ts';
import { joinLines } from '../replies/text.ts';
import type { FanOutPlan, Fields, Tool } from './tool.ts';
import { type CallScope, ToolCall } from './tool-call.ts';

export const HOSTS_AT_ONCE = 32;
/** All the images of a reply together may be no larger than a single image. */
const IN_A_REPLY: ImageBudget = { count: 8, bytes: MAX_IMAGE_BYTES };
const SCALE_IN_A_REPLY = 0.5;
const IN_FILES: ImageBudget = { count: 100, bytes: Number.POSITIVE_INFINITY };

export async function fanOut(tool: Tool, input: Fields, plan: FanOutPlan, parts: CallScope): Promise<ResultMerger> {
  if (plan.kind === 'writes' && meansEvery(plan.hosts))
    throw invalid(
      `this ${tool.name} call can change a machine, so it never goes to *. Name the hosts, as a,b or tag:NAME. Hosts lists them.`,
    );
  const sessions = parts.hostSessions.select(plan.hosts);
  const probe = new StatusProbe(tool.name, parts.signal);
  const limit = pLimit(HOSTS_AT_ONCE);
  const inFiles = parts.hostSessions.isCommand;
  const merger = new ResultMerger(inFiles ? IN_FILES : IN_A_REPLY);
  const screenshotScale = Math.min(
    parts.settings.screenshotScale,
    inFiles || sessions.length === 1 ? 1 : SCALE_IN_A_REPLY,
  );
  const shared = { ...parts, settings: { ...parts.settings, screenshotScale }, onProgress: undefined };
  const refusals: OneHostOnly[] = [];
  let started = 0;
  let done = 0;

  async function inTurn<T>(session: HostSession, work: () => Promise<T>): Promise<T> {
    if (plan.kind === 'waits') return work();
    const answered = probe.check(session).then(({ fault }) => fault && Promise.reject(fault));
    // A read can start before the probe has answered, if there is a slot for every host. A write waits for the probe,
    // so that a host which has silently gone is known to be untouched.
    if (plan.kind === 'reads' && sessions.length <= HOSTS_AT_ONCE && session.host.upSince !== undefined) {
      started += 1;
      const working = work();
      return Promise.race([working, answered.then(() => working)]);
    }
    await answered;
    // The queued task only holds the slot, so that the slot can be freed before the work has ended.
    const freeSlot = await new Promise<() => void>((granted) => void limit(() => new Promise<void>(granted)));
    const { link } = session.host;
    if (session.host.upSince === undefined) freeSlot();
    link.once('down', freeSlot);
    try {
      if (parts.signal.aborted) throw new Fault('cancelled', {});
      started += 1;
      return await work();
    } finally {
      link.off('down', freeSlot);
      freeSlot();
    }
  }

  await Promise.all(
    sessions.map(async (session, place) => {
      // A read that started before the probe answered must stop once its host has been reported as failed.
      const stop = new AbortController();
      const call = new ToolCall({ ...shared, signal: AbortSignal.any([parts.signal, stop.signal]) }, session);
      const about = { name: session.host.name, place, refs: call.given };
      const add = (result: Omit<HostResult, keyof typeof about>): void =>
        merger.add({ ...about, ...result, where: session.host.link.where });
      try {
        const output = await inTurn(session, () => call.perform(tool, input));
        const { verdict, effects, images, failed, timed } = output;
        const text = joinLines([...wordedLines(output), effectsLine('Effects', effects)]);
        add({ text, verdict, timed, image: images?.at(-1), code: failed });
      } catch (error) {
        stop.abort();
        if (error instanceof OneHostOnly) refusals.push(error);
        const { code, message, effects } = call.explain(error);
        const text = joinLines([`${code}: ${message}`, effectsLine('Effects', effects)]);
        add({ text, code });
      }
      parts.onProgress?.({ done: ++done, total: sessions.length });
    }),
  );
  // A name such as 7 can turn into a ref during the call, and then the hosts that already ran are still reported.
  if (refusals[0] && refusals.length === started) throw refusals[0];
  return merger;
}
