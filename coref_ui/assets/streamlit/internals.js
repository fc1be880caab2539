// What our scripts read from Streamlit's own page, none of which it promises to keep.

const { document, MutationObserver } = window;

const state = (name) => document.querySelector("[data-test-connection-state]")?.getAttribute(name);

export const isConnected = () => (state("data-test-connection-state") ?? "CONNECTED") === "CONNECTED";
export const isIdle = () => state("data-test-script-state") === "notRunning";
export const hasDialog = () => Boolean(document.querySelector("[data-testid=stDialog]"));
export const downloadButtonOf = (node) => node.closest("[data-testid=stDownloadButton] button");

export function watchReconnections(react) {
  const watcher = new MutationObserver(() => isConnected() && react());
  watcher.observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });
  return watcher;
}

export function watchRunStarts(react) {
  new MutationObserver(() => isIdle() || react()).observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state"] });
}

// The SVG of the chart in the container with that key, once drawn. Its frame comes before its marks.
export function drawnChart(key, hasMarks) {
  return document.querySelector(`.st-key-${key} [data-testid=stVegaLiteChart] svg.marks:has(${hasMarks ? ".role-mark > path" : ".role-title"})`);
}
