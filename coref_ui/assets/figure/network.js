// The network of a whole text, which pyvis has built, drawn with vis-network.

import { DataSet, Network } from "../pyvis/vis-network.js";
import { button, element } from "../shared/dom.js";
import { cropped } from "./files.js";
import { keepOneTabStop, KEYS_HINT, onArrows } from "./keys.js";

const { getComputedStyle, matchMedia, requestAnimationFrame } = window;

const FLIGHT_MS = 700;

// The page's colours, and `tint`, which is opaque so that lines pass behind a disc.
function themeOf(root) {
  const style = getComputedStyle(root);
  const [ink, paper] = ["--st-text-color", "--st-background-color"].map((name) => style.getPropertyValue(name).trim());
  const brush = element("canvas").getContext("2d", { willReadFrequently: true });
  function tint(colour, strength, ground = paper) {
    for (const [fillStyle, globalAlpha] of [[ground, 1], [colour, strength]]) Object.assign(brush, { fillStyle, globalAlpha }).fillRect(0, 0, 1, 1);
    return `rgb(${brush.getImageData(0, 0, 1, 1).data.slice(0, 3).join(",")})`;
  }
  return { ink, paper, tint, quiet: tint(ink, 0.72), red: tint("#e0324e", 0.78, ink) };
}

// The server gives neutral colours by name.
function styled({ colour, ink, rim, textSize, ...node }, theme) {
  const named = (name) => theme[name] ?? name;
  const font = { size: textSize, color: named(ink ?? "ink"), background: node.shape === "text" ? theme.paper : undefined };
  const background = node.shape === "box" ? theme.paper : rim ? theme.tint(colour, 0.15) : colour;
  return { ...node, font, color: { background, border: named(rim ?? colour) }, label: textSize ? node.label : undefined };
}

export function networkView(root) {
  const [nodes, edges] = [new DataSet(), new DataSet()];
  const [canvas, standIns] = [element("div", "canvas"), element("div")];
  const box = Object.assign(element("div", "network", canvas, standIns), { role: "group" });
  const network = new Network(canvas, { nodes, edges }, {
    physics: false,
    layout: { improvedLayout: false },
    nodes: { chosen: false, shapeProperties: { borderRadius: 10 }, margin: { top: 3, bottom: 3, left: 7, right: 7 } },
    edges: { chosen: false, smooth: false, arrows: { to: { scaleFactor: 0.7, type: "vee" } } },
    interaction: { selectConnectedEdges: false },
  });
  let [size, drawn, flight] = [null, "", 0];

  const fit = () => canvas.clientWidth && network.moveTo({ position: { x: size.width / 2, y: size.height / 2 }, scale: canvas.clientWidth / size.width });
  const open = (ids) => root.component.setTriggerValue("select", { ids, opens: true });

  // A dot or a name stands for its disc, and a line for its first label.
  function partAt(point) {
    const [node, edge] = [network.getNodeAt(point), network.getEdgeAt(point)];
    if (node === undefined) return edge === undefined ? null : edges.get(edge);
    return nodes.get(nodes.get(node).disc ?? node);
  }

  function fly(from, to) {
    const [start, ours] = [performance.now(), ++flight];
    requestAnimationFrame(function step() {
      if (ours !== flight) return;
      const time = Math.min(1, (performance.now() - start) / FLIGHT_MS);
      const share = time * time * (3 - 2 * time);
      // `moveNode` would draw the whole network again for each dot.
      for (const { id, x, y } of to) {
        Object.assign(network.body.nodes[id], { x: from[id].x + share * (x - from[id].x), y: from[id].y + share * (y - from[id].y) });
      }
      network.redraw();
      if (time < 1 && to.length) requestAnimationFrame(step);
    });
  }

  function standIn(part) {
    const made = Object.assign(button("", () => open(part.selects)), { ariaLabel: part.hint });
    made.place = () => {
      const { left, top, right, bottom } = network.getBoundingBox(part.id);
      const [from, to] = [network.canvasToDOM({ x: left, y: top }), network.canvasToDOM({ x: right, y: bottom })];
      Object.assign(made.style, { left: `${from.x}px`, top: `${from.y}px`, width: `${to.x - from.x}px`, height: `${to.y - from.y}px` });
    };
    return made;
  }

  // The wheel scrolls the page. With Ctrl, or as a pinch, it zooms.
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) => {
    const part = partAt({ x, y });
    [canvas.style.cursor, canvas.title] = part ? ["pointer", part.hint] : ["", ""];
  };
  network.on("click", ({ pointer }) => (partAt(pointer.DOM) ? open(partAt(pointer.DOM).selects) : fit()));
  network.on("resize", () => requestAnimationFrame(fit));
  box.addEventListener("focusin", () => [...standIns.children].forEach((item) => item.place()));
  onArrows(box, () => [...standIns.children]);
  canvas.network = network;

  return {
    show({ network: data, svg }) {
      const theme = themeOf(root);
      if (drawn === (drawn = svg + theme.paper) && box.isConnected) return;
      const before = box.isConnected && size.width === data.width ? network.getPositions() : {};
      const legend = cropped(svg, data.height);
      legend.replaceChildren(legend.querySelector(".footer"));
      box.ariaLabel = `${legend.ariaLabel} ${KEYS_HINT}`;
      legend.ariaLabel = legend.textContent;
      box.style.cssText = `--width: ${data.width}px; --shape: ${data.width} / ${data.height}`;
      if (box.isConnected) box.nextSibling.replaceWith(legend);
      else root.sheet.replaceChildren(box, legend);
      size = data;

      edges.clear();
      nodes.clear();
      nodes.add(data.nodes.map((node) => styled({ ...node, fixed: true }, theme)));
      edges.add(data.edges.map(({ colour, ...edge }) => ({ ...edge, color: theme[colour] ?? colour })));
      standIns.replaceChildren(...data.nodes.filter((node) => node.selects).map(standIn));
      keepOneTabStop([...standIns.children]);
      network.setSize("100%", "100%");
      fit();
      const moved = data.nodes.filter(({ id, x, y, isDot }) => isDot && before[id] && Math.hypot(before[id].x - x, before[id].y - y) > 2);
      fly(before, matchMedia("(prefers-reduced-motion)").matches ? [] : moved);
    },
  };
}
