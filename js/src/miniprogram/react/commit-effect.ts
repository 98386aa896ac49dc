// Takes the place of react/commit-effect.ts, which would mistake a mini-program for a server.
export { useLayoutEffect as useCommitEffect } from 'react';
