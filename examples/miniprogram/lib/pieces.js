const { inPieces } = require('agui-wasm/miniprogram');

/**
 * The SDK's pieces, each with its place for `wx:key`, since two may have the same text.
 * @param {string} whole
 * @returns {{ key: number, text: string }[]}
 */
exports.piecesOf = (whole) => inPieces(whole).map((text, key) => ({ key, text }));
