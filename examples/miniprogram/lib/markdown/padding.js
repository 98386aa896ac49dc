/**
 * Gives `next` with each list as long as it was in `last`, padded with items that have only a key. A list that
 * gets shorter is sent whole, and a paragraph's does each time that `**bold*`, two spans, gets its last star.
 */
function padded(next, last) {
  if (next === last || !last || typeof next !== 'object') return next;
  const copy = Array.isArray(next) ? [] : {};
  for (const key of Object.keys(next)) copy[key] = padded(next[key], last[key]);
  if (Array.isArray(next)) while (copy.length < last.length) copy.push({ key: last[copy.length].key });
  return copy;
}

exports.padded = padded;
