import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, it } from 'vitest';

/** A suite over a folder of public data, which is not part of the repository. */
export function describeData(title, folder, define) {
  const path = resolve('../shared/data', folder);
  describe(title, () => {
    if (existsSync(path)) return define(path);
    it('needs public data', (context) => {
      const absent = `../shared/data/${folder} is absent`;
      if (process.env.CI) throw new Error(`${absent}, and CI may not skip it`);
      context.skip(absent);
    });
  });
}
