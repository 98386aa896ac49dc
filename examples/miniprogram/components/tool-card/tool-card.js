const STATUSES = {
  'input-streaming': '接收参数…',
  'input-available': '执行中…',
  'output-available': '完成',
  'output-error': '失败',
};

/** @param {unknown} value */
const show = (value) => (value === undefined ? '' : JSON.stringify(value, null, 2).slice(0, 2000));

Component({
  properties: { part: Object },

  data: { status: '', args: '', result: '' },

  observers: {
    'part.**'(part) {
      if (!part) return;
      const status = part.pending === 'approval' ? '等待你同意' : STATUSES[part.status];
      // This also fires for each token of the text beside the call.
      const changed = Object.entries({ status, args: show(part.args), result: show(part.result) }).filter(
        ([name, value]) => value !== this.data[name],
      );
      if (changed.length) this.setData(Object.assign({}, ...changed.map(([name, value]) => ({ [name]: value }))));
    },
  },

  methods: {
    respond({ currentTarget }) {
      const detail = { toolCallId: this.data.part.id, approved: currentTarget.dataset.approved };
      this.triggerEvent('respond', detail, { bubbles: true, composed: true });
    },
  },
});
