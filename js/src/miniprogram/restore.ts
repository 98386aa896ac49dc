import type { Message, MessageInput } from '../types/messages.js';
import { hasBlocks, unformatted } from './format.js';
import { type Shown, viewOf } from './view.js';

/** Gives a message from `this.data` what was left out of it, so that handing it back loses nothing. */
export function restored(given: MessageInput, history: Map<string | undefined, Message>): MessageInput {
  const truncated = (given as Shown<Message>)?.truncated;
  if (!truncated && !hasBlocks(given)) return given;
  const whole = history.get(given.id);
  if (!whole) {
    throw new Error(
      `setMessages: the message ${given.id} is a ${truncated ? 'truncated' : 'formatted'} copy from this.data, and ` +
        'the agent no longer has the whole one. Keep messages from getState() or exportThread() instead.',
    );
  }
  if (!truncated) return unformatted(given as Message, whole);
  return viewOf(whole).extraInfo === whole.extraInfo ? { ...whole, extraInfo: given.extraInfo } : whole;
}
