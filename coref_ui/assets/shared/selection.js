// The selection that all components of a page show.

// The selected mentions, the path between two of them, and the widget in which they were picked.
// `picks` counts the times that the user has selected.
export const selection = { ids: [], path: [], source: null, preview: null, picks: 0 };

export function announce(change) {
  Object.assign(selection, change);
  window.dispatchEvent(new Event("corefscope:selection"));
}

// Shows another partition until it is called with null. `numbers` has, by id, the entity of each mention that differs.
export function preview(numbers) {
  if (numbers === selection.preview) return;
  selection.preview = numbers;
  window.dispatchEvent(new Event("corefscope:preview"));
}

// Shown at once in every widget; the server follows.
export function select(root, ids, { extend = false, inPlace = false } = {}) {
  if (extend && ids.length === 1) ids = [...new Set([...selection.ids.slice(0, 1), ...ids])];
  // The server does not send the path again for the same selection.
  const path = String(ids) === String(selection.ids) ? selection.path : [];
  announce({ ids, path, source: root, picks: selection.picks + 1 });
  root.component.setTriggerValue("select", { ids, inPlace });
}

export const extending = (event) => event.shiftKey || event.ctrlKey || event.metaKey;
