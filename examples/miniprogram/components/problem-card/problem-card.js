const { explain } = require('../../lib/errors');

Component({
  properties: { error: Object },

  data: { problem: null, open: false },

  observers: {
    'error.**'(error) {
      this.setData({ problem: explain(error) });
    },
  },

  methods: {
    toggle() {
      this.setData({ open: !this.data.open });
    },
  },
});
