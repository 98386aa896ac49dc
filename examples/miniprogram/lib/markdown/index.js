const { padded } = require('./padding');
const { advance, NOTHING } = require('./stream');

const MAX_STREAMS = 8;

/** The texts that are streaming, newest first. `format` is given no id, so each is known by how it starts. */
let streams = [];

/**
 * The blocks for `components/message/markdown.wxml`. While the text streams, any list in them may end in padding.
 * @param {string} text
 * @param {boolean} streaming
 * @returns {import('./blocks').Block[]}
 */
exports.markdownBlocks = (text, streaming) => {
  const known = streams.find(({ progress }) => text.startsWith(progress.text));
  const before = known || { progress: NOTHING, shown: [] };
  const progress = advance(before.progress, text);
  streams = streams.filter((stream) => stream !== known);
  if (!streaming) return progress.blocks;

  const { finished } = before.progress;
  const open = padded(progress.blocks.slice(finished), before.shown.slice(finished));
  const shown = before.shown.slice(0, finished).concat(open);
  streams = [{ progress, shown }, ...streams].slice(0, MAX_STREAMS);
  return shown;
};
