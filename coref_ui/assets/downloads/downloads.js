// On every page: a download waits for what was just typed or chosen. Its file is that of the last page run.

import { downloadButtonOf, isIdle, watchRunStarts } from "../streamlit/internals.js";

const { document } = window;

const RUN_STARTS_WITHIN_MS = 5000; // A change may also start none.
const LONGEST_HOLD_MS = 15000;

let isSetUp = false;

export default function () {
  if (isSetUp) return;
  isSetUp = true;
  let [changedAt, startedAt] = [-Infinity, -Infinity];
  watchRunStarts(() => (startedAt = performance.now()));
  // A typed value is sent when its field loses the focus, which is when "change" fires.
  document.addEventListener("change", () => (changedAt = performance.now()), true);

  function mustWait() {
    const age = performance.now() - changedAt;
    return isIdle() ? startedAt < changedAt && age < RUN_STARTS_WITHIN_MS : age < LONGEST_HOLD_MS;
  }

  function release(button) {
    if (mustWait()) setTimeout(release, 50, button);
    else button.click();
  }

  document.addEventListener("click", (event) => {
    const button = downloadButtonOf(event.target);
    if (!button || !mustWait()) return;
    event.stopPropagation();
    release(button);
  }, true);
}
