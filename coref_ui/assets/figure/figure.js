// A figure with its tools: an arc diagram, one that plays through steps, or the network of a whole text.

import { button, element, rootOf } from "../shared/dom.js";
import { arcDiagram } from "./arcs.js";
import { fileButtons } from "./files.js";
import { player } from "./player.js";

function setUp(root) {
  root.parts = Object.fromEntries(["title", "views", "player", "files"].map((name) => [name, element("div", name)]));
  root.sheet = element("div", "sheet");
  root.append(element("div", "tools", ...Object.values(root.parts)), root.sheet);
  root.diagram = arcDiagram(root);
  root.player = player(root.parts.player, (step) => show(root, step.svg));
}

function show(root, svg) {
  root.file = svg;
  root.diagram.show(svg);
}

function showViews(root, { views = [], view }) {
  const row = root.parts.views;
  if (row.textContent !== views.join("")) {
    row.replaceChildren(...views.map((name) => button(name, () => root.component.setTriggerValue("select", { view: name }))));
  }
  for (const choice of row.children) choice.ariaPressed = choice.textContent === view;
}

export default async function (component) {
  const root = rootOf(component, setUp);
  const { data } = component;
  showViews(root, data);
  root.parts.title.textContent = data.title ?? "";
  root.parts.files.classList.toggle("wide", Boolean(data.label));
  if (!data.name) root.parts.files.replaceChildren();
  else if (!root.parts.files.children.length) root.parts.files.append(...fileButtons(() => [root.file, root.component.data.name], data.label));
  for (const [name, value] of Object.entries(data.sizes ?? {})) root.style.setProperty(`--${name}`, value);

  root.file = data.svg;
  root.player.load(data.steps ?? []);
  if (data.network) {
    // The library is large, so it is loaded only when it is wanted.
    const { networkView } = await import("./network.js");
    if (root.component.data.network) (root.network ??= networkView(root)).show(root.component.data);
  } else if (data.svg && !data.filesOnly) show(root, data.svg);
}
