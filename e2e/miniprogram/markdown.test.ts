// The example's Markdown, in the stripped context and with no framework.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, expect, inject, it } from 'vitest';
import { seeded } from '../../bench/workloads/workload.js';
import { callsBetween } from '../../js/src/miniprogram/calls.js';
import { asTree } from '../../js/src/miniprogram/view.js';
import { createDevice } from '../../js/test/miniprogram/support/device.js';

const project = inject('project');
const device = createDevice({
  read: (path) => (existsSync(project + path) ? readFileSync(project + path) : undefined),
});
const { markdownBlocks } = device.require('/lib/markdown/index');
const { parseBlocks } = device.require('/lib/markdown/blocks');
const { parser } = device.require('/lib/markdown/parser');

const textOf = ({ pieces }) => pieces.map(({ text }) => text).join('');
const written = (span) =>
  span.style ? `<${span.style}${span.href && ` ${span.href}`}|${textOf(span)}>` : textOf(span);

/** A line for each block. */
const outline = (source) =>
  Array.from(markdownBlocks(source, false), ({ kind, depth, quoted, marker, cells }) => {
    const texts = cells.map(({ align, spans }) => (align && `${align}:`) + spans.map(written).join(''));
    return `${quoted ? '>' : ''}${'  '.repeat(depth)}${marker}${kind} ${texts.join(' | ')}`;
  });

it('the parser is ES2017', () => {
  const source = readFileSync(`${project}/lib/markdown/markdown-it.js`, 'utf8');
  expect(() => createRequire(import.meta.url)('acorn').parse(source, { ecmaVersion: 2017 })).not.toThrow();
});

it.each([
  ['**注意：**请登录', '<strong|注意：>请登录'],
  ['他说**“好”**就走了', '他说<strong|“好”>就走了'],
  ['涨了**50%**左右，**(含税)**价', '涨了<strong|50%>左右，<strong|(含税)>价'],
  ['~~旧价。~~新价，***重要！***是的', '<s|旧价。>新价，<em strong|重要！>是的'],
  ['甲 * 乙 * 丙，变量_名_字', '甲 * 乙 * 丙，变量_名_字'],
  ['**a:**b', '**a:**b'],
  ['见[文**档**](https://a.cn/b)。', '见<link https://a.cn/b|文><strong link https://a.cn/b|档>。'],
  ['见https://a.cn/b?c=1了解', '见<link https://a.cn/b?c=1|https://a.cn/b?c=1>了解'],
  ['（https://a.cn），http://b.cn/c。', '（<link https://a.cn|https://a.cn>），<link http://b.cn/c|http://b.cn/c>。'],
  ['https://a.cn/b,然后', '<link https://a.cn/b|https://a.cn/b>,然后'],
  ['**https://a.cn/b**是官网', '<strong link https://a.cn/b|https://a.cn/b>是官网'],
  ['main.py 和 `https://a.cn`', 'main.py 和 <mono|https://a.cn>'],
  ['![猫](https://a.cn/c.png)', '<link https://a.cn/c.png|[图片：猫]>'],
  ['<b>甲</b> &amp; \\*', '<b>甲</b> & *'],
  ['[甲](javascript:go) <JavaScript:go>', '[甲](javascript:go) <JavaScript:go>'],
  ['[甲](data:image/png;base64,AA)', '[甲](data:image/png;base64,AA)'],
  ['[甲]: https://a.cn', '[甲]: <link https://a.cn|https://a.cn>'],
])('reads %s', (source, spans) => {
  expect(outline(source)).toEqual([`p ${spans}`]);
});

it('flattens nested blocks', () => {
  const source =
    '# 题\n\n3. 甲\n   - 乙\n\n     丙\n3. ```\n   a\n    b\n   ```\n3.\n\n> 丁\n> 戊\n> - - 己\n\n---\n|a|b|\n|-|-:|\n|1|';
  expect(outline(source)).toEqual([
    'h1 题',
    '  3.p 甲',
    '    •p 乙',
    '    p 丙',
    '  4.pre a\n b',
    '  5.p ',
    '>p 丁\n戊',
    '>  •p ',
    '>    •p 己',
    'hr ',
    'th a | right:b',
    'td 1 | right:',
  ]);
});

describe('streaming', () => {
  const STARTS = ['', '', '', '- ', '* ', '1. ', '0. ', '7) ', '  ', '   - ', '    ', '\t', '> ', '# ', '#', '-', '|'];
  const BODIES = [
    '',
    '',
    '甲',
    '**乙：**丙',
    '*',
    '`',
    '```',
    '~~~',
    '---',
    '===',
    'a | b',
    '-|-',
    '|:-|',
    'https://a.cn',
    '🙂',
  ];
  const ENDS = ['\n', '\n', '\n', '\n\n', '\r\n', '\r', ''];
  const unpadded = (blocks) =>
    JSON.stringify(blocks, (_, value) =>
      Array.isArray(value) ? value.filter((item) => Object.keys(item).length > 1) : value,
    );

  it('gives the blocks of one parse after every piece, with two texts at once', () => {
    const seed = Date.now() % 2 ** 32;
    const random = seeded(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const generate = () => Array.from({ length: 14 }, () => pick(STARTS) + pick(BODIES) + pick(ENDS)).join('');
    for (let round = 0; round < 200; round++) {
      const sources = [generate(), generate()];
      const longest = pick([1, 4, 30]);
      for (let end = 0; sources.some(({ length }) => end < length); ) {
        end += 1 + Math.floor(random() * longest);
        for (const source of sources) {
          const [text, streaming] = [source.slice(0, end), end < source.length];
          const blocks = markdownBlocks(text, streaming);
          expect(streaming ? unpadded(blocks) : JSON.stringify(blocks), `seed ${seed}: ${JSON.stringify(text)}`).toBe(
            JSON.stringify(parseBlocks(text, 0).blocks),
          );
        }
      }
    }
  });

  /** Streams two characters at a time. Counts the bytes of the SDK's calls, and the characters that are parsed. */
  function costOf(source) {
    const cost = { sent: 0, parsed: 0 };
    parser.parse = (text, env) => {
      cost.parsed += text.length;
      return Object.getPrototypeOf(parser).parse.call(parser, text, env);
    };
    let shown = asTree({ blocks: [] });
    for (let end = 2; end < source.length + 2; end += 2) {
      const next = asTree({ blocks: markdownBlocks(source.slice(0, end), end < source.length) });
      cost.sent += Buffer.byteLength(JSON.stringify(callsBetween('part', shown, next)));
      shown = next;
    }
    delete parser.parse;
    return cost;
  }

  const SENTENCE = '先看 **a b** 和[文档](https://a.cn/b)，再用`go`。';
  const SHAPES = {
    'many paragraphs': ['', `${SENTENCE}\n\n`],
    'one list': ['', `1. ${SENTENCE}\n*甲*\n   - 乙\n`],
    'one table': ['|甲|乙|\n|-|-|\n', `|${SENTENCE}|丙|\n`],
    'one paragraph': ['', SENTENCE],
    'one code block': ['```\n', 'const total = count * 2; // 两倍\n'],
    'one quote': ['', `> ${SENTENCE}\n>\n`],
  };
  const growth = (shape, measure) => {
    const [opening, unit] = SHAPES[shape];
    const [short, long] = [6, 60].map((count) => costOf(opening + unit.repeat(count))[measure]);
    return long / short;
  };

  it.each(Object.keys(SHAPES))('sends at most 12 times the bytes for ten times as much of %s', (shape) => {
    expect(growth(shape, 'sent')).toBeLessThanOrEqual(12);
  });

  it.each(['many paragraphs', 'one list', 'one table', 'one quote'])('parses only the end of %s', (shape) => {
    expect(growth(shape, 'parsed')).toBeLessThanOrEqual(12);
  });
});
