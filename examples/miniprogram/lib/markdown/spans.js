const { piecesOf } = require('../pieces');

/** @typedef {{ key: number, style: string, href: string, pieces: object[] }} Span `style` is a list of classes. */

/** @returns {Span} */
const span = ({ text, style = '', href = '' }, key = 0) => ({ key, style, href, pieces: piecesOf(text) });

/** An image would tell its host what the agent put in its URL, so it becomes a link. */
function textOf(token) {
  if (token.type === 'image') return `[图片${token.content && `：${token.content}`}]`;
  return token.type.endsWith('break') ? '\n' : token.content;
}

/**
 * Flattens markdown-it's inline tokens.
 * @returns {Span[]}
 */
function spansOf(tokens) {
  const runs = [];
  const open = [];
  let link = '';
  for (const token of tokens) {
    if (token.tag === 'a') link = token.attrGet('href') || '';
    else if (token.nesting > 0) open.push(token.tag);
    else if (token.nesting < 0) open.pop();
    const text = textOf(token);
    if (!text) continue;
    const href = link || (token.type === 'image' && token.attrGet('src')) || '';
    const style = [...open, token.type === 'code_inline' && 'mono', href && 'link'].filter(Boolean).join(' ');
    const last = runs[runs.length - 1];
    if (last && last.style === style && last.href === href) last.text += text;
    else runs.push({ text, style, href });
  }
  return runs.map(span);
}

module.exports = { span, spansOf };
