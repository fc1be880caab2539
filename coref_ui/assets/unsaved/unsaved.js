// On every page: edits that wait in this tab for a layer that is not open in the editor.

import { counted, element } from "../shared/dom.js";
import { closedShelves } from "../shared/shelves.js";

const { document } = window;

let box = null;

function noticeOf(key) {
  const { title, layer, pending, refused, questions } = JSON.parse(sessionStorage.getItem(key));
  const edits = [...pending, ...refused, ...questions];
  const heading = [element("b", "", counted(edits.length, "edit"), " to ", element("bdi", "", title)), pending.length ? " may not be saved." : " could not be made."];
  const open = Object.assign(element("a", "", "Open the layer"), { href: new URL(`Annotate?document=${layer}`, location.href) });
  const discard = Object.assign(element("button", "", "Discard"), { onclick: () => sessionStorage.removeItem(key) });
  return element("div", "", ...heading, element("ul", "", ...edits.map(({ about }) => element("li", "", about))), open, discard);
}

export default function () {
  if (box) return;
  box = Object.assign(element("div", "cs-unsaved"), { role: "alert", hidden: true });
  document.body.append(box);
  let earlier = [];
  setInterval(() => {
    // Seen twice, so that it does not flash up while an editor is opening.
    const keys = closedShelves().filter((key) => earlier.includes(key));
    earlier = closedShelves();
    if (String(keys) === box.dataset.keys) return;
    box.dataset.keys = keys;
    box.hidden = !keys.length;
    box.replaceChildren(...keys.map(noticeOf));
  }, 500);
}
