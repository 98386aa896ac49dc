import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const PACK = `require('miniprogram-ci').packNpmManually(JSON.parse(process.argv[1])).then(({ warnList }) => {
  if (warnList.length) throw new Error('"Build npm" warned: ' + JSON.stringify(warnList));
});`;

/** What "Build npm" does in DevTools. It has a process of its own, as it cannot load beside the stand-ins' `window`. */
export function buildNpm(project: string): void {
  const options = { packageJsonPath: join(project, 'package.json'), miniprogramNpmDistDir: project };
  execFileSync(process.execPath, ['--input-type=commonjs', '-e', PACK, JSON.stringify(options)], {
    cwd: 'e2e/miniprogram',
  });
}
