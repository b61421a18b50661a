// The client's side of the named pipe that control.ts describes.
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { refusedKey, secureDial } from '@deskwire/protocol/link/tls';
import { errorCode, SetupError } from '@deskwire/runtime/text-file';
import { localKeyFile, Report, type Request, readLine, readLocalKey, toLine } from './control.ts';
import type { Installation } from './installation.ts';

const ANSWER_MS = 15_000;

export interface Answered {
  report: Report;
  stream: Duplex;
}

function otherKey({ home }: Installation): SetupError {
  return new SetupError(
    `An agent is running, but not with the key in ${localKeyFile(home)}. Give this command the DESKWIRE_HOME that the agent has, or end the agent's node.exe in Task Manager.`,
  );
}

/** Returns `undefined` when no agent is there, or it ended before it answered. */
export async function sendRequest(installation: Installation, request: Request): Promise<Answered | undefined> {
  const pipe = connect(installation.hasDesktop ? installation.sessionPipe : installation.userPipe);
  let frozen = false;
  const timer = setTimeout(() => {
    frozen = true;
    pipe.destroy(new Error('no answer'));
  }, ANSWER_MS);
  try {
    await once(pipe, 'connect');
    const key = readLocalKey(installation.home);
    if (key === undefined) throw otherKey(installation);
    const stream = await secureDial(pipe, key);
    stream.write(toLine(request));
    const report = Report.parse(await readLine(stream));
    if (report.error !== undefined) throw new SetupError(report.error);
    return { report, stream };
  } catch (error) {
    // Windows lets anyone open an elevated program's pipe, but only to read.
    const denied = ['EPERM', 'EACCES'].includes(errorCode(error) ?? '');
    pipe.destroy();
    if (error instanceof SetupError) throw error;
    if (refusedKey(error)) throw otherKey(installation);
    if (frozen)
      throw new SetupError(`The agent did not answer within ${ANSWER_MS / 1000} s. End its node.exe in Task Manager.`);
    if (denied)
      throw new SetupError('The agent is running as administrator. Run this as administrator too, or stop that agent.');
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

export async function ask(installation: Installation, request: Request): Promise<Report | undefined> {
  const answered = await sendRequest(installation, request);
  answered?.stream.destroy();
  return answered?.report;
}
