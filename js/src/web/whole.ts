import type { Engine } from '../engine/engine.js';
import { Persistence } from '../threads/persistence.js';
import * as driver from './driver.js';
import { chunks, engine } from './platform.js';

/** The engine, with no chunk left to import: uni-app's H5 build gives a package's lazy chunks names that cannot load. */
export function wholeEngine(): Engine {
  chunks.driver = async () => driver;
  chunks.persistence = async () => Persistence;
  return engine;
}
