import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

it('the manual shows the files that run here, and no other code', () => {
  const blocks = readFileSync('docs/recipes.md', 'utf8').matchAll(/^```\w+\n([\s\S]*?)^```/gm);
  const files = [
    'sign-in.ts',
    'kept-history.ts',
    'tool-card.tsx',
    'citations.tsx',
    'next-route.ts',
    'trace.ts',
    'component.test.tsx',
    'assistant-ui.tsx',
    'a2ui.ts',
  ];
  expect(Array.from(blocks, ([, code]) => code)).toEqual(
    files.map((name) => readFileSync(`e2e/recipes/${name}`, 'utf8')),
  );
});
