// Same, Different and the score of the selected pair.

import { button, element, rootOf } from "../shared/dom.js";

// Each arrow key changes the slider, and Streamlit loses fast input.
const KEYS_SETTLE_MS = 350;

function send(root, kind, score) {
  clearTimeout(root.waiting);
  root.waiting = null;
  root.component.setTriggerValue("select", { ids: root.ids, kind, score });
}

function setUp(root) {
  root.buttons = {
    same: button("Same", () => send(root, "same"), "They are one entity, whatever the model and the rules say"),
    different: button("Different", () => send(root, "different"), "They are two entities, whatever the model and the rules say"),
  };
  root.slider = Object.assign(element("input"), { type: "range", min: 0, max: 1, step: 0.01 });
  root.value = element("output");
  root.slider.onpointerdown = () => (root.byKey = false);
  root.slider.onkeydown = () => (root.byKey = true);
  root.slider.oninput = () => (root.value.textContent = root.slider.valueAsNumber.toFixed(2));
  root.slider.onchange = () => {
    clearTimeout(root.waiting);
    root.waiting = setTimeout(send, root.byKey ? KEYS_SETTLE_MS : 0, root, "score", root.slider.valueAsNumber);
  };
  Object.assign(root, { role: "group", ariaLabel: "Correct this pair" });
  root.append(...Object.values(root.buttons), element("label", "", "Score", root.slider), root.value);
}

export default function (component) {
  const root = rootOf(component, setUp);
  const { ids, kind, score } = component.data;
  const isSamePair = String(ids) === String(root.ids);
  if (!isSamePair) clearTimeout(root.waiting);
  root.ids = ids;
  for (const [name, control] of Object.entries(root.buttons)) control.ariaPressed = name === kind;
  if (isSamePair && root.waiting) return;
  root.waiting = null;
  root.slider.value = score ?? 0;
  root.value.textContent = score?.toFixed(2) ?? "none";
}
