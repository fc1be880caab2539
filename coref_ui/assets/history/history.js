// Streamlit adds an entry to the browser's history whenever the address changes, so that Back would
// stop at every half-written address. Here an entry is added only for a step that the user took.

const { History, history } = window;

// Not if the address is only completed, or changes in nothing but `details`.
function isStep(from, to, details) {
  if (from.pathname !== to.pathname) return !from.pathname.endsWith("/");
  const values = (address, name) => JSON.stringify(address.searchParams.getAll(name));
  return [...from.searchParams.keys()].some((name) => !details.includes(name) && values(from, name) !== values(to, name));
}

export default function ({ data }) {
  history.pushState = (state, title, address) => {
    const [from, to] = [new URL(location.href), new URL(address, location.href)];
    // Streamlit empties the parameters before it leaves a page.
    if (from.pathname === to.pathname && !to.search) return;
    const details = data.details[to.pathname.split("/").at(-1)] ?? [];
    History.prototype[isStep(from, to, details) ? "pushState" : "replaceState"].call(history, state, title, address);
  };
}
