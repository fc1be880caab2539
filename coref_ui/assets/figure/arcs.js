// An arc diagram on the page: clicks, keys, the selection, previews, and the change from one state to the next.

import { listen } from "../shared/dom.js";
import { extending, select, selection } from "../shared/selection.js";
import { cropped } from "./files.js";
import { keepOneTabStop, KEYS_HINT, onArrows } from "./keys.js";

// Keeps the elements that both have, so that the style sheet animates their attributes and the focus stays.
function morph(from, to) {
  if (from.nodeName !== to.nodeName) return from.replaceWith(to);
  if (!from.attributes) return (from.nodeValue = to.nodeValue);
  for (const { name } of [...from.attributes]) if (!to.hasAttribute(name)) from.removeAttribute(name);
  for (const { name, value } of to.attributes) if (from.getAttribute(name) !== value) from.setAttribute(name, value);
  const [olds, news] = [[...from.childNodes], [...to.childNodes]];
  news.forEach((child, at) => (olds[at] ? morph(olds[at], child) : from.append(child)));
  olds.slice(news.length).forEach((child) => child.remove());
}

const partsOf = (picture, layer) => [...(picture?.querySelectorAll(`.${layer} > [data-selects]`) ?? [])];
const idsOf = (part) => part.dataset.selects.split(" ");
const mentionsOf = (picture) => partsOf(picture, "boxes").map(idsOf).join();

export function arcDiagram(root) {
  let [picture, shown, drawn] = [null, null, null];
  const data = () => root.component.data;
  // A diagram with `picked` is no part of the page's selection, and only its arcs can be chosen.
  const buttonsOf = (picture) => [...(data().picked ? [] : partsOf(picture, "boxes")), ...partsOf(picture, "labels")];
  const chosen = () => data().picked ?? selection.ids;
  const isChosen = (part) => idsOf(part).every((id) => chosen().includes(id));

  function draw(svg) {
    if (svg === drawn && picture.isConnected) return highlight();
    const next = cropped((drawn = svg));
    if (data().clickable) makeClickable(next);
    if (picture?.isConnected && mentionsOf(picture) === mentionsOf(next)) {
      morph(picture, next);
      highlight();
    } else {
      const hadFocus = root.sheet.contains(root.getRootNode().activeElement);
      root.sheet.replaceChildren((picture = next));
      highlight();
      const first = buttonsOf(picture).find(isChosen);
      if (hadFocus) first?.focus({ preventScroll: true });
      if (first) root.sheet.scrollLeft += first.getBoundingClientRect().x - root.sheet.getBoundingClientRect().x - 16;
    }
    if (data().clickable) root.sheet.removeAttribute("tabindex");
    else root.sheet.tabIndex = 0;
  }

  function makeClickable(next) {
    next.classList.add("clickable");
    Object.assign(next, { role: "group", ariaLabel: `${next.ariaLabel} ${KEYS_HINT}` });
    next.querySelector(".lines").ariaHidden = next.querySelector(".heading").ariaHidden = true;
    for (const part of buttonsOf(next)) {
      Object.assign(part, { role: "button", tabIndex: -1, ariaLabel: part.querySelector("title").textContent });
    }
  }

  function highlight() {
    if (!picture?.isConnected) return;
    for (const part of picture.querySelectorAll("[data-selects]")) {
      part.classList.toggle("selected", isChosen(part));
      if (part.role) part.ariaPressed = isChosen(part);
    }
    const buttons = data().clickable ? buttonsOf(picture) : [];
    keepOneTabStop(buttons, buttons.find((part) => part === root.getRootNode().activeElement) ?? buttons.find(isChosen));
  }

  // The diagram stays as it is, unless the part was the selection already: then it is drawn around that.
  function choose(event) {
    const part = event.target.closest(".clickable [data-selects]");
    if (!part) return;
    const [ids, extend] = [idsOf(part), extending(event)];
    if (data().picked) root.component.setTriggerValue("select", { ids });
    else select(root, ids, { extend, inPlace: extend || !isChosen(part) || ids.length !== selection.ids.length });
  }

  function previewed() {
    const { previews = [], numbers } = data();
    const matches = (preview) => Object.entries(preview.numbers).every(([id, number]) => number === (selection.preview[id] ?? numbers[id]));
    return (selection.preview && previews.find(matches)?.svg) || shown;
  }

  root.sheet.addEventListener("click", choose);
  root.sheet.addEventListener("keydown", (event) => {
    if (!["Enter", " "].includes(event.key) || !picture?.contains(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
    choose(event);
  });
  root.sheet.onpointerover = root.sheet.onpointerleave = ({ target }) => {
    const under = target.closest("[data-selects]")?.dataset.selects;
    for (const part of root.sheet.querySelectorAll("[data-selects]")) part.classList.toggle("lit", part.dataset.selects === under);
  };
  onArrows(root.sheet, () => buttonsOf(picture));
  listen(root, "corefscope:selection", highlight);
  listen(root, "corefscope:preview", () => picture?.isConnected && draw(previewed()));

  return {
    show(svg) {
      shown = svg;
      draw(previewed());
    },
  };
}
