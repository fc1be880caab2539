// The tabs Timeline and Network, each beside the passages of what was picked in it.

import { Network } from "../pyvis/vis-network.js";
import { button, counted, directionOf, element, saveFile } from "../shared/dom.js";
import { coloured, menu, more, openers } from "./parts.js";

const { DOMParser, getComputedStyle } = window;

const COUNTS = [10, 20, 40, 80].map((count) => [count, `The ${count} largest`]);
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NOTHING = "No entity of this type has a name or a description, and two mentions.";

// What both tabs have: the choice of entities, the download, and the passages.
function pictureTab(page, name, hint, ownTools) {
  const narrow = (changes) => page.change({ ...changes, picked: undefined });
  const [among, count] = [menu("Type", (among) => narrow({ among })), menu("How many", (count) => narrow({ count: +count }))];
  const save = button("Download SVG", () => saveFile(page.content.svg, "image/svg+xml", `${name}.svg`));
  const [picture, aside] = [element("div", `picture ${name}`), element("div", "aside")];
  function update(content) {
    among.set([["", "All types"], ...[...new Set([...page.store.types, content.among])].filter(Boolean).map((name) => [name, name])], content.among);
    count.set(COUNTS, page.view.count ?? 20);
    save.disabled = !content.svg;
    const heading = element("h2", "", element("bdi", "", content.heading), element("small", "", ` ${counted(content.total ?? 0, "passage")}`));
    aside.replaceChildren(...(content.rows ? [heading, ...content.rows.map((line) => passage(page, line)), more(page, content)] : [element("p", "hint", content.svg ? hint(content) : NOTHING)]));
  }
  return { box: element("div", "two", element("div", "column", element("div", "tools", ...ownTools, among, count, save), picture), aside), picture, update };
}

function passage(page, { pieces, where }) {
  const text = element("div", "example", ...pieces.map(({ text, entity }) => (entity ? coloured(element("mark", "", text), page, entity) : text)));
  text.dir = directionOf(text.textContent);
  return element("div", "card", text, element("div", "answers", element("small", "", where), ...openers(page, pieces.find(({ id }) => id)?.id)));
}

// The next dot in its row, or the closest in the next row.
function nearest(from, dots, [right, down]) {
  const offsets = dots.map((dot) => ({ dot, x: dot.cx.baseVal.value - from.cx.baseVal.value, y: dot.cy.baseVal.value - from.cy.baseVal.value }));
  const ahead = offsets.filter(({ x, y }) => (down ? y * down > 0 : !y && x * right > 0));
  return ahead.sort((a, b) => Math.abs(a.y) - Math.abs(b.y) || Math.abs(a.x) - Math.abs(b.x))[0]?.dot;
}

export function timelineTab(page) {
  const hint = ({ hasChapters }) => `${hasChapters ? "" : "No chapter headings were found, so the text is cut into equal stretches. "}A dot's area is its number of mentions. Click one, or use the arrow keys, to read its sentences.`;
  const { box, picture, update } = pictureTab(page, "timeline", hint, []);
  const pick = ({ dataset }) => dataset.entity && page.change({ picked: [+dataset.entity, +dataset.part] });
  const picked = () => picture.querySelector(`[data-entity="${+page.view.picked?.[0]}"][data-part="${+page.view.picked?.[1]}"]`);
  Object.assign(picture, { tabIndex: 0, role: "group", ariaLabel: "Timeline", onclick: ({ target }) => pick(target) });
  return {
    box,
    onKey({ key, target }) {
      const [dots, step] = [[...picture.querySelectorAll("circle")], STEPS[key]];
      if (target !== picture || !step || !dots.length) return false;
      const next = picked() ? nearest(picked(), dots, step) : dots[0];
      if (next) pick(next);
      return true;
    },
    update(content) {
      update(content);
      // The server's own SVG, in which users' text is escaped by its XML library.
      picture.replaceChildren(content.svg ? new DOMParser().parseFromString(content.svg, "image/svg+xml").documentElement : "");
      picked()?.classList.add("picked");
    },
  };
}

export function networkTab(page) {
  const link = menu("Edges", (link) => page.change({ link, picked: undefined }));
  const edges = menu("Which edges", (edges) => page.change({ edges }));
  const pair = menu("Read the passages of", (id) => page.change({ picked: id ? id.split(" ").map(Number) : undefined }));
  const hint = () => `An edge joins two who ${page.view.link === "speaks" ? "speak to each other, leaving out guesses with a probability below 0.5" : "are mentioned in one sentence"}. Click it to read the passages, or a dot to open that entity.`;
  const { box, picture, update } = pictureTab(page, "network", hint, [link, edges, pair]);
  let [network, drawn] = [null, ""];

  function draw({ nodes, edges }) {
    const style = getComputedStyle(page.root);
    const [color, strokeColor, face] = ["--st-text-color", "--st-background-color", "--st-font"].map((name) => style.getPropertyValue(name).trim());
    const options = {
      physics: false,
      nodes: { font: { color, face, size: 17, strokeWidth: 5, strokeColor } },
      edges: { color: { color: "#8b949e99", highlight: color, hover: color }, smooth: edges[0]?.arrows ? { type: "curvedCW", roundness: 0.12 } : false, arrows: { to: { scaleFactor: 0.5 } } },
      interaction: { hover: true, selectConnectedEdges: false },
    };
    network?.destroy();
    network = picture.network = new Network(picture, { nodes, edges }, options);
    network.on("click", ({ nodes: [entity], edges: [edge] }) => (entity ? page.go({ tab: "entity", entity }) : edge && page.change({ picked: edge.split(" ").map(Number) })));
    // Labels reach beyond the nodes that the fit looks at.
    const fit = () => (network.fit({ maxZoomLevel: 1.2 }), network.moveTo({ scale: 0.92 * network.getScale() }));
    network.once("afterDrawing", fit);
    network.on("resize", fit);
  }

  return {
    box,
    close: () => network?.destroy(),
    update(content) {
      const { store, view } = page;
      update(content);
      link.set([["appears", "Appears with"], ...(store.hasSpeech ? [["speaks", "Speaks to"]] : [])], view.link);
      edges.set([["strongest", "Each one's three strongest"], ["all", "All edges"]], view.edges);
      const listed = content.edges.toSorted((a, b) => b.width - a.width).map(({ id, from, to }) => [id, `${store.labelOf(from)} ${view.link === "speaks" ? "→" : "–"} ${store.labelOf(to)}`]);
      const picked = listed.find(([id]) => id === view.picked?.join(" "))?.[0];
      pair.set([["", "Read an edge…"], ...listed], picked ?? "");
      if (drawn !== (drawn = JSON.stringify([content.nodes, content.edges]))) draw(content);
      network.selectEdges(picked ? [picked] : []);
    },
  };
}
