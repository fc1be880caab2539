// The parts of a figure as one stop of the Tab key, with the arrow keys to move among them.

export const KEYS_HINT = "The arrow keys move, and Enter selects.";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function middle(item) {
  const { x, y, width, height } = (item.querySelector(".plate") ?? item).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

// Left and right go through all in their order, so none is out of reach. Up and down go to the nearest.
function next(items, from, [right, down]) {
  if (right) return items[items.indexOf(from) + right];
  const [x, y] = middle(from);
  const ahead = items.map((item) => [item, ...middle(item)]).filter(([, , otherY]) => (otherY - y) * down > 4);
  const distance = ([, otherX, otherY]) => Math.abs(otherX - x) + Math.abs(otherY - y);
  return ahead.sort((a, b) => distance(a) - distance(b))[0]?.[0];
}

export function keepOneTabStop(items, stop = items.find((item) => item.tabIndex === 0) ?? items[0]) {
  for (const item of items) item.tabIndex = item === stop ? 0 : -1;
}

export function onArrows(box, itemsOf) {
  box.addEventListener("keydown", (event) => {
    const [items, direction] = [itemsOf(), DIRECTIONS[event.key]];
    if (!direction || !items.includes(event.target)) return;
    event.preventDefault();
    event.stopPropagation();
    const target = next(items, event.target, direction) ?? event.target;
    keepOneTabStop(items, target);
    target.focus();
  });
}
