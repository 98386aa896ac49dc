const { copy } = require('../../lib/clipboard');

Component({
  properties: { message: { type: Object, value: { parts: [] } }, busy: Boolean },

  data: { reasoningOpen: false, hasText: false },

  observers: {
    'message.**'({ parts }) {
      const hasText = parts.some(({ type }) => type === 'text');
      if (hasText !== this.data.hasText) this.setData({ hasText });
    },
  },

  methods: {
    toggleReasoning() {
      this.setData({ reasoningOpen: !this.data.reasoningOpen });
    },
    copyMessage() {
      this.triggerEvent('copy', { id: this.data.message.id });
    },
    /** A mini-program cannot open a web page outside its own domains. */
    copyLink({ currentTarget }) {
      copy(currentTarget.dataset.href);
    },
    copyCode({ currentTarget }) {
      const { part, block } = currentTarget.dataset;
      const { pieces } = this.data.message.parts[part].blocks[block].cells[0].spans[0];
      copy(pieces.map(({ text }) => text || '').join(''));
    },
    switchBranch({ currentTarget }) {
      const { id, branch } = this.data.message;
      const index = branch.index + currentTarget.dataset.step;
      if (index >= 0 && index < branch.count) this.triggerEvent('branch', { id, index });
    },
    edit() {
      this.triggerEvent('edit', { id: this.data.message.id });
    },
    regenerate() {
      this.triggerEvent('regenerate', { id: this.data.message.id });
    },
  },
});
