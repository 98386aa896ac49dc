import { type Message, Messages, Parts } from 'agui-wasm/react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { root } from './chat.js';
import { stageFor } from './stage.js';

const app = createRoot(root);

const row = (message: Message): ReactNode => (
  <article>
    <Parts message={message} />
  </article>
);

stageFor((agent) => flushSync(() => app.render(<Messages agent={agent}>{row}</Messages>)));
