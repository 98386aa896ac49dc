// Reads the manual's pages, for the checks on them.
import { readdirSync } from 'node:fs';

export interface Block {
  language: string;
  code: string;
  /** The line of its opening fence. */
  line: number;
  /** The file that the text before it ends with, as in "Change `main.js`:". */
  file?: string;
}

const BLOCK = /(?:`([\w./-]+\.\w+)`[:：]\n\n)?^ *```(\w+).*\n([\s\S]*?)^ *```/gm;

export function blocksOf(text: string): Block[] {
  return Array.from(text.matchAll(BLOCK), ({ 1: file, 2: language, 3: code, index }) => {
    const line = text.slice(0, index).split('\n').length + (file ? 2 : 0);
    return { language, code, line, file };
  });
}

/** Applies a diff block, whose hunks are parted by `@@` and found by their text. */
export function patched(text: string, diff: string): string {
  return diff.split('@@\n').reduce((before, hunk) => {
    const without = (sign: string): string => hunk.replace(new RegExp(`^[${sign}].*\n`, 'gm'), '').replace(/^./gm, '');
    const around = before.split(without('+'));
    if (around.length !== 2) throw new Error(`There is not exactly one place for:\n${hunk}`);
    return around.join(without('-'));
  }, text);
}

export const listPages = (): string[] =>
  [
    ...readdirSync('.'),
    ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => `docs/${name}`),
  ].filter((path) => path.endsWith('.md'));
