// The page Entities: where the user is, what the server last sent, and the edits that they ask for.

import { Link } from "../editor/link.js";
import { watch } from "../editor/page.js";
import { rootOf } from "../shared/dom.js";
import { setOpenEditor } from "../shared/shelves.js";
import { castTab } from "./cast.js";
import { entityTab, movedTab } from "./entity.js";
import { Frame } from "./frame.js";
import { networkTab, timelineTab } from "./pictures.js";
import { quotationsTab } from "./quotations.js";
import { Roster } from "./roster.js";

const TABS = { cast: castTab, entity: entityTab, moved: movedTab, quotations: quotationsTab, timeline: timelineTab, network: networkTab };

class Entities {
  constructor(root, { workspace, layer, title }) {
    // Each tab's view is kept while another is open, and so are the suggestions that were skipped.
    Object.assign(this, { root, title, address: { workspace, layer }, view: { tab: "cast" }, views: {}, skipped: [], known: {}, turn: null, opens: null });
    this.store = new Roster();
    this.link = new Link(this);
    setOpenEditor(this);
    root.replaceChildren("Opening…");
    this.link.send();
  }

  whereabouts() {
    const { view, turn, known, link } = this;
    return { view, turn, known, opens: link.pending.length ? null : this.opens };
  }

  receive(reply) {
    const { link } = this;
    if (reply.tab !== link.tab || reply.attempt < link.answered) return;
    if (reply.turn !== this.turn) this.adopt(reply);
    const isNews = link.base && reply.base.revision !== link.base.revision;
    const answered = link.acknowledge(reply);
    const isNewProblem = reply.problem && reply.problem !== this.advice?.problem;
    Object.assign(this, { advice: reply, title: reply.title });
    if (reply.roster) {
      this.store.receive(reply.roster);
      this.known.cast = reply.known.cast;
    }
    if (!this.side && this.store.entities) this.side = new Frame(this);
    if (!this.side) return link.send();
    // An answer to an earlier view would undo what the user has typed since.
    if (reply.content && reply.known.view !== this.known.view && JSON.stringify(reply.view) === JSON.stringify(this.view)) {
      this.known.view = reply.known.view;
      this.show(reply.content);
    }
    if (isNews && reply.elsewhere) this.side.tell("Caught up with another tab.");
    for (const edit of answered) this.side.report(edit);
    if (isNewProblem) this.side.warn(reply.problem);
    if (this.opens && answered.length) link.send();
    this.side.update();
  }

  // The server has set the view: for a link, Back, or a session that is new.
  adopt({ turn, view }) {
    const isSame = this.turn && view.tab === this.view.tab && view.entity === this.view.entity;
    Object.assign(this, { turn, opens: null, skipped: view.skipped ?? this.skipped });
    const kept = view.tab === "entity" ? {} : this.views[view.tab];
    this.view = isSame ? this.view : { ...kept, ...view };
    if (JSON.stringify(view) !== JSON.stringify(this.view)) setTimeout(() => this.link.send());
  }

  show(content) {
    if (content.tab !== this.view.tab) this.go({ tab: content.tab });
    const name = `${content.tab} ${content.entity?.number}`;
    if (name !== this.tab?.name) {
      this.tab?.close?.();
      this.tab = Object.assign(TABS[content.tab](this), { name });
      this.side.main.replaceChildren(this.tab.box);
    }
    this.tab.update((this.content = content));
  }

  // To another tab, as it was left.
  go(view) {
    this.views[this.view.tab] = this.view;
    this.view = { ...(["entity", "moved"].includes(view.tab) ? {} : this.views[view.tab]), ...view };
    this.change({ skipped: this.skipped, pages: this.view.pages });
  }

  // Narrows or sorts the open tab's list, from its first page.
  change(changes) {
    this.view = JSON.parse(JSON.stringify({ ...this.view, pages: undefined, ...changes }));
    this.link.sendSoon();
    this.side?.update();
  }

  skip(name) {
    this.change({ skipped: (this.skipped = [...this.skipped, name]), pages: this.view.pages });
  }

  get editable() {
    return Boolean(this.advice.editable);
  }

  edit(request) {
    if (!this.editable) return this.side.warn("This layer cannot be changed. Its corrections go into a layer of your own.");
    this.link.request(request);
    this.side.update();
  }

  // In Annotate or Why, once every edit is saved.
  open(page, id) {
    this.opens = { page, id };
    this.side.tell(`Opening ${page}…`);
    this.link.send();
  }

  answer(keepNew) {
    const { request } = this.link.questions.shift();
    this.link.shelve();
    this.side.close();
    keepNew ? this.edit({ ...request, overrule: true }) : this.side.tell("Kept the earlier correction.");
    this.side.update();
  }
}

export default function (component) {
  const root = rootOf(component, watch);
  const { workspace, layer } = root.editor?.address ?? {};
  if (workspace !== component.data.workspace || layer !== component.data.layer) {
    root.editor?.tab?.close?.();
    root.editor = new Entities(root, component.data);
  }
  root.editor.receive(component.data);
}
