// Cards, tables and buttons, built from the plain nodes of render/nodes.py.

import { element, listen, rootOf } from "../shared/dom.js";
import { extending, preview, select, selection } from "../shared/selection.js";

function build(node) {
  if (typeof node === "string") return node;
  const made = element(node.tag, node.class);
  made.append(...node.children.map(build));
  for (const [name, value] of Object.entries(node.attributes ?? {})) made.setAttribute(name, value);
  if (node.colour) made.style.setProperty("--colour", node.colour);
  if (node.share) made.style.setProperty("--share", node.share);
  if (node.hint) made.title = node.hint;
  if (node.tag === "blockquote" || node.class?.startsWith("chip")) made.dir = "auto";
  if (node.selects) {
    made.dataset.selects = node.selects.join(" ");
    made.tabIndex = 0;
  }
  if (node.previews) {
    // Not on entering: a card that appears under a resting pointer must not hide the result.
    for (const name of ["pointermove", "focusin"]) made.addEventListener(name, () => preview(node.previews));
    for (const name of ["pointerleave", "focusout"]) made.addEventListener(name, () => preview(null));
  }
  if (node.picks) {
    made.dataset.picks = node.picks;
    if (made.classList.contains("picked")) made.setAttribute("aria-current", true);
    if (node.keys) made.setAttribute("aria-keyshortcuts", node.keys.join(" "));
  }
  return made;
}

function highlight(root) {
  for (const item of root.querySelectorAll("[data-selects]")) {
    const picked = item.dataset.selects.split(" ").map((id) => selection.ids.includes(id));
    item.classList.toggle("selected", picked.every(Boolean));
    item.classList.toggle("touched", picked.some(Boolean));
  }
}

function setUp(root) {
  const choose = (event) => {
    const ids = event.target.closest("[data-selects]")?.dataset.selects.split(" ");
    if (ids) select(root, ids, { extend: extending(event) });
  };
  root.addEventListener("click", (event) => {
    const pick = event.target.closest("[data-picks]")?.dataset.picks;
    if (pick) root.component.setTriggerValue("select", { pick });
    else choose(event);
  });
  root.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
  listen(root, "corefscope:selection", () => highlight(root));
  listen(root, "keydown", (event) => pressShortcut(root, event));
}

function pressShortcut(root, event) {
  const target = event.composedPath()[0];
  const typing = target.matches?.("input, textarea, [role=option]");
  const ownsEnter = event.key === "Enter" && target.matches?.("button, a, summary");
  if (typing || ownsEnter || event.altKey || event.repeat) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if ((event.ctrlKey || event.metaKey) && !"zy".includes(key)) return;
  if (root.typedAhead ? !/^(.|Enter|ArrowLeft|ArrowRight)$/.test(key) : !buttonFor(root, key)) return;
  event.preventDefault();
  if (root.typedAhead) root.typedAhead.push(key);
  else pressNext(root, [key]);
}

function buttonFor(root, key) {
  return [...root.querySelectorAll("[aria-keyshortcuts]")].find((control) => control.getAttribute("aria-keyshortcuts").split(" ").includes(key));
}

// Streamlit loses fast input, so each key waits until the one before it has been answered.
function pressNext(root, keys) {
  clearTimeout(root.patience);
  const button = keys.length && buttonFor(root, keys[0]);
  root.typedAhead = button ? keys.slice(1) : null;
  if (!button) return;
  root.patience = setTimeout(() => (root.typedAhead = null), 15000);
  button.click();
}

// What a button is known by when the cards are built anew, so that it keeps the focus.
const nameOf = (button) => button?.dataset.picks ?? button?.id;

export default function (component) {
  const root = rootOf(component, setUp);
  const content = JSON.stringify(component.data);
  if (root.content !== content) {
    const focused = nameOf(root.getRootNode().activeElement);
    if (component.data.live) root.ariaLive = "polite";
    root.replaceChildren(...component.data.nodes.map(build));
    for (const button of focused ? root.querySelectorAll("[data-picks], [id]") : []) {
      if (nameOf(button) === focused) button.focus({ preventScroll: true });
    }
    if (root.typedAhead) setTimeout(() => pressNext(root, root.typedAhead ?? []));
  }
  root.content = content;
  highlight(root);
}
