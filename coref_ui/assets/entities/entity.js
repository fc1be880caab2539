// One entity with its forms and its concordance; and the concordance of what an edit moved.

import { button, counted, element } from "../shared/dom.js";
import { action, chip, coloured, inContext, menu, more, number, openers, strip } from "./parts.js";
import { mergeInto, moveForms, suggestionList } from "./suggestions.js";

const ORDERS = [["position", "In reading order"], ["form", "By form"], ["doubt", "Most doubtful first"]];
const KINDS = { name: "Names", nominal: "Descriptions", pronoun: "Pronouns" };
const SCORES = "Beside a mention stand its best score with this entity, or “tied” if a rule holds it here, and then its best with any other.";
const TYPING_PAUSE_MS = 700;

// Rows that can be selected, and accepted or moved together. `remark` gives a row's last cell.
function concordance(page, remark) {
  const chosen = new Set();
  const [list, count] = [element("div", "list"), element("span", "chosen")];
  let [content, last] = [null, 0];
  const send = (request) => {
    page.edit({ ids: [...chosen], ...request });
    chosen.clear();
    draw();
  };
  const all = Object.assign(element("input", "action"), { type: "checkbox", ariaLabel: "Select all" });
  all.onchange = () => {
    for (const id of content.ids) all.checked ? chosen.add(id) : chosen.delete(id);
    draw();
  };
  const move = (entity) => send({ op: "move", entity });
  const buttons = [
    action("Accept", () => send({ op: "accept" }), "Mark them as reviewed, so that no correction moves them"),
    action("Move to…", () => page.side.pick(`Move ${counted(chosen.size, "mention")} to`, { likely: content.likely, without: content.entity?.number, first: [["A new entity", () => move(null)]] }, move)),
  ];

  function row(line, at) {
    page.store.words.set(line.id, line.words);
    const box = Object.assign(element("input", "action"), { type: "checkbox", ariaLabel: `Select ${line.words}, ${line.where}` });
    box.onclick = ({ shiftKey }) => {
      const range = shiftKey ? content.rows.slice(Math.min(at, last), Math.max(at, last) + 1) : [line];
      for (const { id } of range) box.checked ? chosen.add(id) : chosen.delete(id);
      last = at;
      draw();
    };
    const made = element("div", line.reviewed ? "line reviewed" : "line", box, element("small", "where", line.where), inContext(line), element("small", "remark", ...remark(line)), ...openers(page, line.id));
    return coloured(made, page, line.entity);
  }

  function draw() {
    list.querySelectorAll("input").forEach((box, at) => (box.checked = chosen.has(content.rows[at].id)));
    all.checked = chosen.size > 0 && chosen.size === content.ids.length;
    count.textContent = chosen.size ? `${number(chosen.size)} of ${number(content.total)} selected` : counted(content.total, "mention");
    for (const own of buttons) own.disabled = !chosen.size;
  }

  function update(latest) {
    const ids = new Set((content = latest).ids);
    for (const id of chosen) if (!ids.has(id)) chosen.delete(id);
    list.replaceChildren(...content.rows.map(row), more(page, content));
    draw();
  }
  return { list, tools: [all, count, ...buttons], update };
}

function holdOf(page, { reviewed, score, rival, rival_score: against, rule }) {
  if (reviewed) return ["reviewed"];
  if (score === undefined) return [];
  const own = Object.assign(element("span", "", rule ? "tied" : score.toFixed(2)), { title: `${rule ? `The rule ${rule} ties it here. ` : ""}Its best score with this entity is ${score.toFixed(2)}` });
  return rival && against >= 0.1 ? [own, ` · ${against.toFixed(2)} `, chip(page, rival)] : [own];
}

// What is typed needs no Enter, and is undone as one step. Esc takes it back.
function field(page, label, op, entity) {
  const { link } = page;
  const input = Object.assign(element("input", op), { ariaLabel: label, dir: "auto", spellcheck: false });
  let pause;
  input.onfocus = () => (input.saved = input.value);
  input.oninput = () => {
    input.typing ??= { base: link.base, step: `${link.tab}-${link.serial}`, before: input.saved };
    link.setDraft({ op, entity, text: input.value }, {}, input.typing);
    clearTimeout(pause);
    pause = setTimeout(() => link.commitDraft(), TYPING_PAUSE_MS);
  };
  input.onblur = () => {
    clearTimeout(pause);
    input.typing = null;
    link.commitDraft();
  };
  input.onsubmit = () => page.side.main.focus();
  input.oncancel = () => {
    if (input.typing) {
      const { step, before } = input.typing;
      link.draft = null;
      input.value = before;
      page.edit({ op: "undo", step });
    }
    page.side.main.focus();
  };
  input.show = (value, placeholder) => {
    Object.assign(input, { placeholder, readOnly: !page.editable });
    if (!input.typing && !link.unsaved.some(({ request }) => request.op === op)) input.value = value;
  };
  return input;
}

export function entityTab(page) {
  const { entity } = page.view;
  const lines = concordance(page, (line) => holdOf(page, line));
  const [name, type] = [field(page, "Name", "rename", entity), field(page, "Type", "retype", entity)];
  const [types, facts, forms, aside] = [element("datalist"), element("div", "facts"), element("div", "form-lists"), element("div", "aside")];
  type.setAttribute("list", (types.id = "types"));
  const order = menu("Order", (order) => page.change({ order }));
  const likely = () => page.content.likely;
  const different = () => page.side.pick(`“${page.store.labelOf(entity)}” is different from`, { likely: likely(), without: entity }, (other) => page.edit({ op: "part", entity, other }));
  const head = element("div", "tools", button("← Cast", () => page.go({ tab: "cast" })), element("i", "swatch"), name, type, types, action("Merge into…", () => mergeInto(page, entity, likely())), action("Different from…", different));
  const picked = element("span", "picked");
  return {
    box: coloured(element("div", "two", element("div", "column", head, facts, forms, element("div", "tools", ...lines.tools, picked, order), lines.list), aside), page, entity),
    update(content) {
      const { store, view } = page;
      const own = content.entity;
      name.show(own.name, store.labelOf(entity));
      type.show(own.isPredicted ? "" : own.type, own.type ? `${own.type} (predicted)` : "Type");
      types.replaceChildren(...[...new Set([...store.types, ...store.knownTypes])].map((value) => Object.assign(element("option"), { value })));
      const spoken = own.spoken ? button(`Speaks ${counted(own.spoken, "quotation")}`, () => page.go({ tab: "quotations", speaker: entity, kept: undefined })) : "";
      facts.replaceChildren(strip(own.strip), spoken);
      forms.replaceChildren(...Object.entries(own.forms).filter(([, listed]) => listed.length).map(([kind, listed]) => element("div", "", element("small", "", KINDS[kind]), ...listed.map((form) => formButton(page, form)))));
      const form = Object.values(own.forms).flat().find(({ key }) => key === view.form);
      picked.replaceChildren(...(form ? [action(`Split “${form.text}” off…`, () => moveForms(page, entity, [form.key], form.text), "Every unreviewed mention of this form, and what follows them")] : []));
      order.set(ORDERS.filter(([own]) => own !== "doubt" || store.isScored), view.order);
      lines.update(content);
      aside.replaceChildren(...suggestionList(page, content), element("p", "hint", `Click a form to list its mentions${page.editable ? " or to split it off" : ""}. ${store.isScored ? SCORES : ""}`));
    },
  };
}

function formButton(page, { text, key, count }) {
  const made = button("", () => page.change({ form: page.view.form === key ? undefined : key }));
  made.append(element("bdi", "", text), ` ${number(count)}`);
  return Object.assign(made, { ariaPressed: page.view.form === key });
}

export function movedTab(page) {
  const lines = concordance(page, ({ former, entity }) => [page.store.entities.has(former) ? chip(page, former) : "", " → ", chip(page, entity)]);
  const tools = element("div", "tools", button("← Cast", () => page.go({ tab: "cast" })), element("h2", "", "Moved by the last edit"), ...lines.tools);
  return { box: element("div", "column moved", tools, lines.list), update: lines.update };
}
