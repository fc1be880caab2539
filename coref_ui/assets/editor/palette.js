// A dialog in which each choice has one key.

import { button, element } from "../shared/dom.js";

const KEYS = "1234567890abcdefghijklmnopqrstuvwxyz";

// The first free letter of each label, so that a scheme's keys are easy to learn and never change.
function assignKeys(choices) {
  const free = new Set(KEYS);
  const take = (choice, keys) => {
    choice.key ??= [...keys].find((key) => free.has(key));
    free.delete(choice.key);
  };
  for (const choice of choices) take(choice, "");
  for (const choice of choices) take(choice, choice.label.toLowerCase()[0] ?? "");
  for (const choice of choices) take(choice, choice.label.toLowerCase() + KEYS);
}

// `groups` are [title, choices], and a choice is { label, act, isOn, hint } with perhaps its `key`.
export function openPalette(side, title, groups, remark = "") {
  const choices = groups.flatMap(([, listed]) => listed);
  assignKeys(choices);
  const choose = (choice) => (side.close(), choice.act());
  const rows = groups.flatMap(([name, own]) => [
    element("b", "", name),
    element("div", "choices", ...own.map((choice) => {
      const made = Object.assign(button("", () => choose(choice), choice.hint ?? ""), { ariaPressed: Boolean(choice.isOn) });
      made.append(choice.key ? element("kbd", "", choice.key) : "", " ", element("bdi", "", choice.label));
      return made;
    })),
  ]);
  side.open(title, element("div", "palette", ...rows), element("p", "", remark ? element("small", "", remark, " ") : "", button("Cancel (Esc)", () => side.close())));
  side.uncover();
  side.onDialogKey = (key) => {
    const choice = choices.find((offered) => offered.key === key);
    if (choice) choose(choice);
    else if (key === "escape") side.close();
  };
}

// A field for any text. `known` gives those that it completes to.
export function openField(side, title, value, known, onSubmit) {
  const field = Object.assign(element("input"), { value, ariaLabel: title, dir: "auto", spellcheck: false });
  const options = element("div", "options");
  let [found, at] = [[], -1];
  const submit = (text) => (side.close(), onSubmit(text));
  const draw = () => options.replaceChildren(...found.map((text, place) => Object.assign(element("div", place === at ? "row own" : "row", element("bdi", "label", text)), { onclick: () => submit(text) })));
  field.oninput = () => {
    const typed = field.value.trim().toLowerCase();
    const fitting = known().filter((text) => text.toLowerCase().includes(typed));
    found = fitting.sort((a, b) => b.toLowerCase().startsWith(typed) - a.toLowerCase().startsWith(typed)).slice(0, 10);
    at = -1;
    draw();
  };
  field.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    at = Math.max(-1, Math.min(found.length - 1, at + step));
    draw();
  };
  Object.assign(field, { onsubmit: () => submit(found[at] ?? field.value), oncancel: () => side.close() });
  side.open(title, element("div", "picker", field, options), element("p", "", element("small", "", "Enter saves it, and ↓ picks one that is in use. "), button("Save", field.onsubmit), " ", button("Cancel (Esc)", field.oncancel)));
  side.onKnown = () => at < 0 && field.oninput();
  field.oninput();
  side.uncover();
  (side.picking = field).focus();
  field.select();
}
