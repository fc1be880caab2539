// Links between mentions: choosing a kind, picking the target, and drawing the selection's arcs.

import { button } from "../shared/dom.js";
import { openPalette } from "./palette.js";
import { shortened, startOf } from "./store.js";

const { document } = window;

const SPLIT = "split_antecedent";

export const nameOf = ({ kind, label }) => kind.replaceAll("_", " ") + (label ? `: ${label}` : "");

// Those that start or end at the current mention. The plain scheme shows only those that lack an end.
export function arcsOf({ store, cursor, scheme }) {
  return store.arcs.filter(({ source, target }) => [source, target].includes(cursor) && store.mentions.has(source) && (scheme.links.length || !store.mentions.has(target)));
}

export function chooseKind(editor) {
  const { scheme, side, current } = editor;
  if (!scheme.links.length) return side.warn("The scheme has no links. Schemes are set in the Library.");
  if (!current) return;
  const choice = (kind, label, hint) => ({ label: label || kind.replaceAll("_", " "), hint, act: () => begin(editor, kind, label) });
  const labelled = scheme.links.filter(({ labels }) => labels.length).map(({ name, labels, help }) => [nameOf({ kind: name }), labels.map((label) => choice(name, label, help))]);
  openPalette(side, `A link from “${shortened(editor.store.wordsOf(current.id))}”`, [["Kind", scheme.links.map(({ name, help }) => choice(name, "", help))], ...labelled]);
}

function begin(editor, kind, label) {
  editor.marked.clear();
  editor.linking = { kind, label, source: editor.cursor };
  prompt(editor);
}

export function prompt(editor) {
  const isSplit = editor.linking.kind === SPLIT;
  editor.side.tell(`Pick ${isSplit ? "each antecedent" : `the target (${nameOf(editor.linking)})`}: a digit, G, a click, or the arrows and Enter. `, button(isSplit ? "Done (Esc)" : "Cancel (Esc)", () => end(editor)));
}

function end(editor) {
  const { source } = editor.linking;
  editor.linking = null;
  editor.side.tell("");
  editor.goTo(source);
}

// An entity is reached at its last mention before the source, or else at its first.
export function linkTo(editor, { id, entity, rank }) {
  const { store, linking: { kind, label, source } } = editor;
  if (!store.mentions.has(source)) return end(editor);
  const members = id ? [id] : store.inOrder(store.members.get(entity) ?? []).filter((other) => other !== source);
  const target = members.findLast((other) => startOf(store.mentions.get(other)) <= startOf(store.mentions.get(source))) ?? members[0];
  if (rank === undefined && (!target || target === source)) return;
  editor.link.request({ op: "link", ids: [source], kind, label, ...(target ? { targets: [target] } : { rank, about: editor.cursor }) });
  kind === SPLIT ? editor.goTo(source) : end(editor);
}

export function onLinkKey(editor, key, digit) {
  const { linking, store, side } = editor;
  const step = { arrowleft: [-1], arrowright: [1], arrowup: [-1, { inEntity: true }], arrowdown: [1, { inEntity: true }] }[key];
  if (step) editor.step(...step);
  else if (key === "escape" || (key === "enter" && editor.cursor === linking.source)) end(editor);
  else if (key === "enter" || key === " ") linkTo(editor, { id: editor.cursor });
  else if (digit) linkTo(editor, editor.ranked(digit - 1));
  else if (key === "g") side.pickEntity("Link it to", startOf(store.mentions.get(linking.source)), (entity) => linkTo(editor, { entity }));
  return true;
}

export function unlink(editor, { kind, source, target }) {
  editor.link.request({ op: "unlink", ids: [source], kind, target });
}

export function chooseToUnlink(editor) {
  const { store, cursor, side } = editor;
  const arcs = arcsOf(editor);
  if (arcs.length < 2) return arcs.length ? unlink(editor, arcs[0]) : side.warn("This mention has no link.");
  const choices = arcs.map((arc, at) => ({ key: at < 9 ? String(at + 1) : undefined, label: `${nameOf(arc)} ${arc.source === cursor ? "to" : "from"} ${shortened(store.wordsOf(arc.source === cursor ? arc.target : arc.source))}`, act: () => unlink(editor, arc) }));
  openPalette(side, "Remove a link", [["", choices]]);
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// An end that is far out of view has no element, and the arc leaves the page in its direction.
export function drawArcs(editor) {
  const { text, store } = editor;
  const arcs = arcsOf(editor).filter(({ target }) => store.mentions.has(target));
  text.arcs?.remove();
  if (!arcs.length) return;
  const view = text.page.getBoundingClientRect();
  const nodes = [...text.page.querySelectorAll(".mention")];
  const point = (id, other) => {
    const [box] = nodes.find((node) => node.dataset.id === id)?.getClientRects() ?? [];
    const isEarlier = startOf(store.mentions.get(id)) < startOf(store.mentions.get(other));
    const [x, y] = box ? [box.left + Math.min(box.width / 2, 30) - view.left, box.top - view.top] : [view.width / 2, isEarlier ? -600 : view.height + 600];
    return [x, y + text.page.scrollTop - 2];
  };
  text.arcs = shape("svg", { class: "arcs", "aria-hidden": true });
  for (const { source, target } of arcs) {
    const [[x1, y1], [x2, y2]] = [point(source, target), point(target, source)];
    const top = Math.min(y1, y2) - 22;
    text.arcs.append(shape("path", { d: `M${x1} ${y1}C${x1} ${(y1 + top) / 2 - 11} ${x2} ${(y2 + top) / 2 - 11} ${x2} ${y2}m-4 -7l4 7l4 -7` }));
  }
  text.page.append(text.arcs);
}
