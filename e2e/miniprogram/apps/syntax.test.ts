import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { require } from '../support/framework.js';

const entries = readdirSync('dist/miniprogram').map((name) => `miniprogram/${name}`);

// Taro transpiles no dependency, and Node would run newer syntax without a word.
it.each([...entries, 'servers.js', 'testing.js'])('dist/%s is ES2017', (file) => {
  const source = readFileSync(`dist/${file}`, 'utf8');
  expect(() => require('acorn').parse(source, { ecmaVersion: 2017, sourceType: 'module' })).not.toThrow();
});
