// The types of what the package exports. The build ships this file as it is, so it holds declarations only.
// oxlint-disable-next-line typescript/triple-slash-reference -- a consumer's own settings may lack Symbol.asyncDispose
/// <reference lib="esnext.disposable" />
import type { ToolArguments, ToolMethods } from './tool-types.ts';

export { z } from 'zod';
export type { ToolArguments };

export type ErrorCode =
  | 'AccessDenied'
  | 'AlreadyExists'
  | 'AmbiguousTarget'
  | 'AppNotResponding'
  | 'AuthFailed'
  | 'Cancelled'
  | 'CheckFailed'
  | 'ClipboardBusy'
  | 'DesktopUnavailable'
  | 'ElementNotFound'
  | 'ElevationRequired'
  | 'FetchFailed'
  | 'FileError'
  | 'FocusLostError'
  | 'HostBusy'
  | 'HostPaused'
  | 'HostUnreachable'
  | 'InputBlockedError'
  | 'InternalError'
  | 'InvalidArgument'
  | 'LaunchFailed'
  | 'LimitExceeded'
  | 'NativeModuleMissing'
  | 'NotEnabledError'
  | 'NotFound'
  | 'OccludedError'
  | 'OutcomeUnknown'
  | 'PolicyDenied'
  | 'StaleTarget'
  | 'Timeout'
  | 'TransferFailed'
  | 'UnexpectedDialog'
  | 'Unsupported';

export interface Image {
  bytes: Uint8Array;
  format: 'png' | 'jpeg';
}

export interface Reply {
  /** What a model would read. */
  text: string;
  /** The value that was read, without the words around it. For a tool that reads nothing, it is the reply's text. */
  value: string;
  /** A script's exit status. */
  status?: number | undefined;
  images: Image[];
  /** What was read back from the program. `result` means nothing was there to read. Reads and failures have none. */
  verdict?: 'verified' | 'unverified' | 'result' | undefined;
  /** The verdict is `unverified`. Such a reply is thrown unless the call has `allowUnverified`. */
  unverified: boolean;
}

/** A failed call. A plugin throws one to choose the code of its own failure. */
export declare class DeskwireError extends Error {
  readonly code: ErrorCode;
  /** The whole reply of the failed call. */
  readonly reply: Reply | undefined;
  constructor(code: ErrorCode, message: string, reply?: Reply);
}

export interface CallOptions {
  /** Stops the call, which then fails with `Cancelled`. */
  signal?: AbortSignal | undefined;
  /** Returns a reply that says `NOT verified`, which otherwise fails with `CheckFailed`. */
  allowUnverified?: boolean | undefined;
}

/** A method for each built-in tool. */
export interface Desktop extends ToolMethods<CallOptions, Reply> {
  /** The host that calls go to by default. It is undefined when the config has no default. */
  readonly host: string | undefined;
  /** Runs a saved flow, or the file at a path that ends in .yaml. `value` is what the flow returns. */
  runFlow(flow: string, params?: Record<string, string | number | boolean>, options?: CallOptions): Promise<Reply>;
  /** Calls any tool by its name, such as a profile's or a plugin's. */
  call(tool: string, args?: Record<string, unknown>, options?: CallOptions): Promise<Reply>;
}

export interface Client extends Desktop, AsyncDisposable {
  /** Cancels the calls that are under way, and releases its leases. */
  close(): Promise<void>;
}

export type ConnectOptions = {
  /** The config file, if not the usual one. */
  config?: string | undefined;
  signal?: AbortSignal | undefined;
} & (
  | {
      /** A host of the config, if not its default. */
      host?: string | undefined;
      tag?: never;
      wait?: never;
      address?: never;
      key?: never;
    }
  | {
      /** Leases any free host with this tag, until `close`. */
      tag: string;
      /** Seconds to wait for one to be free. */
      wait?: number | undefined;
      host?: never;
      address?: never;
      key?: never;
    }
  | {
      /** An agent's `name-or-IP:port`. */
      address: string;
      key: string;
      host?: never;
      tag?: never;
      wait?: never;
    }
);

/** Resolves once the host has answered. */
export declare function connect(options?: ConnectOptions): Promise<Client>;

/** A schema of any release of zod 4. */
interface Schema {
  _zod: { output: unknown };
}

type Input = Schema | Record<string, Schema>;

type Parsed<Of> = Of extends Schema
  ? Of['_zod']['output']
  : { [Name in keyof Of]: Of[Name] extends Schema ? Of[Name]['_zod']['output'] : never };

export interface PluginContext {
  /** Its calls go to the host of the tool's own call, unless they name another. */
  desktop: Desktop;
  /** Aborts when the call is cancelled or its time is up. */
  signal: AbortSignal;
}

export interface PluginTool<Of extends Input = Input> {
  name: string;
  description: string;
  /** The parameters, as in `{ city: z.string() }`, or a `z.object`. */
  input?: Of;
  /** MCP's hints. Without them the tool counts as destructive and as reaching the outside world. */
  annotations?: {
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
  /** Seconds until a call fails with `Timeout`. The default is 60. */
  timeout?: number;
  /** Returns text, a JSON value, `{ text, verdict }`, or `{ text, images }`, as a `Reply` is. */
  run(args: Parsed<Of>, context: PluginContext): unknown;
}

/** Export the result from a module, and name that module with `--plugin`. */
export declare function defineTool<Of extends Input = { _zod: { output: object } }>(
  tool: PluginTool<Of>,
): PluginTool<Of>;
