// A choice among a few of the user's names, each written out in full.

import { element, rootOf } from "../shared/dom.js";

export default function (component) {
  const root = rootOf(component, () => {});
  const { label, options, chosen } = component.data;
  const content = JSON.stringify(component.data);
  if (root.content === content) return;
  const focused = root.querySelector(":focus")?.value;
  Object.assign(root, { content, role: "group", ariaLabel: label });
  const chips = options.map(([value, name]) =>
    Object.assign(element("button", "", element("bdi", "", name)), {
      ariaPressed: [chosen].flat().includes(value),
      value,
      onclick: () => root.component.setTriggerValue("select", { value }),
    }),
  );
  root.replaceChildren(element("span", "", label), ...chips);
  chips.find((chip) => chip.value === focused)?.focus();
}
