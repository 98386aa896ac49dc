import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { blocksOf } from '../../scripts/markdown.js';
import { launch } from '../miniprogram/support/app.js';
import { buildNpm } from '../miniprogram/support/build-npm.js';
import { glassEasel } from '../miniprogram/support/glass-easel.js';
import { miniprogramSimulate } from '../miniprogram/support/simulate.js';
import { openSection } from './reader.js';
import { tryChat, tryThreads, tryTools } from './visits.js';

async function preview(framework, folder, visit) {
  // The stand-in reads each path once, and DevTools uploads no node_modules.
  const project = mkdtempSync(`${folder}-`);
  cpSync(folder, project, { recursive: true, filter: (path) => path !== join(folder, 'node_modules') });
  // WeChat's compiler keeps one project's templates in a global.
  Object.assign(globalThis.__WXML_GLOBAL__ ?? {}, { ops_cached: {}, ops_set: {}, ops_init: {} });
  const open = (storage) => launch(framework, 'pages/chat', { project, storage });
  let app = open();
  const all = (tag) => [...app.top().dom.querySelectorAll(`${tag}, wx-${tag}`)];
  const fire = (element, name, detail) => element.__wxElement.triggerEvent(name, detail, { bubbles: true });
  await visit({
    text: () => app.top().dom.textContent,
    say: (value) => fire(all('input')[0], 'confirm', { value }),
    async press(label) {
      const button = () => all('button').find(({ textContent }) => textContent === label);
      await expect.poll(button, { message: label }).toBeDefined();
      fire(button(), 'tap');
    },
    async restart() {
      await app.device.require('/lib/threads').threads.flush();
      app = open(app.kill());
    },
  });
  expect(app.violations()).toEqual([]);
  app.top().close();
}

describe.each([
  ['glass-easel', glassEasel],
  ['miniprogram-simulate', miniprogramSimulate],
])('a mini-program under %s', (_, framework) => {
  it('word for word', async () => {
    const { folder, step } = openSection('WeChat mini-program');
    for (const [index, visit] of [tryChat, tryTools, tryThreads].entries()) {
      await step(index + 1);
      if (index === 0) buildNpm(folder);
      await preview(framework, folder, visit);
    }
  });

  it("with the manual's template for long answers", async () => {
    const { folder, step } = openSection('WeChat mini-program');
    await step(1);
    buildNpm(folder);
    const edit = (name, change) => writeFileSync(join(folder, name), change(readFileSync(join(folder, name), 'utf8')));
    const { code } = blocksOf(readFileSync('docs/mini-programs.md', 'utf8')).find((block) =>
      block.code.startsWith('<wxs'),
    );
    const [script, text] = code.split('\n');
    edit('pages/chat.wxml', (page) => script + page.replace(/<text.*/, text));
    edit('pages/chat.js', (page) => page.replace('(options)', "(options, { format: require('agui-wasm').inPieces })"));
    await preview(framework, folder, tryChat);
  });
});
