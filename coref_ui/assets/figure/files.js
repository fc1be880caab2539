// A figure's SVG, as an element of the page and as files.

import { button, element, saveFile } from "../shared/dom.js";

const { DOMParser, Image } = window;

const PNG_SCALE = 3;
const LEAST_PNG_WIDTH = 2880; // So that a small figure still fills a slide.

// The server's own SVG, in which users' text is escaped by its XML library.
export const parsed = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

// For the page: from the height `top` down, which leaves out the sentence.
export function cropped(svg, top = 0) {
  const picture = parsed(svg);
  const { y, width, height } = picture.viewBox.baseVal;
  picture.setAttribute("viewBox", `0 ${top} ${width} ${y + height - top}`);
  picture.removeAttribute("height");
  picture.classList.add("picture");
  picture.style.setProperty("--width", `${width}px`);
  return picture;
}

async function savePng(svg, name) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = Math.max(PNG_SCALE, LEAST_PNG_WIDTH / image.width);
  const canvas = Object.assign(element("canvas"), { width: Math.round(scale * image.width), height: Math.round(scale * image.height) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => saveFile(png, "image/png", `${name}.png`));
}

// `current` gives the SVG and the file's name without its ending.
export function fileButtons(current, label = "") {
  const saveSvg = (svg, name) => saveFile(svg, "image/svg+xml", `${name}.svg`);
  const offer = (kind, save) => button(`${label} ${kind}`.trim(), () => save(...current()), `Download the figure as ${kind}`);
  return [offer("SVG", saveSvg), offer("PNG", savePng)];
}
