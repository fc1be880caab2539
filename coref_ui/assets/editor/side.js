// Everything around the text: the status bar, the current mention, the entity list and the dialogs.

import { entityPicker } from "../controls/picker.js";
import { button, counted, element } from "../shared/dom.js";
import { HELP, SCHEME_HELP } from "./commands.js";
import { updateScheme } from "./scheme_view.js";
import { updateFields } from "./fields.js";
import { updateRefusals } from "./refusals.js";
import { endOf, startOf } from "./store.js";

const { cancelAnimationFrame, requestAnimationFrame } = window;

const ENTITIES_SHOWN = 60;
const FOLLOWERS_SHOWN = 6;

function field(label, className = "") {
  return Object.assign(element("input", className), { placeholder: label, ariaLabel: label, dir: "auto", spellcheck: false });
}

export class SideView {
  constructor(editor) {
    this.editor = editor;
    const press = (key) => () => editor.press(key);
    Object.assign(this, {
      status: Object.assign(element("span", "status"), { role: "status" }),
      meter: Object.assign(element("progress"), { ariaLabel: "Reviewed" }),
      counts: element("span", "counts"),
      undo: button("Undo", press("z"), "Z"),
      redo: button("Redo", press("y"), "Y"),
      solve: button("Solve again", press("a"), "A: after a change of model, solver or rules"),
      done: button("", press("d")),
      reopen: button("Reopen", () => editor.link.request({ op: "finish", on: false }), "Mark as not finished"),
      refusals: Object.assign(element("div", "refusals"), { role: "alert", hidden: true }),
      notice: Object.assign(element("div", "notice"), { ariaLive: "polite" }),
      search: field("Search the text (/)", "search"),
      card: element("div", "current"),
      scheme: Object.assign(element("div", "scheme"), { hidden: true }),
      faults: Object.assign(button("", press("k"), "K: go to the next"), { className: "faults", hidden: true }),
      guidelines: Object.assign(button("Guidelines", press("."), "The key is a full stop"), { hidden: true }),
      speech: element("div", "speech"),
      fields: { name: field("Entity name (I)"), type: field("Type"), note: field("Note (T)") },
      candidates: element("div", "candidates"),
      filter: field("Find an entity (G)"),
      list: Object.assign(element("div", "list"), { tabIndex: 0 }), // So that the keys can scroll it.
      dialog: Object.assign(element("div", "dialog"), { hidden: true, role: "dialog" }),
    });
    this.bar = element("div", "bar", this.status, this.meter, this.counts, this.faults, this.reopen, this.done, this.search, this.solve, this.undo, this.redo, this.guidelines, button("Keys (?)", press("?")));
    this.panel = element("div", "side", this.card, this.scheme, this.speech, element("div", "fields", ...Object.values(this.fields)), this.candidates, this.filter, this.list);
  }

  chip(id, words = this.editor.store.wordsOf(id)) {
    const chip = element("bdi", "chip", words);
    chip.style.setProperty("--colour", this.editor.store.colourOf(this.editor.store.mentions.get(id)?.entity));
    chip.onclick = () => this.editor.goTo(id);
    return chip;
  }

  entityRow(entity, before, after) {
    const { store, current, dropTarget } = this.editor;
    const label = element("bdi", "label", store.labelOf(entity), element("sub", "", entity));
    const row = element("div", "row", before, label, element("small", "", store.entities.get(entity)?.type ?? ""), ...after);
    row.dataset.entity = entity;
    row.classList.toggle("own", entity === current?.entity || entity === dropTarget);
    row.style.setProperty("--colour", store.colourOf(entity));
    return row;
  }

  update() {
    this.updateBar();
    this.updateMention();
    this.updateSpeech();
    updateScheme(this.editor);
    updateFields(this.editor);
    updateRefusals(this.editor);
    // The list can wait for the next frame; the text and the mention cannot.
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => setTimeout(() => this.updateList()));
  }

  updateBar() {
    const { store, link, advice } = this.editor;
    const [kind, text] = link.status;
    if (this.status.textContent !== text) Object.assign(this.status, { className: `status ${kind}`, textContent: text });
    const [done, total] = [store.reviewed, store.mentions.size];
    const { finished, declaredFinished } = this.editor;
    Object.assign(this.meter, { max: total || 1, value: finished ? total || 1 : done });
    const progress = advice.rereading ? "Reading the changed text. No suggestions meanwhile" : finished ? "Finished" : `${done} of ${total} reviewed`;
    this.counts.textContent = this.counts.title = `${progress} · documents finished: ${advice.others.finished + finished} of ${advice.others.all + 1}`;
    const onward = finished ? advice.next && "Next document (D)" : declaredFinished !== null && "Mark as finished (D)";
    if (onward && this.done.textContent !== onward) this.done.textContent = onward;
    Object.assign(this.done, { hidden: !onward, title: finished ? (advice.next?.name ?? "") : "", className: finished ? "primary" : "" });
    const faults = counted(advice.faultCount ?? 0, "fault");
    if (this.faults.textContent !== faults) this.faults.textContent = faults;
    this.faults.hidden = !advice.faultCount;
    this.guidelines.hidden = !this.editor.scheme.guidelines;
    this.reopen.hidden = !declaredFinished;
    this.undo.disabled = !advice.undo && !link.pending.length;
    this.redo.disabled = !advice.redo;
    this.solve.hidden = !advice.assisted;
  }

  updateMention() {
    const { store, current, advice, marked } = this.editor;
    if (!current) {
      this.card.replaceChildren("Drag across words to mark a mention, or press M.");
      return this.candidates.replaceChildren();
    }
    const size = store.members.get(current.entity).size;
    const home = size > 1 ? element("span", "", "is ", element("bdi", "", store.labelOf(current.entity)), element("sub", "", current.entity)) : "is alone";
    const state = [current.reviewed ? "reviewed" : "not reviewed", current.unsure && "not sure", marked.size && `${marked.size} marked`];
    this.card.replaceChildren(
      element("div", "line", this.chip(current.id), " ", home),
      element("div", "line actions", element("small", "", state.filter(Boolean).join(" · ")), ...["Accept| ", "New|n", "Flag|f", "Delete|x"].map((entry) => {
        const [label, key] = entry.split("|");
        return button(label, () => this.editor.press(key), key.trim().toUpperCase() || "Space");
      })),
      Object.hasOwn(advice.warnings, current.id) ? element("div", "warning", advice.warnings[current.id]) : "",
    );
    const ranked = this.editor.candidates() ?? [];
    this.candidates.replaceChildren(...ranked.map(({ entity, score }, rank) => {
      const row = this.entityRow(entity, element("kbd", "", rank + 1), [element("span", "number", score?.toFixed(2) ?? "")]);
      row.dataset.rank = rank;
      return row;
    }));
  }

  // Always as high while the text has quotations, so that the candidates below do not move.
  updateSpeech() {
    const { store, quotation } = this.editor;
    this.speech.hidden = !store.quotations.size;
    if (!quotation) return this.speech.replaceChildren(element("small", "", "Not in a quotation"));
    const said = element("span", "", "Said by ", element("bdi", "", store.speakerOf(quotation)), quotation.certainty ? element("small", "", ` ${quotation.certainty.toFixed(2)}`) : "");
    this.speech.replaceChildren(said, button("Change (V)", () => this.editor.changeSpeaker()));
  }

  // Those who speak nearest to the token `near` come first.
  pickEntity(title, near, onPick) {
    const { store } = this.editor;
    const turns = [...store.quotations.values()].sort((a, b) => Math.abs(a.start - near) - Math.abs(b.start - near));
    const likely = [...new Set([...turns.slice(0, 12).map(({ entity }) => entity), ...store.entitiesBySize])].filter((entity) => store.members.has(entity));
    const option = (number) => ({ number, label: store.labelOf(number), count: store.members.get(number).size, colour: store.colourOf(number) });
    const pick = (entity) => (this.close(), onPick(entity));
    const { box, field } = entityPicker((query) => (query ? store.findEntities(query) : likely).slice(0, ENTITIES_SHOWN).map(option), pick, () => this.close());
    this.open(title, box, element("p", "", button("Cancel (Esc)", () => this.close())));
    (this.picking = field).focus();
  }

  updateList() {
    const { store, current, dropTarget } = this.editor;
    const query = this.filter.value.trim();
    const entities = query ? store.findEntities(query) : store.entitiesBySize;
    const shown = entities.slice(0, ENTITIES_SHOWN);
    const content = JSON.stringify([query, current?.entity, dropTarget, entities.length, shown.map((e) => [e, store.labelOf(e), store.entities.get(e), store.members.get(e).size])]);
    if (content === this.listContent) return;
    this.listContent = content;
    const rows = shown.map((entity) => {
      const actions = current && entity !== current.entity
        ? [button("move", () => this.editor.move({ entity }), "Move the current mention here"), button("merge", () => this.editor.merge({ entity }), "Merge the current entity into this one")]
        : [];
      for (const action of actions) action.tabIndex = -1;
      return this.entityRow(entity, element("i", "swatch"), [...actions, element("span", "number", store.members.get(entity).size)]);
    });
    if (query) rows.find((row) => +row.dataset.entity !== current?.entity)?.append(element("kbd", "", "Enter"));
    const rest = entities.length - shown.length;
    const remark = rest ? `And ${rest} more. Type to find them.` : query && !rows.length && `No entity matches “${query}”.`;
    this.list.replaceChildren(...rows, remark ? element("small", "", remark) : "");
  }

  tell(...content) {
    this.notice.className = "notice";
    this.notice.replaceChildren(...content);
  }

  warn(text) {
    this.tell(text);
    this.notice.classList.add("warned");
  }

  report({ kind, text, followed = [] }) {
    if (kind !== "done") return this.warn(text);
    const chips = followed.slice(0, FOLLOWERS_SHOWN).flatMap((id) => [" ", this.chip(id)]);
    const others = followed.length ? [` The solver then moved ${followed.length}:`, ...chips, followed.length > FOLLOWERS_SHOWN ? " …" : ""] : [];
    this.tell(`${text[0].toUpperCase()}${text.slice(1)}.`, ...others);
  }

  ask(question) {
    const { text, chain } = (this.question = question);
    const steps = chain.map(({ first, second, together }) => {
      const [a, b] = [first, second].map((id) => this.chip(id));
      return element("li", "", together ? "You linked " : "You parted ", a, together ? " with " : " from ", b, element("small", "", `“${this.context(first)}” and “${this.context(second)}”`));
    });
    this.open(
      "That contradicts an earlier correction",
      element("p", "", `It would have ${text}. But:`),
      element("ul", "", ...steps),
      element("p", "", button("Keep the new one (Enter)", () => this.editor.answer(true)), " ", button("Keep the earlier (Esc)", () => this.editor.answer(false))),
    );
  }

  context(id) {
    const mention = this.editor.store.mentions.get(id);
    return mention ? this.editor.store.textOf(Math.max(0, startOf(mention) - 3), endOf(mention) + 3) : "";
  }

  help() {
    const rows = [...(this.scheme.hidden ? [] : SCHEME_HELP), ...HELP].flatMap(([keys, meaning]) => [element("kbd", "", keys), element("span", "", meaning)]);
    this.open("Keys and mouse", element("div", "keys", ...rows), element("p", "", "A dotted underline: not reviewed. After a number, ! is a rule's warning, ? not sure, * a note. ", button("Close (Esc)", () => this.close())));
  }

  open(title, ...content) {
    this.dialog.replaceChildren(element("h3", "", title), ...content);
    Object.assign(this.dialog, { hidden: false, ariaLabel: title, className: "dialog" });
    this.onDialogKey = () => this.close();
  }

  // For a dialog about the selection, which has to be read in its context.
  uncover() {
    const { page } = this.editor.text;
    const box = (page.querySelector(".ranged") ?? page.querySelector(".selected"))?.getBoundingClientRect();
    const own = this.dialog.getBoundingClientRect();
    if (box && box.top < own.bottom && box.bottom < page.getBoundingClientRect().bottom - own.height) this.dialog.classList.add("low");
  }

  close() {
    this.dialog.hidden = true;
    this.picking = this.onKnown = null;
  }
}
