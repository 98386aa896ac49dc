const { markdownBlocks } = require('./markdown/index');
const { piecesOf } = require('./pieces');

/**
 * The behavior's `format`. With it, a token sends the end of its block, and not the whole answer.
 * @param {string} text
 * @param {{ type: 'text' | 'reasoning', role: string, status: string }} part
 */
exports.format = (text, { type, role, status }) => {
  if (role !== 'assistant') return undefined;
  return type === 'reasoning' ? piecesOf(text) : markdownBlocks(text, status === 'streaming');
};
