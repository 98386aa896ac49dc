// Answers in Chinese, cut into tokens of one to three characters. The seed picks the words and the blocks.
import { run, textEvents } from '../workloads/pieces.js';
import type { Random, Workload } from '../workloads/workload.js';

const WORDS = '我们 可以 首先 需要 杭州 行程 安排 如果 天气 上午 建议 预订 车票 附近 的 在 和 博物馆 比较 方便'.split(
  ' ',
);
const NAMES = ['order', 'ticket', 'city', 'price', 'result', 'items'];

type Writer = (random: Random) => string;

const pick = <Item>(random: Random, items: Item[]): Item => items[Math.floor(random() * items.length)];

const some = (random: Random, least: number, most: number, write: Writer): string[] =>
  Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, () => write(random));

const word: Writer = (random) => pick(random, WORDS);
const phrase: Writer = (random) => some(random, 2, 6, word).join('');
const name: Writer = (random) => pick(random, NAMES);

const clause: Writer = (random) => {
  const chance = random();
  if (chance < 0.12) return `**${word(random)}：**${phrase(random)}`;
  if (chance < 0.16) return `${phrase(random)}\`${name(random)}\``;
  if (chance < 0.19) return `[${word(random)}](https://example.com/${name(random)})`;
  return phrase(random);
};

const sentence: Writer = (random) => `${some(random, 1, 3, clause).join('，')}。`;
const paragraph: Writer = (random) => some(random, 2, 4, sentence).join('');
const codeLine: Writer = (random) => `const ${name(random)} = find(${name(random)}); // ${phrase(random)}\n`;
const row: Writer = (random) => `| ${some(random, 3, 3, word).join(' | ')} |`;

const BLOCKS: Writer[] = [
  paragraph,
  paragraph,
  paragraph,
  (random) => `## ${phrase(random)}`,
  (random) => `- ${some(random, 2, 5, sentence).join('\n- ')}`,
  (random) =>
    some(random, 2, 5, sentence)
      .map((item, index) => `${index + 1}. ${item}`)
      .join('\n'),
  (random) => `> ${sentence(random)}`,
  (random) => `\`\`\`js\n${some(random, 2, 5, codeLine).join('')}\`\`\``,
  (random) => [row(random), '|---|---|---|', ...some(random, 2, 4, row)].join('\n'),
];

const SHAPES = {
  markdown: { opening: '', more: (random) => `${pick(random, BLOCKS)(random)}\n\n` },
  paragraph: { opening: '', more: sentence },
  code: { opening: '```js\n', more: codeLine },
} satisfies Record<string, { opening: string; more: Writer }>;

export type Shape = keyof typeof SHAPES;

/** With the same seed, a shorter answer is the start of a longer one. */
export function chineseAnswer(random: Random, shape: Shape, count: number): Workload {
  const deltas: string[] = [];
  let rest: string = SHAPES[shape].opening;
  while (deltas.length < count) {
    const size = 1 + Math.floor(random() * 3);
    if (rest.length < size) rest += SHAPES[shape].more(random);
    deltas.push(rest.slice(0, size));
    rest = rest.slice(size);
  }
  return { history: [], events: run(textEvents(deltas)), expect: { text: deltas.join('') } };
}
