import { AGUIPlugin, type CustomPart, type Message, Parts } from 'agui-wasm/react';
import type { ReactNode } from 'react';

export const plugins = [new AGUIPlugin({ keepCustom: ['citation'] })];

// A model may have written the address, so only a web one becomes a link.
const Citation = ({ part: { value } }: { part: CustomPart }): ReactNode => (
  <a href={/^https?:\/\//.test(value.url) ? value.url : undefined}>{value.title}</a>
);

export const Answer = ({ message }: { message: Message }): ReactNode => <Parts message={message} custom={Citation} />;
