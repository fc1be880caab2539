// The editor's own state, and the edits that keys and mouse ask for.

import { button, counted, element, rootOf } from "../shared/dom.js";
import { setOpenEditor } from "../shared/shelves.js";
import { prompt } from "./arcs.js";
import { isEmpty } from "./attributes.js";
import { isZero, MODES, stepZero } from "./extents.js";
import { askAboutFaults, PLAIN } from "./scheme_view.js";
import { bindKeys, onKey, replay } from "./commands.js";
import { bindFields } from "./fields.js";
import { Link } from "./link.js";
import { watch } from "./page.js";
import { bindPointer } from "./pointer.js";
import { SideView } from "./side.js";
import { endOf, shortened, startOf, Store } from "./store.js";
import { TextView } from "./text.js";

const SHIFTING = ["zero", "move_zero", "split_token", "join_tokens"];

class Editor {
  constructor(root, { workspace, layer, title }) {
    Object.assign(this, { root, title, address: { workspace, layer }, marked: new Set(), followed: new Set(), matched: new Set(), skipped: new Set() });
    // `mode` says what the range of words is for, if not a new mention. `linking` is a link that awaits its target.
    Object.assign(this, { scheme: PLAIN, identities: [], mode: null, linking: null, heldKeys: [] });
    this.link = new Link(this);
    setOpenEditor(this);
    root.inert = this.leaving = false;
    root.replaceChildren("Opening…");
    this.link.send();
  }

  receive(reply) {
    const { link } = this;
    if (reply.tab !== link.tab || (!this.store && !reply.text)) return;
    const isNews = reply.base.revision !== link.base?.revision || reply.base.origin !== link.base.origin;
    const opening = reply.text && isNews;
    const reopening = opening && Boolean(this.store);
    if (reply.scheme) Object.assign(this, { scheme: reply.scheme, schemeStamp: reply.schemeStamp });
    if (reply.identities) Object.assign(this, { identities: reply.identities, wantsIdentities: false }).side.onKnown?.();
    if (opening) reopening ? this.reopen(reply) : this.open(reply);
    const answered = link.acknowledge(reply);
    if (reply.assisted !== this.advice?.assisted || reply.doubtful !== this.advice?.doubtful || reply.emptyFirst !== this.advice?.emptyFirst) {
      this.text.page.focus({ preventScroll: true });
    }
    const isNewProblem = reply.problem && reply.problem !== this.advice?.problem;
    Object.assign(this, { advice: reply, title: reply.title });
    if (reply.quotations) Object.assign(this.store, { quotations: new Map(reply.quotations.map((own) => [own.start, own])), speech: reply.speech });
    const position = this.position();
    this.store.receive(reply, link.pending);
    if (reopening && this.side.search.value) this.preview(this.side.search.value);
    if (isNews && reply.elsewhere && !this.side.search.value && !this.mode && !this.linking) this.side.tell(`Caught up with ${counted(reply.elsewhere, "edit")} from another tab.`);
    for (const edit of answered) this.onAnswer(edit);
    if (isNewProblem) this.side.warn(reply.problem);
    if (this.leaving && answered.length) link.send();
    if (this.leaving && (!reply.next || link.failure)) this.leaving = this.root.inert = false;
    if (link.questions.length && this.side.question !== link.questions[0]) this.side.ask(link.questions[0]);
    if (reopening && (this.current || this.range)) {
      this.text.page.scrollTop = this.scrolled;
      this.text.reveal(this.position());
      link.send();
    } else if (opening) {
      this.store.mentions.has(reply.cursor) ? this.goTo(reply.cursor) : this.advance();
      link.send();
    } else if (!this.current) {
      this.cursor = this.store.order.find((id) => startOf(this.store.mentions.get(id)) >= position) ?? this.store.order.at(-1);
    }
    // Keys that were typed ahead counted on the new tokens.
    if (answered.some((edit) => edit.kind === "refused" && this.shiftsTokens(edit))) this.heldKeys = [];
    this.update();
    while (this.heldKeys.length && !this.awaitsTokens) replay(this, this.heldKeys.shift());
  }

  shiftsTokens({ request }) {
    return SHIFTING.includes(request.op) || request.removesZero || (this.mode === "text" && ["undo", "redo"].includes(request.op));
  }

  get awaitsTokens() {
    return this.link.pending.some((edit) => this.shiftsTokens(edit));
  }

  // Gives a function for where that word is by then, as the tokens may change meanwhile.
  pin(at) {
    const { store } = this;
    return () => (store === this.store ? at : this.store.tokenAt(store.lettersBefore(at)));
  }

  askForIdentities() {
    this.wantsIdentities = true;
    this.link.send();
  }

  // Only the text is replaced, so that a dialog or a field in use keeps its keys.
  reopen({ text }) {
    const { page } = this.text;
    const [hadFocus, range] = [page.getRootNode().activeElement === page, this.range?.map((at) => this.pin(at))];
    this.scrolled = page.scrollTop;
    this.store = new Store(text);
    this.text = new TextView(this);
    this.range = range?.map((place) => place());
    page.replaceWith(this.text.page);
    bindPointer(this);
    if (hadFocus) this.text.page.focus({ preventScroll: true });
  }

  open({ text }) {
    this.store = new Store(text);
    this.text = new TextView(this);
    this.side = new SideView(this);
    this.root.replaceChildren(this.side.bar, this.side.refusals, this.side.notice, element("div", "body", this.text.page, this.side.panel), this.side.dialog);
    bindKeys(this);
    bindFields(this);
    bindPointer(this);
    this.side.tell("Space accepts a mention, a digit moves it, N makes it a new entity. Press ? for all keys.");
    this.text.page.focus({ preventScroll: true });
  }

  onAnswer(edit) {
    if (edit.kind === "question" || edit.kind === "refused") return;
    // An accepted mention is no news, and would push aside which ones followed.
    if (edit.request.op === "accept" && this.followed.size) return;
    this.followed = new Set(edit.followed);
    if (edit.request.op === "zero") this.cursor = edit.request.ids[0];
    // An open search or mode needs the line for its buttons.
    if (this.mode) this.side.tell(...MODES[this.mode].prompt(this));
    else if (this.linking) prompt(this);
    else if (!this.side.search.value) this.side.report(edit);
    if (edit.show && !this.link.pending.length && !this.mode) this.goTo(edit.show);
  }

  answer(keepNew) {
    const { link, side } = this;
    const { request } = link.questions.shift();
    keepNew ? link.request({ ...request, overrule: true }) : side.tell("Kept the earlier correction.");
    link.shelve();
    link.questions.length ? side.ask(link.questions[0]) : side.close();
  }

  // Null unless the layer began without mentions, so that only the user can say when it is done.
  get declaredFinished() {
    return this.link.pending.findLast(({ request }) => request.op === "finish")?.request.on ?? this.advice.declaredFinished;
  }

  get finished() {
    const { reviewed, mentions } = this.store;
    return Boolean(this.declaredFinished ?? (mentions.size && reviewed === mentions.size));
  }

  finishOrGoOn(despiteFaults = false) {
    const { link, side, store, advice } = this;
    const endsWork = this.finished ? !this.declaredFinished : this.declaredFinished !== null;
    if (endsWork && advice.faultCount && !despiteFaults) return askAboutFaults(this, () => this.finishOrGoOn(true));
    if (!this.finished) {
      if (this.declaredFinished !== null) return link.request({ op: "finish", on: true });
      return side.tell(`Not finished: ${counted(store.mentions.size - store.reviewed, "mention")} to review.`);
    }
    if (!advice.next) return side.tell("No other document needs work.");
    link.commitDraft();
    // Keys that are meant for the next document must not reach this one.
    this.leaving = this.root.inert = true;
    side.tell("Opening the next document…");
    link.send();
  }

  update() {
    this.text.update();
    this.side.update();
  }

  press(key, more = {}) {
    onKey(this, { key, ...more });
    this.update();
  }

  get current() {
    return this.store?.mentions.get(this.cursor);
  }

  position() {
    return this.range?.[1] ?? (this.current ? startOf(this.current) : null);
  }

  whereabouts() {
    return { goesOn: this.leaving && !this.link.pending.length, cursor: this.cursor ?? null, position: this.position(), speech: this.store?.speech ?? null, isParsed: this.store?.isParsed ?? null, schemeStamp: this.schemeStamp ?? null, wantsIdentities: Boolean(this.wantsIdentities) };
  }

  // The innermost one around the current mention.
  get quotation() {
    const at = this.current && startOf(this.current);
    return [...this.store.quotations.values()].findLast(({ start, end }) => start <= at && at < end);
  }

  changeSpeaker(quotation = this.quotation) {
    if (!quotation) return this.side.warn("This mention is in no quotation. Click the name before a quotation to change its speaker.");
    const words = shortened(this.store.textOf(quotation.start, quotation.end));
    const start = this.pin(quotation.start);
    this.side.pickEntity(`Who says ${words}`, quotation.start, (entity) => this.link.request({ op: "speaker", start: start(), entity, words }));
  }

  candidates() {
    const { candidates } = this.advice;
    return !this.link.restructuring && Object.hasOwn(candidates, this.cursor) ? candidates[this.cursor] : null;
  }

  // What the page shows for a digit; if it shows nothing yet, the server counts.
  ranked(rank) {
    const shown = this.candidates()?.[rank];
    return shown ? { entity: shown.entity } : { rank };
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

  // The scheme may have lost its attributes since that queue was chosen.
  get emptyFirst() {
    return this.advice.emptyFirst && this.scheme.attributes.length > 0;
  }

  advance({ skip = false } = {}) {
    const { order, mentions } = this.store;
    if (skip) this.skipped.add(this.cursor);
    const waits = (id) => id !== this.cursor && mentions.has(id) && (this.emptyFirst ? isEmpty(this, mentions.get(id)) : !mentions.get(id).reviewed);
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

  // A stand-in, as a new entity has no number until the server gives it one.
  newEntity() {
    return -this.link.serial - 1;
  }

  move(target, { advance = false } = {}) {
    const known = target.partner ? this.store.mentions.get(target.partner).entity : target.entity;
    const entity = known === null ? this.newEntity() : known;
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
    const removesZero = order.some((id) => !stays(id) && isZero(this, this.store.mentions.get(id)));
    this.change({ op: "delete", removesZero }, null, { many: true });
    this.goTo(next);
    if (inQueue && this.current && (this.advice.queue || this.current.reviewed)) this.advance();
  }

  resize(startBy, endBy) {
    if (!this.current) return;
    if (isZero(this, this.current) && this.scheme.features.includes("zeros")) return stepZero(this, startBy + endBy);
    const span = [startOf(this.current) + startBy, endOf(this.current) + endBy];
    if (span[0] < 0 || span[0] >= span[1] || span[1] > this.store.words.length) return;
    this.change({ op: "resize", span }, this.current.spans.length === 1 ? { spans: [span] } : {});
  }

  startRange(mode = null) {
    const at = Math.min(this.current ? endOf(this.current) : 0, this.store.words.length - 1);
    Object.assign(this, { range: [at, at], mode });
    this.side.tell(...(mode ? MODES[mode].prompt(this) : ["New mention: the arrows move, Shift + arrow extends, Enter creates it, Esc cancels."]));
    this.text.reveal(at);
  }

  endRange() {
    this.range = this.mode = null;
    this.side.tell("");
  }

  // The id of the mention with that span and, if it is yet to be made, its first state.
  mentionAt(span, entity) {
    const { mentions, inParagraph } = this.store;
    const same = [...inParagraph[this.store.paragraphOf(span[0])]].find((id) => String(mentions.get(id).spans) === String(span));
    if (same) return [same, null];
    let id = `${span[0]}-${span[1] - 1}`;
    while (mentions.has(id)) id += "+";
    return [id, { spans: [span], entity, reviewed: false, unsure: false, note: "" }];
  }

  createFromRange() {
    const span = [Math.min(...this.range), Math.max(...this.range) + 1];
    const [id, mention] = this.mentionAt(span, this.newEntity());
    Object.assign(this, { range: null, cursor: id });
    if (mention) this.link.request({ op: "create", ids: [id], span }, { [id]: mention });
    this.goTo(id);
  }

  preview(query) {
    this.matches = this.store.search(query);
    this.matched = new Set(this.matches.flatMap(([start, end]) => Array.from({ length: end - start }, (_, at) => start + at)));
    const count = this.matches.length;
    const toNew = button("Add all as a new entity (Shift + Enter)", () => this.addMatches(true));
    const toCurrent = this.current ? button(`Add all to “${shortened(this.store.labelOf(this.current.entity))}” (Enter)`, () => this.addMatches(false)) : "";
    this.side.tell(query.trim() ? `${counted(count, "match", "matches")}. ` : "", ...(count ? [toCurrent, " ", toNew] : []));
    if (count) this.text.reveal(this.nextMatch()[0], 0);
    this.text.decorate();
  }

  nextMatch() {
    return this.matches.find(([start]) => start >= this.position()) ?? this.matches[0];
  }

  addMatches(toNew) {
    if (this.matches?.length) {
      toNew ||= !this.current;
      const entity = toNew ? this.newEntity() : this.current.entity;
      const patches = this.matches.map((span) => this.mentionAt(span)).map(([id, made]) => [id, { ...made, entity, reviewed: true }]);
      const [next] = this.mentionAt(this.nextMatch());
      this.link.request({ op: "add_matches", spans: this.matches, ...(toNew ? { entity: null } : { partner: this.cursor }) }, Object.fromEntries(patches));
      // What comes next, such as a name, is meant for the new entity.
      if (toNew) this.goTo(next);
    }
    this.preview((this.side.search.value = ""));
  }
}

export default function (component) {
  const root = rootOf(component, watch);
  const { workspace, layer } = root.editor?.address ?? {};
  if (workspace !== component.data.workspace || layer !== component.data.layer) root.editor = new Editor(root, component.data);
  root.editor.receive(component.data);
}
