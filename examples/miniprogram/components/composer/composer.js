const { changeDraft, draftOf } = require('../../lib/drafts');
const { choosePhoto } = require('../../lib/photo');
const { openThread } = require('../../lib/threads');

const refuse = () => wx.showToast({ title: '没能发送，内容已保留', icon: 'none' });

Component({
  properties: { threadId: String, busy: Boolean },

  data: { text: '', editing: false, hasPhoto: false },

  observers: {
    threadId() {
      this.showDraft();
    },
  },

  methods: {
    draft() {
      return draftOf(this.data.threadId);
    },
    /** The photo itself stays out of the data, where it would be too large. */
    showDraft() {
      const { text, editing, edits, photo } = this.draft();
      this.setData({ text: editing ? edits[editing] : text, editing: !!editing, hasPhoto: !!photo });
    },
    change(changes) {
      changeDraft(this.data.threadId, changes);
      this.showDraft();
    },
    typed({ detail: { value } }) {
      const { editing, edits } = this.draft();
      this.change(editing ? { edits: { ...edits, [editing]: value } } : { text: value });
    },
    attach() {
      choosePhoto((photo) => this.change({ photo }));
    },
    removePhoto() {
      this.change({ photo: undefined });
    },
    /** The page calls this. An edit of that message which was left unfinished goes on. */
    edit(id, content) {
      this.change({ editing: id, edits: { [id]: content, ...this.draft().edits } });
    },
    cancelEdit() {
      const edits = { ...this.draft().edits };
      delete edits[this.draft().editing];
      this.change({ editing: '', edits });
    },
    async send() {
      if (this.waiting) return;
      const agent = openThread(this.data.threadId);
      // Until the thread has opened, only the draft keeps the text over a restart.
      this.waiting = true;
      const opened = await agent.ready.then(() => true, refuse);
      this.waiting = false;
      if (opened !== true) return;
      if (this.draft().editing) this.sendEdit(agent);
      else this.sendNew(agent);
    },
    sendNew(agent) {
      const { text, photo } = this.draft();
      if (!text.trim() && !photo) return;
      agent.send({ input: text.trim(), attachments: photo ? [photo] : [] });
      this.change({ text: '', photo: undefined });
      this.triggerEvent('send');
    },
    sendEdit(agent) {
      const { editing, edits } = this.draft();
      const input = edits[editing].trim();
      if (!input) return;
      // The person may have switched to a branch that lacks the message.
      if (!agent.getState().messages.some(({ id }) => id === editing)) return refuse();
      agent.editMessage(editing, input);
      this.cancelEdit();
      this.triggerEvent('send');
    },
    stop() {
      this.triggerEvent('stop');
    },
  },
});
