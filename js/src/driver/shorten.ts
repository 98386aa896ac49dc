// Takes out of a command what the core has already, or can make for itself.
import type { Command, SetMessagesCommand } from '../agent/commands.js';
import type { Message } from '../types/messages.js';
import type { SavedThread } from '../types/state.js';
import { contentOf } from './changes.js';

/** The first of some messages that follow each other, how many they are, and the `extraInfo` of a single one. */
type Run = NonNullable<SetMessagesCommand['kept']>[number];

/** Whether it is the message that we hold, or a copy with another `extraInfo` at most. */
function isHeld(given: Message, held?: Message): boolean {
  // An app may have written to the snapshot itself.
  if (!held || held.content !== contentOf(held)) return false;
  if (given === held) return true;
  const keys = Object.keys({ ...held, ...given }) as (keyof Message)[];
  return keys.every((key) => (key === 'extraInfo' ? given[key] !== undefined : given[key] === held[key]));
}

/** Puts a `null` in a `setMessages` for each run of messages that the core has already. core/internal/history/kept.go reads it. */
function withoutUnchanged(command: SetMessagesCommand, held: readonly Message[]): Command {
  const list = command.messages as Message[];
  if (!Array.isArray(list) || list.includes(null as never) || list.includes(undefined as never)) return command;
  const messages: (Message | null)[] = [];
  const kept: Run[] = [];
  let run: Run | undefined;
  let next = 0;
  let rows: Map<string, number> | undefined;
  for (const given of list) {
    let row = next;
    if (given.id !== held[row]?.id) {
      rows ??= new Map(held.map(({ id }, index) => [id, index]));
      row = rows.get(given.id) ?? -1;
    }
    if (row < next || !isHeld(given, held[row])) {
      messages.push(given);
      run = undefined;
      if (row === next) next++;
      continue;
    }
    const { extraInfo } = given;
    const isPlain = extraInfo === held[row].extraInfo && !Object.keys(extraInfo ?? [0]).length;
    if (run && isPlain && row === next) run[1]++;
    else {
      messages.push(null);
      kept.push(isPlain ? [row, 1] : [row, 1, extraInfo]);
      run = isPlain ? kept[kept.length - 1] : undefined;
    }
    next = row + 1;
  }
  return { ...command, messages, kept };
}

/** A content that is the text of the parts says nothing more, and is half of a message's bytes. */
function withoutContent(message: Message): Partial<Message> {
  const { role, content, parts } = Object(message) as Message;
  const hasParts = (role === 'user' || role === 'assistant') && Array.isArray(parts) && parts.every(Boolean);
  return hasParts && content && content === contentOf(message) ? { ...message, content: undefined } : message;
}

function withoutContents<Holder extends { messages?: Message[] }>(holder: Holder): Holder {
  return Array.isArray(holder?.messages) ? { ...holder, messages: holder.messages.map(withoutContent) } : holder;
}

/** `held` are the messages that the core has. */
export function shortened(command: Command, held: readonly Message[]): Command {
  if (command.do === 'setMessages') return withoutUnchanged(command, held);
  if (command.do !== 'importThread') return command;
  const saved = command.saved as SavedThread<unknown>;
  if (!Array.isArray(saved?.messages)) return command;
  const steps = Array.isArray(saved.steps) ? saved.steps.map(withoutContents) : saved.steps;
  return { ...command, saved: { ...withoutContents(saved), steps } };
}
