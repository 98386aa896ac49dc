// A `Component` under WeChat's own typings, which declare globals and so have a project to themselves.
import { AgentBehavior, createAgent, inPieces, StreamBehavior } from 'agui-wasm/miniprogram';
import { expectTypeOf } from 'vitest';
import { api, type Cart, initialAgentState, plugins } from '../shop.js';

const counting = Behavior({ data: { count: 0 } });

Component({
  behaviors: [AgentBehavior({ api, plugins, initialAgentState }, { format: inPieces }), counting],
  data: { draft: '' },
  lifetimes: {
    attached() {
      expectTypeOf(this.agent.getAgentState()).toEqualTypeOf<Cart>();
      expectTypeOf(this.data.count).toEqualTypeOf<number>();
      this.agent.setAgentState(['items', 0, 'count'], 2);
      // @ts-expect-error no such key
      this.agent.setAgentState('titel', 42);
      // @ts-expect-error no such tool
      this.agent.removeTool('scam');
      // @ts-expect-error the component does not dispose of it
      this.agent.dispose();
      // @ts-expect-error it has no StreamBehavior
      this.stream.stop();
    },
  },
  methods: {
    ask() {
      const [part] = this.data.agent.messages[0].parts;
      if (part.type === 'text') expectTypeOf(part.blocks).toEqualTypeOf<string[] | undefined>();
      this.agent.setMessages(this.data.agent.messages);
      return this.agent.send({ input: this.data.draft });
    },
  },
});

Component({
  behaviors: [AgentBehavior(createAgent({ api })), StreamBehavior({ api: { streamEndpoint: '/stream' } })],
  methods: {
    ask() {
      this.agent.setTools([{ name: 'now', type: 'frontend', handler: () => Date() }]);
      expectTypeOf(this.data.stream.status).toEqualTypeOf(this.data.agent.status);
      return this.stream.generate({ input: 'Hi' });
    },
  },
});
