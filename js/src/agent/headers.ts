import type { RequestHeaders } from '../types/endpoint.js';

/** Names that differ only in case are the same header, and the last one wins. */
export function mergeHeaders(...layers: (RequestHeaders | undefined)[]): Record<string, string> {
  const merged: Record<string, string> = {};
  const spellings = new Map<string, string>();
  for (const layer of layers) {
    for (const [name, value] of typeof layer?.entries === 'function' ? layer.entries() : Object.entries(layer ?? {})) {
      if (value == null) continue;
      delete merged[spellings.get(name.toLowerCase()) ?? name];
      spellings.set(name.toLowerCase(), name);
      merged[name] = value;
    }
  }
  return merged;
}
