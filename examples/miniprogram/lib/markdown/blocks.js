// A WXML template cannot call itself, so nesting becomes numbers on a flat list of blocks.
const { parser } = require('./parser');
const { span, spansOf } = require('./spans');

/**
 * @typedef {object} Block
 * @property {number} key Its place, for `wx:key`. Cells, spans and pieces have one too.
 * @property {string} kind `p`, `h1` to `h6`, `pre`, `hr`, or a table's row: `th` or `td`.
 * @property {number} depth The number of lists around it.
 * @property {boolean} quoted
 * @property {string} marker The bullet or number, on the first block of an item.
 * @property {{ key: number, align: string, spans: import('./spans').Span[] }[]} cells Only a row has more than one.
 */

/**
 * A line from which the rest parses alike without what came before: an outermost block, or a child of one.
 * @typedef {object} Start
 * @property {number} line
 * @property {number} count The number of blocks before it.
 * @property {string} prelude Goes before that line to reopen its list, table or quote, and makes one block.
 */

/**
 * @param {string} source
 * @param {number} firstKey
 * @returns {{ blocks: Block[], starts: Start[] }}
 */
exports.parseBlocks = (source, firstKey) => {
  const blocks = [];
  const starts = [];
  /** For each open list, the number of its next item, or null for bullets. */
  const lists = [];
  let quotes = 0;
  let marker = '';
  let align = '';
  let tableHead = '';

  const add = (kind) => {
    blocks.push({ key: firstKey + blocks.length, kind, depth: lists.length, quoted: quotes > 0, marker, cells: [] });
    marker = '';
  };
  const fill = (spans) => {
    const { cells } = blocks[blocks.length - 1];
    cells.push({ key: cells.length, align, spans });
  };
  const start = ({ map }, prelude) => starts.push({ line: map[0], count: blocks.length, prelude });

  parser.parse(source, {}).forEach((token, index, tokens) => {
    if (token.level === 0 && token.map) start(token, '');
    else if (token.level === 1 && token.map && quotes && tokens[index - 1].level) start(token, '> ***\n');
    switch (token.type) {
      case 'bullet_list_open':
      case 'ordered_list_open':
        if (marker) add('p');
        lists.push(token.tag === 'ol' ? Number(tokens[index + 1].info) : null);
        break;
      case 'bullet_list_close':
      case 'ordered_list_close':
        lists.pop();
        break;
      case 'list_item_open': {
        const number = lists[lists.length - 1];
        // Indented as far as an item can be, so that the next one is never inside it.
        if (token.level === 1 && tokens[index - 1].nesting < 0)
          start(token, `   ${number === null ? '' : number - 1}${token.markup} x\n\n`);
        marker = number === null ? '•' : `${lists[lists.length - 1]++}.`;
        break;
      }
      case 'list_item_close':
        if (marker) add('p');
        break;
      case 'blockquote_open':
      case 'blockquote_close':
        quotes += token.nesting;
        break;
      case 'table_open':
        tableHead = `${source
          .split('\n', token.map[0] + 2)
          .slice(-2)
          .join('\n')}\n`;
        break;
      case 'tr_open':
        if (token.level === 2 && tokens[index + 1].tag === 'td') start(token, tableHead);
        add(tokens[index + 1].tag);
        break;
      case 'th_open':
      case 'td_open':
      case 'th_close':
      case 'td_close':
        align = (token.attrGet('style') || '').replace('text-align:', '');
        break;
      case 'paragraph_open':
      case 'heading_open':
      case 'hr':
        add(token.tag);
        break;
      case 'fence':
      case 'code_block':
        add('pre');
        fill([span({ text: token.content.replace(/\n$/, '') })]);
        break;
      case 'inline':
        fill(spansOf(token.children));
    }
  });
  return { blocks, starts };
};
