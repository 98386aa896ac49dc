// Parses a growing text from its last few blocks on. iOS has no JIT to hide a parse of the whole answer.
const { parseBlocks } = require('./blocks');

/**
 * @typedef {object} Progress
 * @property {string} text All that has been read.
 * @property {import('./blocks').Block[]} blocks
 * @property {number} finished How many of the blocks no further text can change.
 * @property {string} prelude See `Start`.
 * @property {string} tail The source of the other blocks.
 */

/** @type {Progress} */
exports.NOTHING = { text: '', blocks: [], finished: 0, prelude: '', tail: '' };

/**
 * @param {Progress} before
 * @param {string} text It starts with `before.text`.
 * @returns {Progress}
 */
exports.advance = (before, text) => {
  // A CRLF may be cut between two calls, and then its CR has already made the line break.
  const cutCrlf = before.text.endsWith('\r') && text[before.text.length] === '\n';
  const tail = before.tail + text.slice(before.text.length + Number(cutCrlf)).replace(/\r\n?/g, '\n');
  const source = before.prelude + tail;
  const skipped = before.prelude ? 1 : 0;
  const parsed = parseBlocks(source, before.finished - skipped);
  const blocks = before.blocks.slice(0, before.finished).concat(parsed.blocks.slice(skipped));

  // A start is certain once its line and the next are whole, as the next can make it the head of a table.
  const lines = source.split('\n');
  const start = parsed.starts.filter(({ line, count }) => count >= skipped && line + 2 < lines.length).pop();
  if (!start) return { ...before, text, blocks, tail };
  const finished = before.finished + start.count - skipped;
  return { text, blocks, finished, prelude: start.prelude, tail: lines.slice(start.line).join('\n') };
};
