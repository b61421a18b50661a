import { Writable } from 'node:stream';
import winston from 'winston';
import { LineFile } from './line-file.ts';

/** A log must never be given text that a caller typed or a field held. */
export interface Log {
  error(message: string): unknown;
  warn(message: string): unknown;
  info(message: string): unknown;
  debug(message: string): unknown;
}

export interface LogOptions {
  file: string;
  debug: boolean;
  /** Only warnings and errors go to stderr. */
  quiet?: boolean;
  maxBytes?: number;
}

const KEPT_FILES = 3;

/** Logs to stderr and a rotating file. Never to stdout, which carries MCP. */
export function openLog({ file, debug, quiet = false, maxBytes = 5 * 1024 * 1024 }: LogOptions): Log {
  const level = debug ? 'debug' : 'info';
  const logger = winston.createLogger({
    level,
    format: winston.format.printf(
      (entry) => `${new Date().toISOString()} ${entry.level} ${String(entry.message).replace(/\s*[\r\n]+\s*/g, ' | ')}`,
    ),
    transports: [new winston.transports.Stream({ stream: process.stderr, level: quiet && !debug ? 'warn' : level })],
  });
  // A closed stderr or a full disk must not end the program.
  process.stderr.on('error', () => undefined);
  logger.on('error', () => undefined);
  // winston's own File transport never writes again after one failure.
  const lines = new LineFile({
    file,
    maxBytes,
    keptFiles: KEPT_FILES,
    onFailure: (cause) => logger.warn(`Logging to stderr only: ${file} cannot be written (${cause}).`),
    onRecovery: (lost) => logger.warn(`${file} can be written again. Lines missing from it: ${lost}.`),
  });
  const stream = new Writable({
    decodeStrings: false,
    write(line: string, _encoding, done) {
      void lines.append(line.trimEnd());
      done();
    },
  });
  return logger.add(new winston.transports.Stream({ stream }));
}
