import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, it, onTestFinished } from 'vitest';
import { createDevice } from '../../js/test/miniprogram/support/device.js';
import { serve } from '../../js/test/support/server.js';
import { call, result, run, sse, text } from '../../js/test/support/streams.js';
import { require } from './support/framework.js';
import { runUnderJsc } from './support/jsc.js';

const project = inject('project');
const folder = join(project, 'miniprogram_npm/agui-wasm');

it('"build npm" copies at most 700 KB', () => {
  const files = readdirSync(folder);
  expect(files).toEqual(['agui.wasm.br', 'index.js', 'miniprogram.js', 'package.json', 'servers.js']);
  expect(files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0)).toBeLessThanOrEqual(700_000);
});

function openDevice() {
  const paths = readdirSync(folder).map((file) => `/miniprogram_npm/agui-wasm/${file}`);
  return createDevice({ read: (path) => (paths.includes(path) ? readFileSync(project + path) : undefined) });
}

it('both names of the entry give one module', () => {
  const device = openDevice();
  const entry = device.require('agui-wasm');
  expect(Object.keys(entry).sort()).toEqual([
    'AGUIPlugin',
    'AgentBehavior',
    'StreamBehavior',
    'configureWasm',
    'createAgent',
    'createThreads',
    'defineTool',
    'inPieces',
    'memoryStorage',
    'wxStorage',
  ]);
  expect(device.require('agui-wasm/miniprogram')).toBe(entry);
});

it('a preset completes a turn with a tool', async () => {
  const completion = (delta) => `${sse([{ choices: [{ delta, finish_reason: 'stop' }] }])}data: [DONE]\n\n`;
  const server = await serve([
    completion({ reasoning_content: '想', tool_calls: [{ function: { name: 'time', arguments: '{}' } }] }),
    completion({ content: '中午' }),
  ]);
  const device = openDevice();
  const { AGUIPlugin, createAgent } = device.require('agui-wasm');
  const agent = createAgent({
    api: { chatEndpoint: device.require('agui-wasm/servers').openAI({ url: server.url, model: 'm' }) },
    plugins: [new AGUIPlugin({ autoContinue: true, tools: [{ name: 'time', type: 'frontend', handler: () => '12' }] })],
  });
  onTestFinished(() => agent.dispose());
  await agent.send({ input: '几点' });
  expect(server.requests[1].messages).toMatchObject([{}, { reasoning_content: '想' }, { content: '12' }]);
  expect(agent.getState().messages.slice(-1)[0].content).toBe('中午');
});

it.each(['index.js', 'servers.js'])('%s is ES2017', (file) => {
  const source = readFileSync(join(folder, file), 'utf8');
  expect(() => require('acorn').parse(source, { ecmaVersion: 2017 })).not.toThrow();
});

it('a turn completes in JavaScriptCore without its JIT', () => {
  const tokens = Array.from({ length: 2000 }, (_, index) => `第${index}🙂`);
  const events = run(call('c', 'weather', { city: '杭州' }), result('c', '{"temp":22}'), text('m', ...tokens));
  const script = `
    const body = readFile('response', 'binary');
    for (let at = 0; at < body.length; at += 100) wx.chunks.push(body.slice(at, at + 100).buffer);
    const { agent, data } = mount(require('agui-wasm').AgentBehavior({ api: { chatEndpoint: 'played' } }));
    agent.send({ input: 'Hi' }).then(() => {
      print(JSON.stringify(data.agent));
      quit();
    });`;
  const shown = JSON.parse(runUnderJsc({ folder, script, files: { response: sse(events) } }));
  expect(shown).toMatchObject({ status: 'success', error: null });
  expect(shown.messages[1].parts).toMatchObject([
    { args: { city: '杭州' }, result: { temp: 22 } },
    { text: tokens.join(''), status: 'done' },
  ]);
});
