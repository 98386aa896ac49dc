// The chat page of examples/miniprogram under glass-easel, with the stand-ins of e2e/miniprogram.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tsImport } from 'tsx/esm/api';
import { MINIPROGRAM } from '../harness/processes.js';
import { serve } from '../harness/server.js';
import { INPUT } from '../workloads/pieces.js';
import type { Workload } from '../workloads/workload.js';

const E2E = '../e2e/miniprogram';

export interface Example {
  /** The size of each setData call of the page and its components, over one turn. */
  turn(work: Workload, paceMs: number): Promise<number[]>;
  remove(): void;
}

/** Not bundled, as they find the frameworks beside themselves. */
const support = <Module>(name: string): Promise<Module> =>
  tsImport(pathToFileURL(`${E2E}/support/${name}.ts`).href, import.meta.url);

/** Copying the package's folder is all that "Build npm" would do. */
function buildInto(project: string): void {
  cpSync('../examples/miniprogram', project, {
    recursive: true,
    filter: (path) => !/node_modules|miniprogram_npm/.test(path),
  });
  const npm = (...args: string[]): Buffer => execFileSync('npm', [...args, '--loglevel=error'], { cwd: project });
  npm('pkg', 'delete', 'dependencies.agui-wasm');
  npm('install', '--include=dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund');
  npm('run', 'postinstall');
  cpSync(MINIPROGRAM, join(project, 'miniprogram_npm/agui-wasm'), { recursive: true });
}

export async function installExample(): Promise<Example> {
  assert.ok(existsSync(`${E2E}/node_modules/glass-easel`), 'First run `npm ci --ignore-scripts` in e2e/miniprogram.');
  const { launch } = await support<typeof import('../../e2e/miniprogram/support/app.js')>('app');
  const { glassEasel } = await support<typeof import('../../e2e/miniprogram/support/glass-easel.js')>('glass-easel');
  const project = mkdtempSync(join(tmpdir(), 'agui-bench-example-'));
  buildInto(project);

  async function turn(work: Workload, paceMs: number): Promise<number[]> {
    const server = await serve(work, paceMs);
    const endpoint = `${server.origin}/agent`;
    const app = launch(glassEasel, 'pages/chat/chat', { project, endpoint });
    try {
      const { self, dom } = app.top();
      // This server has no login.
      self.agent.setOptions({ api: { chatEndpoint: endpoint } });
      await self.agent.ready;
      const before = app.sent.length;
      assert.equal(await self.agent.send({ input: INPUT }), 'success');
      const words = (text: unknown): string => String(text).replace(/复制代码|\P{sc=Han}/gu, '');
      assert.ok(words(dom.textContent).includes(words(work.expect.text)), 'The page does not show the whole answer.');
      assert.deepEqual(app.violations(), []);
      return app.sent.slice(before);
    } finally {
      app.kill();
      server.close();
    }
  }
  return { turn, remove: () => rmSync(project, { recursive: true }) };
}
