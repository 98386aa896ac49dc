import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { blocksOf } from '../../scripts/markdown.js';

const LABELS = {
  发送: 'Send',
  重试: 'Retry',
  停止: 'Stop',
  允许: 'Allow',
  拒绝: 'Refuse',
  消息: 'Message',
  新会话: 'New thread',
};

function codeIn(page) {
  const text = readFileSync(page, 'utf8').replace(
    new RegExp(Object.keys(LABELS).join('|'), 'g'),
    (label) => LABELS[label],
  );
  return blocksOf(text).map(({ file, code }) => ({ file, code }));
}

const followed = codeIn('docs/getting-started.md');
const sorted = (blocks) => blocks.map((block) => JSON.stringify(block)).sort();

it('the Chinese page has the same code, but for its labels', () => {
  expect(sorted(codeIn('docs/zh-CN/getting-started.md'))).toEqual(sorted(followed));
});

it.each([
  ['README.md', ['Chat.tsx']],
  ['README.zh-CN.md', ['pages/chat.js', 'pages/chat.wxml']],
])('%s shows files that have been run', (page, files) => {
  const shown = codeIn(page).filter(({ file }) => file);
  expect(shown).toEqual(files.map((name) => followed.find(({ file }) => file === name)));
});
