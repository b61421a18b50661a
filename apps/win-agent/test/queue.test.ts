import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { Queue } from '../src/desktop/queue.ts';

test('a job that has run leaves no listener on its signal, which would keep the whole call in memory', async () => {
  const signal = AbortSignal.any([new AbortController().signal]);
  expect(await new Queue().run(signal, () => Promise.resolve('done'))).toBe('done');
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});
