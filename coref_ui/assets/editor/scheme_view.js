// What a scheme adds to the page: the mention's values and links, the faults, and the guidelines.

import { button, counted, element } from "../shared/dom.js";
import { arcsOf, nameOf, unlink } from "./arcs.js";
import { chooseValue, isNonreferring, typeValue, valueOf } from "./attributes.js";
import { startOf } from "./store.js";

const FAULTS_LISTED = 6;

export const PLAIN = { name: "plain", singletons: true, features: [], attributes: [], links: [], guidelines: "" };

const TOOLS = [["Describe", "c", ({ attributes, features }, current) => attributes.length || features.includes("nonreferring") || (current && isNonreferring(current))], ["Link", "l", ({ links }) => links.length], ["Piece", "p", "discontinuous"], ["Head", "h", "heads"], ["Zero", "o", "zeros"]];

export const faultsOf = ({ advice }, id) => (advice.faults ?? []).filter(({ mention }) => mention === id);

export function updateScheme(editor) {
  const { scheme, side, current, store, cursor } = editor;
  const tools = TOOLS.filter(([, , has]) => (typeof has === "string" ? scheme.features.includes(has) : has(scheme, current)));
  const arcs = arcsOf(editor).map((arc) => {
    const other = arc.source === cursor ? arc.target : arc.source;
    const remove = Object.assign(button("×", () => unlink(editor, arc), "Remove this link (U)"), { ariaLabel: "Remove this link" });
    return element("div", "arc", element("span", "line", nameOf(arc), arc.source === cursor ? " → " : " ← ", store.mentions.has(other) ? side.chip(other) : "(deleted)"), remove);
  });
  const values = current ? scheme.attributes.map((attribute) => {
    const value = valueOf(editor, attribute, current);
    const made = button("", () => (attribute.values.length ? chooseValue(editor) : typeValue(editor, attribute)), attribute.help);
    made.append(element("small", "", attribute.name), " ", element("bdi", "", value || "–"));
    return Object.assign(made, { className: !value && attribute.required && !isNonreferring(current) ? "value lacking" : "value" });
  }) : [];
  const faults = faultsOf(editor, cursor).filter(({ kind }) => kind !== "missing").map(({ text }) => element("div", "warning", text));
  const buttons = [...tools, ["Tokens", "b"]].map(([label, key]) => button(label, () => editor.press(key), key.toUpperCase()));
  side.scheme.hidden = !tools.length && !arcs.length && !faults.length;
  side.scheme.replaceChildren(tools.length ? element("div", "tools", ...buttons) : "", element("div", "values", current && isNonreferring(current) ? element("b", "", "Non-referring") : "", ...values), ...arcs, ...faults);
}

export function goToFault(editor) {
  const { store, advice, current, side } = editor;
  const ids = [...new Set((advice.faults ?? []).map(({ mention }) => mention))].filter((id) => store.mentions.has(id));
  const id = ids.includes(editor.cursor) ? ids[ids.indexOf(editor.cursor) + 1] : ids.find((other) => current && startOf(store.mentions.get(other)) >= startOf(current));
  if (!ids.length) return side.tell("The scheme's checks find no fault.");
  editor.goTo(id ?? ids[0]);
  side.tell(faultsOf(editor, editor.cursor).map(({ text }) => text).join(" "));
}

// Before a document with faults is left as finished.
export function askAboutFaults(editor, goOn) {
  const { side, advice } = editor;
  const rows = advice.faults.slice(0, FAULTS_LISTED).map(({ mention, text }) => element("li", "", side.chip(mention), " ", text));
  const answers = { k: () => goToFault(editor), d: goOn, escape: () => {} };
  const answer = (key) => Object.hasOwn(answers, key) && (side.close(), answers[key]());
  side.open(`The checks find ${counted(advice.faultCount, "fault")}`, element("ul", "", ...rows), element("p", "", button("Go to one (K)", () => answer("k")), " ", button("Finish all the same (D)", () => answer("d")), " ", button("Cancel (Esc)", () => answer("escape"))));
  side.onDialogKey = answer;
}

export function showGuidelines({ scheme, side }) {
  if (!scheme.guidelines) return side.warn("The scheme has no guidelines. Schemes are set in the Library.");
  side.open(`Guidelines: ${scheme.name}`, Object.assign(element("p", "guidelines", scheme.guidelines), { dir: "auto" }), element("p", "", button("Close (Esc)", () => side.close())));
  side.onDialogKey = (key) => (key.startsWith("arrow") ? side.dialog.scrollBy(0, key === "arrowup" ? -80 : 80) : side.close());
}
