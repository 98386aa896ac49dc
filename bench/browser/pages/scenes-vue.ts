import { type Message, Messages, Parts } from 'agui-wasm/vue';
import { h, render, type VNode } from 'vue';
import { root } from './chat.js';
import { stageFor } from './stage.js';

const row = ({ message }: { message: Message }): VNode => h('article', h(Parts, { message }));

stageFor((agent) => render(h(Messages, { agent }, { default: row }), root));
