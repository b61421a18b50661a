// The few Windows calls that the command line needs. This loads much sooner than index.ts.
export { claimSession, sessionIsClaimed } from './identity.ts';
export { startDetached } from './detach.ts';
export { userEnvironment } from './token.ts';
export { type Identity, identity, shellProcess } from './identity.ts';
export { sessionFacts } from './session.ts';
export { startNative } from './startup.ts';
export { userOf } from './token.ts';
