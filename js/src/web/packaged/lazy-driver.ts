// The build swaps this module for static-driver.ts in CommonJS, as Jest has no `import()`.
import type { Driver } from '../../platform.js';

export const loadDriver = (): Promise<Driver> => import('../driver.js');
