export * from './link/address.ts';
export * from './link/caller.ts';
export type { ServerProcess, Progress, StepOf } from './link/frames.ts';
export * from './link/limits.ts';
export * from './link/link.ts';
export * from './link/listener.ts';
export { keyIdentity, KeyText, newKey } from './link/tls.ts';
export type { Call, Handlers } from './link/responder.ts';
export * from './model/index.ts';
