import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { launchChromium } from '../../../../js/test/support/chromium.js';
import { require } from '../../support/framework.js';
import { itConverses, say, shows } from './conversation.js';
import { openInChromium } from './h5.js';
import { filesIn } from './pages.js';
import { build, copyProject, type Example, npmRun } from './projects.js';
import { openInWechat } from './wechat.js';

const BUILD_TIME = 300_000;

function describeWechat(example: Example, project: () => string): void {
  let root: string;
  beforeAll(async () => {
    root = await build(project(), example.wechat);
  }, BUILD_TIME);

  it('is under 1 MB', async ({ annotate }) => {
    const size = filesIn(root).reduce((sum, path) => sum + statSync(join(root, path)).size, 0);
    await annotate(`${size} bytes`);
    expect(size).toBeLessThan(1_000_000);
  });

  it('is ES2017', () => {
    const scripts = filesIn(root).filter((path) => path.endsWith('.js'));
    expect(scripts).toContain('pages/chat/index.js');
    for (const path of scripts)
      expect(() => require('acorn').parse(readFileSync(join(root, path)), { ecmaVersion: 2017 }), path).not.toThrow();
  });

  itConverses(() => openInWechat(example, root));

  it('calls setData less often than tokens come', async () => {
    const chat = openInWechat(example, root);
    await chat.tap('开始对话');
    await say(chat, '数数');
    await shows(chat, '第 3 只羊');
    const before = chat.updates.length;
    const start = Date.now();
    await shows(chat, '第 43 只羊');
    // A token comes every 50 ms.
    expect(chat.updates.length - before).toBeLessThanOrEqual((Date.now() - start) / 90 + 2);
  });

  it('says how to copy a binary that is missing', async () => {
    const chat = openInWechat(example, root, { without: '/static/agui.wasm.br' });
    await chat.tap('开始对话');
    await shows(chat, /could not load \/static\/agui\.wasm\.br.*copy\.patterns.*src\/static/);
    expect(await chat.text()).not.toMatch(/build npm/i);
  });
}

/** One build serves both tests: its first page mixes entries, and its chat imports the web's. */
function describeOtherImports(example: Example): void {
  let root: string;
  beforeAll(async () => {
    const project = await copyProject(example);
    cpSync(`e2e/miniprogram/apps/mixed/${example.name}`, join(project, 'src/pages/home'), { recursive: true });
    cpSync('e2e/miniprogram/apps/mixed/agent.ts', join(project, 'src/pages/home/agent.ts'));
    writeFileSync(join(project, 'src/agui.ts'), `export * from '${example.webEntry}';`);
    root = await build(project, example.wechat);
  }, BUILD_TIME);

  it('the hooks show an agent of agui-wasm/miniprogram, on one engine, with a preset and a script', async () => {
    const chat = openInWechat(example, root);
    await chat.tap('提问');
    await shows(chat, '中午 success');
    expect(chat.device.loads).toEqual(['/static/agui.wasm.br']);
  });

  it('a web entry says what to import', async () => {
    const chat = openInWechat(example, root);
    await chat.tap('开始对话');
    await shows(chat, 'In a mini-program, import agui-wasm/miniprogram');
  });
}

function describeH5(example: Example, project: () => string): void {
  let root: string;
  let browser: Browser;
  beforeAll(async () => {
    root = await build(project(), example.h5);
    browser = await launchChromium();
  }, BUILD_TIME);
  afterAll(() => browser?.close());

  itConverses(() => openInChromium(browser, root));
}

export function describeExample(example: Example): void {
  let project: string;
  beforeAll(async () => {
    project = await copyProject(example);
  });

  it('type-checks', { timeout: BUILD_TIME }, () => expect(npmRun(project, 'typecheck')).resolves.toBeUndefined());
  describe('for WeChat', () => describeWechat(example, () => project));
  describe('for WeChat, with other imports', () => describeOtherImports(example));
  describe('for H5', () => describeH5(example, () => project));
}
