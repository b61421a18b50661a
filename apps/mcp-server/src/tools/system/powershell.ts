import { type Printed, SYSTEM_LIMITS } from '@deskwire/protocol';
import { z } from 'zod';
import { ToolError } from '../../replies/reply.ts';
import { ROOM } from '../../replies/text.ts';
import { defineTool } from '../define-tool.ts';
import { OPERATES, PLAIN_STEP, recordChanges } from '../traits.ts';

/** The extra time for PowerShell to start, and for its process tree to be ended. */
const MARGIN_MS = 45_000;

const fits = ({ head, omitted }: Printed, room: number): boolean => omitted === 0 && head.trimEnd().length <= room;

function clip(printed: Printed, room: number): string {
  const { head, omitted, tail } = printed;
  if (fits(printed, room)) return head.replace(/^\n+/, '').trimEnd();
  const text = head + tail;
  const half = Math.floor(Math.min(room, text.length) / 2);
  const [start, end] =
    omitted === 0 ? [text.slice(0, half), text.slice(-half)] : [head.slice(0, half), tail.slice(-half)];
  const left = omitted + Buffer.byteLength(text) - Buffer.byteLength(start + end);
  return `${start}\n[About ${left} bytes left out here. Filter the output, or write it to a file and read that with FileSystem.]\n${end.trimEnd()}`;
}

function transcript(stdout: Printed, stderr: Printed): string {
  const errors = clip(stderr, Math.max(ROOM / 3, ROOM - stdout.head.length - stdout.tail.length));
  return `Response: ${clip(stdout, Math.max(ROOM - errors.length, 200))}${errors && `\nErrors: ${errors}`}`;
}

export const powerShell = defineTool({
  name: 'PowerShell',
  description:
    'Runs a script in a fresh PowerShell (7, else 5.1) with no input. Returns output and exit code. Use Start-Process for what should keep running.',
  safety: OPERATES,
  input: {
    command: z.string().max(SYSTEM_LIMITS.scriptCharacters),
    timeout: z.int().min(1).max(SYSTEM_LIMITS.shellSeconds).default(30).describe('Seconds'),
  },
  fanOut: 'writes',
  step: {
    ...PLAIN_STEP,
    freeText: ['command'],
    script: 'command',
    withDefaults: (args, { ownTimeoutMs }) => ({
      timeout: ownTimeoutMs ? Math.min(SYSTEM_LIMITS.shellSeconds, Math.ceil(ownTimeoutMs / 1000)) : undefined,
      ...args,
    }),
  },
  recording: recordChanges(),
  async run({ command, timeout }, context) {
    const timeoutMs = timeout * 1000;
    const { asStep } = context;
    const script = { command, timeoutMs, stopOnError: asStep !== undefined, variables: asStep?.variables };
    const { exitCode, stdout, stderr } = await context.call('shell.run', script, timeoutMs + MARGIN_MS);
    if (exitCode !== undefined)
      return {
        lines: [transcript(stdout, stderr), `Status Code: ${exitCode}`],
        value: clip(stdout, ROOM),
        partial: !fits(stdout, ROOM),
        status: exitCode,
      };
    throw new ToolError(
      'Timeout',
      `the command was still running after ${timeout} s, and was ended with all that it started. Pass a larger timeout, or use Start-Process to leave a program running.\n${transcript(stdout, stderr)}`,
    );
  },
});
