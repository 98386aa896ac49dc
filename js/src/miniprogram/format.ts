// `setData` cannot append to a string. So a growing text is shown as a list, of which only the changed items travel.
import { report } from '../errors.js';
import type { Message, MessageInput, Part, ReasoningPart, TextPart } from '../types/messages.js';
import { asTree, type Fields } from './view.js';

/**
 * Turns the text of a part into the `blocks` that a template draws, or returns nothing to leave it as it is.
 * An object that is returned again counts as unchanged.
 */
export type Format<Block = unknown> = (
  text: string,
  about: { type: 'text' | 'reasoning'; role: Message['role']; status: 'streaming' | 'done' },
) => readonly Block[] | undefined;

// A piece ends before a Latin or CJK character where it can, so that no emoji or joined letter is cut.
const PIECE = /[\s\S]{1,48}[^\0-\u02ff\u3000-\u9fff\uff00-\uffef]{0,48}[\udc00-\udfff]?/g;

/** Cuts a text into short pieces. As it grows, all but the last stay the same. */
export function inPieces(text: string): string[] {
  return text.match(PIECE) ?? [];
}

const textField = ({ type }: TextPart | ReasoningPart): string => (type === 'text' ? 'text' : 'reason');

/** Returns the function that puts blocks in place of the texts of an agent's or a stream's state. */
export function formatter(format: Format): (state: object) => object {
  const known = new WeakMap<object, object>();
  const once = <Whole extends object>(whole: Whole, make: () => object): Whole => {
    if (!known.has(whole)) known.set(whole, make());
    return known.get(whole) as Whole;
  };

  const withBlocks = (part: Part, role: Message['role']): object => {
    if (part.type !== 'text' && part.type !== 'reasoning') return part;
    const field = textField(part);
    try {
      const blocks = format((part as unknown as Fields)[field] as string, {
        type: part.type,
        role,
        status: part.status,
      });
      if (blocks && !Array.isArray(blocks)) throw new TypeError('format has to return a list, or nothing.');
      return blocks ? { ...part, [field]: '', blocks: asTree(blocks.slice()) } : part;
    } catch (thrown) {
      report(thrown);
      return part;
    }
  };

  const withParts = (holder: Partial<Message>): object => {
    const parts = holder.parts?.map((part) => once(part, () => withBlocks(part, holder.role ?? 'assistant'))) ?? [];
    const hasNoText = parts.some((part) => part.type === 'text' && 'blocks' in part);
    return { ...holder, parts, ...(hasNoText && 'content' in holder && { content: '' }) };
  };

  return (state: { messages?: Message[] }) =>
    once(state, () =>
      state.messages
        ? { ...state, messages: state.messages.map((message) => once(message, () => withParts(message))) }
        : withParts(state as Partial<Message>),
    );
}

const isFormatted = (part: Part): boolean => (part?.type === 'text' || part?.type === 'reasoning') && 'blocks' in part;

export const hasBlocks = (given: MessageInput): boolean => !!(given as Message)?.parts?.some?.(isFormatted);

/** Gives a message from `this.data` the texts of the whole one back, unless the app has written others. */
export function unformatted(given: Message, whole: Message): Message {
  const parts = given.parts.map((part) => {
    if (!isFormatted(part)) return part;
    const { blocks: _, ...plain } = part as unknown as Fields;
    const field = textField(part as TextPart);
    const original = whole.parts.find(({ id, type }) => id === part.id && type === part.type) as Fields | undefined;
    return { ...plain, [field]: plain[field] || (original?.[field] ?? '') } as unknown as Part;
  });
  return { ...given, parts, content: given.content || whole.content };
}
