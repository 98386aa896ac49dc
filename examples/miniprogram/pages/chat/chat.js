const { AgentBehavior } = require('agui-wasm/miniprogram');
const { copy } = require('../../lib/clipboard');
const { format } = require('../../lib/format');
const { timeLoad } = require('../../lib/load-time');
const { lastThread, rememberThread, showThread } = require('../../lib/navigation');
const { openThread } = require('../../lib/threads');

const FAR_DOWN = 1e7;

Component({
  // An empty thread stands in until onLoad names the real one.
  behaviors: [AgentBehavior(openThread(), { format })],

  data: {
    suggestions: ['杭州天气', '设备信息', '换个颜色', '写封邮件', '订票', '做个计划', '排版', '数数', '出错'],
    threadId: '',
    startsEmpty: false,
    stateOpen: false,
    stateText: '{}',
    scrollTop: FAR_DOWN,
  },

  observers: {
    'agent.messages'() {
      // The view scrolls only when the number changes.
      if (!this.scrolledUp) this.setData({ scrollTop: this.data.scrollTop + 1 });
    },
    'agent.agentState, stateOpen'(state, open) {
      if (open) this.setData({ stateText: JSON.stringify(state, null, 2).slice(0, 20000) });
    },
  },

  methods: {
    async onLoad({ id } = {}) {
      const agent = openThread(id ? decodeURIComponent(id) : lastThread());
      const { threadId } = agent.getState();
      this.agent.observe(agent);
      this.setData({ threadId });
      rememberThread(threadId);
      // A failure to load shows in agent.error.
      await timeLoad(agent).catch(() => {});
      this.setData({ startsEmpty: !agent.getState().messages.length });
    },
    /** In this.data, an answer has blocks in place of its text. */
    contentOf(id) {
      const message = this.agent.getState().messages.find((each) => each.id === id);
      return message ? message.content : '';
    },
    suggest({ currentTarget }) {
      this.agent.send({ input: currentTarget.dataset.input });
    },
    stop() {
      this.agent.stop();
    },
    regenerate({ detail }) {
      this.agent.regenerate(detail.id);
    },
    retry() {
      this.agent.retry();
    },
    copyMessage({ detail }) {
      copy(this.contentOf(detail.id));
    },
    edit({ detail }) {
      this.selectComponent('#composer').edit(detail.id, this.contentOf(detail.id));
    },
    switchBranch({ detail }) {
      this.agent.switchBranch(detail.id, detail.index);
    },
    respond({ detail: { toolCallId, approved } }) {
      this.agent.respondToTool(toolCallId, { approved });
    },
    answer({ currentTarget }) {
      const { interruptId, status, payload } = currentTarget.dataset;
      this.agent.send({ resume: [{ interruptId, status, payload }] });
    },
    startNew() {
      showThread();
    },
    openList() {
      wx.navigateTo({ url: '/pages/threads/threads' });
    },
    toggleState() {
      this.setData({ stateOpen: !this.data.stateOpen });
    },
    openCheck() {
      wx.navigateTo({ url: '/pages/check/check' });
    },
    scrolled({ detail }) {
      // Scrolling up gives a positive delta.
      if (detail.deltaY > 0) this.scrolledUp = true;
    },
    reachedEnd() {
      this.scrolledUp = false;
    },
  },
});
