export * from './link/address.ts';
export * from './link/caller.ts';
export type { Progress, ServerProcess, StepOf } from './link/frames.ts';
export * from './link/limits.ts';
export * from './link/link.ts';
export * from './link/listener.ts';
export type { Call, Handlers } from './link/responder.ts';
export { KeyText, keyIdentity, newKey } from './link/tls.ts';
export * from './model/index.ts';
