// "Build npm" cannot pack markdown-it's ES-module dependencies, so `npm install` copies its one-file build here.
const markdownIt = require('./markdown-it');

// Ranges, since an engine built without ICU has no \p{…}: Han, kana, Hangul, and their punctuation.
const CJK = /[\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef]/;

// With `html` off, a tag is text. A `[name]: url` line is text too, or it could change blocks that are finished.
const parser = markdownIt({ html: false, linkify: true }).disable('reference');

parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);

// Chinese puts no space after a URL, so a bare one ends where ASCII does. The core rule would look past that.
const matchAtStart = parser.linkify.matchAtStart.bind(parser.linkify);
parser.linkify.matchAtStart = (text) => matchAtStart(/^[!-~]*/.exec(text)[0]);
parser.core.ruler.disable('linkify');

// CommonMark wants a space beside stars that touch punctuation, and so leaves `**注意：**请` plain.
parser.inline.State = class extends parser.inline.State {
  scanDelims(start, canSplitWord) {
    const run = super.scanDelims(start, canSplitWord);
    const end = start + run.length;
    const neighbours = (this.src[start - 1] || ' ') + (end < this.posMax ? this.src[end] : ' ');
    const touchesCjk = canSplitWord && CJK.test(neighbours) && !/\s/.test(neighbours);
    return touchesCjk ? { can_open: true, can_close: true, length: run.length } : run;
  }
};

exports.parser = parser;
