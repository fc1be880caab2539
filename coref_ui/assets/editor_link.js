// The queue to the server. A request stays in it, and is sent again, until it is acknowledged.

const PATIENCE_MS = 2500;

class Link {
  constructor(editor) {
    this.editor = editor;
    this.client = Math.random().toString(36).slice(2);
    this.pending = [];
    this.seq = this.seen = this.sent = 0;
    this.revision = null;
    // Edits that were on their way when the page was left or reloaded.
    this.shelf = `corefscope unsaved ${editor.layer}`;
    Object.assign(this, JSON.parse(sessionStorage.getItem(this.shelf)));
  }

  shelve() {
    const { client, seq, seen, pending } = this;
    try {
      pending.length ? sessionStorage.setItem(this.shelf, JSON.stringify({ client, seq, seen, pending })) : sessionStorage.removeItem(this.shelf);
    } catch {
      // Without storage they are still in the queue, and leaving the page asks first.
    }
  }

  request(request, patches) {
    if (!this.pending.length) this.waitingSince = performance.now();
    this.pending.push({ request: { ...request, seq: ++this.seq }, patches });
    this.editor.store.overlay(patches);
    this.shelve();
    this.send();
  }

  send() {
    const { root, layer, cursor } = this.editor;
    clearTimeout(this.timer);
    this.sentAt = performance.now();
    root.component.setStateValue("outbox", {
      layer,
      cursor: cursor ?? null,
      position: this.editor.position(),
      client: this.client,
      revision: this.revision,
      seen: this.seen,
      requests: this.pending.map(({ request }) => request),
      attempt: ++this.sent,
    });
  }

  // For a moved cursor, which needs candidates but changes nothing.
  sendSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), 40);
  }

  // Gives the notices that are new.
  acknowledge({ acknowledged, revision, failure, notices }) {
    const before = this.pending.length;
    this.pending = this.pending.filter(({ request }) => request.seq > acknowledged);
    if (this.pending.length < before) this.waitingSince = performance.now();
    Object.assign(this, { revision, failure });
    const fresh = notices.filter(({ seq }) => seq > this.seen);
    this.seen = Math.max(this.seen, acknowledged);
    this.shelve();
    return fresh;
  }

  retry() {
    const unanswered = this.pending.length || this.revision === null;
    if (!unanswered || !this.connected || performance.now() - this.sentAt < PATIENCE_MS) return;
    this.send();
    setTimeout(() => window.dispatchEvent(new Event("corefscope:wake")), 100);
  }

  get connected() {
    const state = document.querySelector("[data-test-connection-state]")?.dataset.testConnectionState;
    return !state || state === "CONNECTED";
  }

  // Candidates on the page may be out of date while any of these is under way.
  get restructuring() {
    return this.pending.some(({ request }) => !["accept", "flag", "note"].includes(request.op));
  }

  get status() {
    const waiting = `${this.pending.length} edit${this.pending.length === 1 ? "" : "s"} not saved`;
    if (!this.connected) return ["bad", this.pending.length ? `No connection: ${waiting}. Keep this tab open.` : "No connection. Everything so far is saved."];
    if (!this.pending.length) return ["good", "Saved"];
    if (this.failure) return ["bad", `${waiting}: ${this.failure} Trying again.`];
    return performance.now() - this.waitingSince > PATIENCE_MS ? ["bad", `No answer yet: ${waiting}.`] : ["busy", "Saving…"];
  }
}

