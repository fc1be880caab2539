// The text with its mentions, coloured by entity.

import { directionOf, element, listen, rootOf } from "../shared/dom.js";
import { extending, select, selection } from "../shared/selection.js";

const { cancelAnimationFrame, document, requestAnimationFrame, ResizeObserver } = window;

const STILL_FRAMES = 4;

function layOut(root, text) {
  const { ids, paragraphs } = JSON.parse(text);
  root.ids = ids;
  root.places = new Map(ids.map((id, place) => [id, place]));
  root.spans = ids.map(() => []);
  root.marked = [];
  root.revealed = null;
  const content = document.createDocumentFragment();
  for (const { runs, speaker } of paragraphs) {
    const stack = [element("p")];
    stack[0].dir = directionOf(runs.filter((run) => typeof run === "string").join(""));
    if (speaker) stack[0].append(element("span", "speaker", speaker));
    for (const run of runs) {
      if (typeof run === "string") {
        stack.at(-1).append(run);
      } else if (run === null) {
        const closed = stack.pop();
        if (closed.levels) closed.style.setProperty("--levels", Math.min(closed.levels, 3));
        stack.at(-1).levels = Math.max(stack.at(-1).levels ?? 0, (closed.levels ?? 0) + 1);
      } else {
        const span = element("span", "mention");
        span.dataset.id = ids[run];
        root.spans[run].push(span);
        stack.at(-1).append(span);
        stack.push(span);
      }
    }
    content.append(stack[0]);
  }
  root.page.replaceChildren(content);
}

// A mention that has moved, or would move in the preview, shows both of its numbers.
function paint(root) {
  const { numbers, were, palette } = root.component.data;
  const settled = numbers.split(" ").map(Number);
  root.numbers = settled.map((number, place) => selection.preview?.[root.ids[place]] ?? number);
  root.spans.forEach((spans, place) => {
    const number = root.numbers[place];
    const was = selection.preview ? settled[place] : (were?.[root.ids[place]] ?? number);
    const label = was === number ? String(number || "") : `${was || "·"}→${number || "·"}`;
    for (const span of spans) {
      if (span.dataset.label === label) continue;
      Object.assign(span.dataset, { label, number: number || "" });
      span.classList.toggle("alone", !number);
      span.classList.toggle("moved", was !== number);
      span.style.setProperty("--colour", number ? palette[(number - 1) % palette.length] : "");
    }
  });
}

function highlight(root) {
  for (const span of root.marked) span.classList.remove("selected", "path");
  root.marked = [];
  const mark = (place, name) => {
    for (const span of root.spans[place] ?? []) {
      span.classList.add(name);
      root.marked.push(span);
    }
  };
  const selected = selection.ids.map((id) => root.places.get(id)).filter((place) => place >= 0);
  const entities = new Set(selected.map((place) => root.numbers[place]).filter(Boolean));
  // One rule instead of a class on each: an entity in a novel has thousands of mentions.
  const kin = [...entities].map((number) => `.mention[data-number="${number}"]`).join();
  const rule = kin && `${kin} { --strength: 38%; }`;
  if (root.kin.textContent !== rule) root.kin.textContent = rule;
  for (const id of selection.path) mark(root.places.get(id), "path");
  for (const place of selected) mark(place, "selected");

  // What the user picks a second time is shown again, since the text may have been scrolled away.
  const key = `${selection.picks} ${selection.ids}`;
  if (!root.page.clientHeight) return; // It is hidden, and so cannot scroll yet.
  if (key !== root.revealed && selected.length) reveal(root, root.spans[selected.at(-1)][0]);
  root.revealed = key;
}

// Paragraphs out of sight have only an estimated height, so a jump may miss: it looks again until the text is still.
function reveal(root, span, looks = STILL_FRAMES) {
  cancelAnimationFrame(root.nextLook);
  const [view, box] = [root.page.getBoundingClientRect(), span.getBoundingClientRect()];
  const from = root.page.scrollTop;
  if (box.top < view.top || box.bottom > view.bottom) {
    root.page.scrollTop += box.top - view.top - view.height / 2;
  }
  const left = Math.abs(root.page.scrollTop - from) > 1 ? STILL_FRAMES : looks - 1;
  if (left && span.isConnected) root.nextLook = requestAnimationFrame(() => reveal(root, span, left));
}

function setUp(root) {
  root.page = element("div", "page");
  root.page.tabIndex = 0;
  root.page.role = "document";
  root.page.ariaLabel = "The text. The left and right arrows select mentions; with Shift, a pair.";
  root.kin = element("style");
  root.append(root.page, root.kin);
  for (const name of ["wheel", "touchstart", "pointerdown"]) {
    root.page.addEventListener(name, () => cancelAnimationFrame(root.nextLook), { passive: true });
  }
  root.page.addEventListener("mousedown", (event) => event.shiftKey && event.preventDefault());
  root.page.addEventListener("click", (event) => {
    const span = event.target.closest(".mention");
    if (span) select(root, [span.dataset.id], { extend: extending(event) });
  });
  root.page.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const id = root.ids[(root.places.get(selection.ids.at(-1)) ?? -1) + step];
    if (id) select(root, [id], { extend: event.shiftKey });
  });
  listen(root, "corefscope:selection", () => highlight(root));
  new ResizeObserver(() => root.places && highlight(root)).observe(root.page);
  listen(root, "corefscope:preview", () => paint(root));
}

export default function (component) {
  const { text } = component.data;
  const root = rootOf(component, setUp);
  if (root.text !== text) layOut(root, (root.text = text));
  paint(root);
  highlight(root);
}
