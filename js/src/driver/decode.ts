import type { DecodeEffect } from '../agent/effect-types.js';
import { messageOf } from '../errors.js';
import type { DecodeMemory, Endpoint } from '../types/endpoint.js';

/** Returns what `decode` makes of some frames as an event stream, which ends early if it throws. */
export function decodeFrames({ decode }: Endpoint, { frames, ends }: DecodeEffect, memory: DecodeMemory): string {
  let stream = '';
  const add = (events: unknown): void => {
    for (const event of ([] as unknown[]).concat(events ?? [])) stream += `data: ${JSON.stringify(event)}\n\n`;
  };
  try {
    for (const [data, name] of frames) add(decode?.(data, name || 'message', memory));
    if (ends) add(memory.atEnd);
    return stream;
  } catch (cause) {
    return `${stream}event: failure\ndata: ${messageOf(cause).replace(/\s+/g, ' ')}\n\n`;
  }
}
