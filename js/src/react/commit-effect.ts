import { useEffect, useLayoutEffect } from 'react';

// React 18 warns of a layout effect on the server, where no effect runs anyway.
export const useCommitEffect = typeof window === 'undefined' ? useEffect : useLayoutEffect;
