// Put before every widget's code. Text only ever enters the page as text nodes.

const shared = (window.corefscope ??= { ids: [], path: [] });

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

// A widget's function runs again whenever its data changes, but its elements stay.
function rootOf(component, setUp) {
  let root = component.parentElement.querySelector(".root");
  const isNew = !root;
  if (isNew) component.parentElement.append((root = element("div", "root")));
  root.component = component;
  if (isNew) setUp(root);
  return root;
}

function announce(selection) {
  Object.assign(shared, selection);
  window.dispatchEvent(new Event("corefscope:selection"));
}

function listen(root, name, react) {
  const listener = (event) => (root.isConnected ? react(event) : window.removeEventListener(name, listener));
  window.addEventListener(name, listener);
}

// Shown at once in every widget; the server follows.
function select(root, ids, { extend = false, inPlace = false } = {}) {
  if (extend && ids.length === 1) ids = [...new Set([...shared.ids.slice(0, 1), ...ids])];
  announce({ ids, path: [], source: root });
  root.component.setTriggerValue("select", { ids, inPlace });
}

const extending = (event) => event.shiftKey || event.ctrlKey || event.metaKey;

