// The words on the page that are cut off at the side, or that lie on top of other words.
() => {
  const parentOf = (element) => element.parentElement ?? element.getRootNode().host;
  const words = [], faults = [];

  function note(text) {
    const range = document.createRange();
    range.selectNode(text);
    for (const box of range.getClientRects()) {
      let { left, right, top, bottom } = box, widget = null, shortened = false;
      for (let at = text.parentElement; at && right - left > 2 && bottom - top > 2; at = parentOf(at)) {
        const style = getComputedStyle(at), edge = at.getBoundingClientRect();
        if (at.matches("[data-testid=stElementContainer]")) widget ??= at;
        shortened ||= style.textOverflow === "ellipsis";
        if (style.overflowX === "visible" || style.display === "contents") continue;
        if (edge.width > 2 && !shortened && (left < edge.left - 2 || right > edge.right + 2)) faults.push(`clipped: ${text.data}`);
        [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
        [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
      }
      if (widget && right - left > 2 && bottom - top > 2) words.push({ left, right, top, bottom, widget, text: text.data });
    }
  }

  function walk(node) {
    if (node.matches?.("style, script, canvas, .katex-mathml")) return;
    if (node.nodeType === Node.TEXT_NODE && node.data.trim() && node.parentElement?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) note(node);
    for (const child of (node.shadowRoot ?? node).childNodes) walk(child);
  }

  walk(document.body);
  words.forEach((a, place) => {
    for (const b of words.slice(0, place)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left), down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (a.widget !== b.widget && across > 3 && down > 4) faults.push(`overlap: ${a.text} / ${b.text}`);
    }
  });
  return [...new Set(faults)];
}
