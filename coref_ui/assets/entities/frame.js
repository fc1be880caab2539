// What surrounds the open tab: the bar, the notice, the dialogs and the keys.

import { entityPicker } from "../controls/picker.js";
import { updateRefusals } from "../editor/refusals.js";
import { button, counted, element } from "../shared/dom.js";

const { FileReader } = window;

const TABS = { cast: "Cast", quotations: "Quotations", timeline: "Timeline", network: "Network" };
const LARGEST_CAST_FILE = 1_000_000;

export class Frame {
  constructor(page) {
    this.page = page;
    const file = Object.assign(element("input"), { type: "file", accept: ".csv,.tsv,.txt", hidden: true, ariaLabel: "Cast file", onchange: () => this.loadCast(file) });
    Object.assign(this, {
      tabs: Object.entries(TABS).map(([tab, label]) => Object.assign(button(label, () => page.go({ tab })), { role: "tab", tab })),
      counts: element("span", "counts"),
      status: Object.assign(element("span", "status"), { role: "status" }),
      load: button("Load a cast file", () => file.click(), "A CSV with the columns entity and name"),
      undo: button("Undo", () => page.edit({ op: "undo" }), "Z"),
      redo: button("Redo", () => page.edit({ op: "redo" }), "Y"),
      refusals: Object.assign(element("div", "refusals"), { role: "alert", hidden: true }),
      notice: Object.assign(element("div", "notice"), { ariaLive: "polite" }),
      main: Object.assign(element("div", "main"), { tabIndex: -1 }),
      dialog: Object.assign(element("div", "dialog"), { hidden: true, role: "dialog" }),
    });
    const tabs = Object.assign(element("div", "tabs", ...this.tabs), { role: "tablist" });
    page.root.replaceChildren(element("div", "bar", tabs, this.counts, this.status, this.load, file, this.undo, this.redo), this.refusals, this.notice, this.main, this.dialog);
    page.root.onkeydown = (event) => this.onKey(event);
    page.root.onkeyup = page.root.onkeypress = (event) => event.stopPropagation();
    page.root.onclick = () => {
      // A button that was drawn anew has dropped the focus, and with it the keys.
      if (!page.root.getRootNode().activeElement) this.main.focus({ preventScroll: true });
      this.update();
    };
    if (!page.store.isParsed) this.tell("Without a parse of this text, names and pronouns are guessed from capitals and length.");
  }

  update() {
    const { link, view, root } = this.page;
    for (const control of this.tabs) control.ariaSelected = control.tab === (view.tab in TABS ? view.tab : "cast");
    // Until the lists are drawn anew, their buttons would act on what may be gone.
    root.classList.toggle("waiting", link.pending.some(({ request }) => !["speaker", "rename", "retype"].includes(request.op)));
    root.classList.toggle("read-only", !this.page.editable);
    this.updateBar();
    updateRefusals(this.page);
    if (link.questions.length && this.question !== link.questions[0]) this.ask((this.question = link.questions[0]));
  }

  updateBar() {
    const { link, store, advice, editable } = this.page;
    const [kind, text] = editable || link.status[0] === "bad" ? link.status : ["", ""];
    if (this.status.textContent !== text) Object.assign(this.status, { className: `status ${kind}`, textContent: text });
    this.status.hidden = !kind;
    const counts = `${counted(store.entities.size, "entity", "entities")}, ${counted(store.mentionCount, "mention")}`;
    if (this.counts.textContent !== counts) this.counts.textContent = counts;
    this.undo.disabled = !advice.undo && !link.pending.length;
    this.redo.disabled = !advice.redo;
    for (const control of [this.load, this.undo, this.redo]) control.hidden = !editable;
  }

  onKey(event) {
    // Streamlit has keys of its own: "c" would offer to clear the cache.
    event.stopPropagation();
    const { page } = this;
    const { target, key, ctrlKey, metaKey, altKey, shiftKey } = event;
    const isTyping = target.matches("input:not([type=checkbox]), select");
    if (event.isComposing || altKey) return;
    if (isTyping) {
      const act = { Enter: target.onsubmit, Escape: target.oncancel }[key];
      if (!act) return;
      act();
    } else if (!this.dialog.hidden) {
      if (key !== "Escape") return;
      page.link.questions.length ? page.answer(false) : this.close();
    } else if (/^[zy]$/i.test(key)) {
      page.edit({ op: key.toLowerCase() === "y" || shiftKey ? "redo" : "undo" });
    } else if (ctrlKey || metaKey || (target.matches("button, input") && [" ", "Enter"].includes(key)) || !page.tab?.onKey?.(event)) {
      return;
    }
    event.preventDefault();
  }

  loadCast(field) {
    const [file] = field.files;
    if (!file) return;
    const reader = new FileReader();
    reader.onload = () => this.page.edit({ op: "cast", file: file.name, content: reader.result.split(",").at(-1) });
    reader.onerror = () => this.warn(`${file.name} could not be read.`);
    reader.onloadend = () => (field.value = "");
    if (file.size <= LARGEST_CAST_FILE) return reader.readAsDataURL(file);
    this.warn(`${file.name} is over the limit of 1,000,000 bytes in a cast file.`);
    field.value = "";
  }

  tell(...content) {
    this.notice.className = "notice";
    this.notice.replaceChildren(...content);
  }

  warn(text) {
    this.tell(text);
    this.notice.classList.add("warned");
  }

  report({ kind, text, where, showable, remarks = [] }) {
    if (kind === "idle") return this.warn(text);
    if (kind !== "done") return this.tell();
    const show = showable ? button("Show what moved", () => this.page.go({ tab: "moved" })) : "";
    this.tell(`${text[0].toUpperCase()}${text.slice(1)}. `, where ? `${where} ` : "", element("b", "", remarks.map((remark) => `${remark} `).join("")), show);
  }

  ask({ text, chain }) {
    const steps = chain.map(({ words: [first, second], together }) => element("li", "", `You ${together ? "linked" : "parted"} “${first}” ${together ? "with" : "from"} “${second}”.`));
    const keep = button("Keep the new one", () => this.page.answer(true));
    this.open("That contradicts an earlier correction", element("p", "", `It would have ${text}. But:`), element("ul", "", ...steps), element("p", "", keep, " ", button("Keep the earlier (Esc)", () => this.page.answer(false))));
    keep.focus();
  }

  // `first` are buttons for choices other than an entity.
  pick(title, { likely, without, first = [] }, onPick) {
    const choose = (act) => (...values) => (this.close(), act(...values));
    const { box, field } = entityPicker((query) => this.page.store.find(query, likely, without), choose(onPick), () => this.close());
    const others = first.flatMap(([label, act]) => [button(label, choose(act)), " "]);
    this.open(title, box, element("p", "", ...others, button("Cancel (Esc)", () => this.close())));
    field.focus();
  }

  open(title, ...content) {
    this.dialog.replaceChildren(element("h3", "", title), ...content);
    Object.assign(this.dialog, { hidden: false, ariaLabel: title });
    this.main.inert = true;
  }

  close() {
    this.dialog.hidden = true;
    this.main.inert = false;
    this.main.focus({ preventScroll: true });
  }
}
