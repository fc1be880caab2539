function build(node) {
  if (typeof node === "string") return node;
  const made = element(node.tag, node.class, ...node.children.map(build));
  if (node.colour) made.style.setProperty("--colour", node.colour);
  if (node.share) made.style.setProperty("--share", node.share);
  if (node.hint) made.title = node.hint;
  if (node.tag === "blockquote" || node.class?.startsWith("chip")) made.dir = "auto";
  if (node.selects) {
    made.dataset.selects = node.selects.join(" ");
    made.tabIndex = 0;
  }
  if (node.picks) {
    made.dataset.picks = node.picks;
    made.setAttribute("aria-pressed", made.classList.contains("picked"));
  }
  return made;
}

function highlight(root) {
  for (const item of root.querySelectorAll("[data-selects]")) {
    const picked = item.dataset.selects.split(" ").map((id) => shared.ids.includes(id));
    item.classList.toggle("selected", picked.every(Boolean));
    item.classList.toggle("touched", picked.some(Boolean));
  }
}

function setUp(root) {
  const choose = (event) => {
    const ids = event.target.closest("[data-selects]")?.dataset.selects.split(" ");
    if (ids) select(root, ids, { extend: extending(event) });
  };
  root.addEventListener("click", (event) => {
    const pick = event.target.closest("[data-picks]")?.dataset.picks;
    if (pick) root.component.setTriggerValue("select", { pick });
    else choose(event);
  });
  root.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
  listen(root, "corefscope:selection", () => highlight(root));
}

export default function (component) {
  const root = rootOf(component, setUp);
  const content = JSON.stringify(component.data);
  if (root.content !== content) {
    const focused = root.getRootNode().activeElement?.dataset.picks;
    root.replaceChildren(...component.data.nodes.map(build));
    for (const button of root.querySelectorAll("[data-picks]")) {
      if (button.dataset.picks === focused) button.focus({ preventScroll: true });
    }
  }
  root.content = content;
  highlight(root);
}
