// The few Windows calls that the command line needs. This loads much sooner than index.ts.

export { startDetached } from './detach.ts';
export { claimSession, type Identity, identity, sessionIsClaimed, shellProcess } from './identity.ts';
export { sessionFacts } from './session.ts';
export { startNative } from './startup.ts';
export { userEnvironment, userOf } from './token.ts';
