// The editor's own state, and the edits that keys and mouse ask for.

class Editor {
  constructor(root, layer) {
    Object.assign(this, { root, layer, marked: new Set(), followed: new Set(), matched: new Set(), skipped: new Set(), questions: [] });
    this.link = new Link(this);
    root.replaceChildren("Opening…");
    this.link.send();
  }

  receive(reply) {
    if (reply.client !== this.link.client || (!this.store && !reply.text)) return;
    const opening = reply.text && (!this.store || reply.revision < this.link.revision);
    if (opening) this.open(reply);
    const notices = this.link.acknowledge(reply);
    if (reply.assisted !== this.advice?.assisted || reply.doubtful !== this.advice?.doubtful) {
      this.text.page.focus({ preventScroll: true });
    }
    this.advice = reply;
    const position = this.position();
    this.store.receive(reply, this.link.pending);
    for (const notice of notices) this.onNotice(notice);
    if (opening) {
      this.store.mentions.has(reply.cursor) ? this.goTo(reply.cursor) : this.advance();
      this.link.send();
    } else if (!this.current) {
      this.cursor = this.store.order.find((id) => startOf(this.store.mentions.get(id)) >= position) ?? this.store.order.at(-1);
    }
    this.update();
  }

  open({ text }) {
    this.store = new Store(text);
    this.text = new TextView(this);
    this.side = new SideView(this);
    this.root.replaceChildren(this.side.bar, this.side.notice, element("div", "body", this.text.page, this.side.panel), this.side.dialog);
    bindKeys(this);
    bindPointer(this);
    this.side.tell("Space accepts a mention, a digit moves it, N makes it a new entity. Press ? for all keys.");
    this.text.page.focus({ preventScroll: true });
  }

  onNotice(notice) {
    if (notice.kind === "question") {
      if (this.questions.push(notice) === 1) this.side.ask(notice);
      return;
    }
    // An accepted mention is no news, and would push aside which ones followed.
    if (notice.text.startsWith("accepted") && this.followed.size) return;
    this.followed = new Set(notice.followed);
    this.side.report(notice);
    if (notice.show && !this.link.pending.length) this.goTo(notice.show);
  }

  answer(keepNew) {
    const { request } = this.questions.shift();
    keepNew ? this.link.request({ ...request, overrule: true }) : this.side.tell("Kept the earlier correction.");
    this.questions.length ? this.side.ask(this.questions[0]) : this.side.close();
  }

  update() {
    this.text.update();
    this.side.update();
  }

  press(key) {
    onKey(this, { key });
    this.update();
  }

  get current() {
    return this.store?.mentions.get(this.cursor);
  }

  position() {
    return this.range?.[1] ?? (this.current ? startOf(this.current) : null);
  }

  candidates() {
    const { candidates } = this.advice;
    return !this.link.restructuring && Object.hasOwn(candidates, this.cursor) ? candidates[this.cursor] : null;
  }

  // What the page shows for a digit; if it shows nothing yet, the server counts.
  ranked(rank) {
    const shown = this.candidates()?.[rank];
    return shown ? { entity: shown[0] } : { rank };
  }

  goTo(id) {
    if (!this.store.mentions.has(id)) return;
    this.cursor = id;
    this.text.update();
    this.text.reveal(startOf(this.current));
    this.link.sendSoon();
  }

  step(by, { inEntity = false } = {}) {
    if (!this.current) return this.startRange();
    const ids = inEntity ? this.store.inOrder(this.store.members.get(this.current.entity)) : this.store.order;
    this.goTo(ids[ids.indexOf(this.cursor) + by]);
  }

  advance({ skip = false } = {}) {
    const { order, mentions } = this.store;
    if (skip) this.skipped.add(this.cursor);
    const waits = (id) => id !== this.cursor && mentions.get(id)?.reviewed === false;
    const at = order.indexOf(this.cursor) + 1;
    const next = this.advice.queue?.find((id) => waits(id) && !this.skipped.has(id)) ?? order.slice(at).find(waits) ?? order.find(waits);
    this.goTo(next ?? this.cursor ?? order[0]);
  }

  mark(id) {
    if (this.store.mentions.has(id) && !this.marked.delete(id)) this.marked.add(id);
  }

  // Sends an edit of the current mention, or of the marked ones, and shows its effect at once.
  change(request, patch, { many = false } = {}) {
    if (!this.current) return;
    const ids = many && this.marked.size ? [...this.marked] : [this.cursor];
    if (ids.includes(this.cursor)) ids.unshift(...ids.splice(ids.indexOf(this.cursor), 1));
    if (many) this.marked.clear();
    this.link.request({ ids, ...request }, Object.fromEntries(ids.map((id) => [id, patch])));
  }

  accept() {
    this.change({ op: "accept" }, { reviewed: true }, { many: true });
    this.advance();
  }

  move(target, { advance = false } = {}) {
    const known = target.partner ? this.store.mentions.get(target.partner).entity : target.entity;
    // A new entity has no number until the server gives it one.
    const entity = known === null ? -this.link.seq - 1 : known;
    const several = this.marked.size > 0;
    this.change({ op: "move", about: this.cursor, ...target }, entity ? { entity, reviewed: true } : { reviewed: true }, { many: true });
    if (advance && !several) this.advance();
  }

  merge(target) {
    this.change({ op: "merge", ...target }, {});
  }

  remove() {
    const { order } = this.store;
    const stays = (id) => !(this.marked.size ? this.marked.has(id) : id === this.cursor);
    const next = order.slice(order.indexOf(this.cursor)).find(stays) ?? order.findLast(stays);
    const inQueue = this.current?.reviewed === false;
    this.change({ op: "delete" }, null, { many: true });
    this.goTo(next);
    if (inQueue && this.current && (this.advice.queue || this.current.reviewed)) this.advance();
  }

  resize(startBy, endBy) {
    if (!this.current) return;
    const span = [startOf(this.current) + startBy, endOf(this.current) + endBy];
    if (span[0] < 0 || span[0] >= span[1] || span[1] > this.store.words.length) return;
    this.change({ op: "resize", span }, this.current.spans.length === 1 ? { spans: [span] } : {});
  }

  startRange() {
    const at = Math.min(this.current ? endOf(this.current) : 0, this.store.words.length - 1);
    this.range = [at, at];
    this.side.tell("New mention: the arrows move, Shift + arrow extends, Enter creates it, Esc cancels.");
    this.text.reveal(at);
  }

  createFromRange() {
    const span = [Math.min(...this.range), Math.max(...this.range) + 1];
    const { mentions, inParagraph } = this.store;
    this.range = null;
    const same = [...inParagraph[this.store.paragraphOf(span[0])]].find((id) => String(mentions.get(id).spans) === String(span));
    let id = same ?? `${span[0]}-${span[1] - 1}`;
    if (!same) {
      while (mentions.has(id)) id += "+";
      const mention = { spans: [span], entity: -this.link.seq - 1, reviewed: false, unsure: false, note: "" };
      this.cursor = id;
      this.link.request({ op: "create", ids: [id], span }, { [id]: mention });
    }
    this.goTo(id);
  }

  preview(query) {
    this.matches = this.store.search(query);
    this.matched = new Set(this.matches.flatMap(([start, end]) => Array.from({ length: end - start }, (_, at) => start + at)));
    const count = this.matches.length;
    const home = this.current ? element("b", "", this.store.labelOf(this.current.entity)) : "a new entity";
    const offer = count ? [" Enter adds them to ", home, "; Shift + Enter to a new entity. ", button("Add all", () => this.addMatches(false))] : [];
    this.side.tell(query.trim() ? `${count} match${count === 1 ? "" : "es"}.` : "", ...offer);
    if (count) this.text.reveal((this.matches.find(([start]) => start >= this.position()) ?? this.matches[0])[0], 0);
    this.text.decorate();
  }

  addMatches(toNew) {
    const target = toNew || !this.current ? { entity: null } : { partner: this.cursor };
    if (this.matches?.length) this.link.request({ op: "add_matches", spans: this.matches, ...target });
    this.preview((this.side.search.value = ""));
  }
}

function watch(root) {
  const warn = (event) => root.editor.link.pending.length && event.preventDefault();
  window.addEventListener("beforeunload", warn);
  const timer = setInterval(() => {
    if (!root.isConnected) return clearInterval(timer), window.removeEventListener("beforeunload", warn);
    root.editor.link.retry();
    root.editor.side?.updateBar();
  }, 200);
}

export default function (component) {
  const root = rootOf(component, watch);
  if (root.editor?.layer !== component.data.layer) root.editor = new Editor(root, component.data.layer);
  root.editor.receive(component.data);
}
