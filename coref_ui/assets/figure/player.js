// A Play button and a slider over a figure's steps, each of which has a title.

import { button, element } from "../shared/dom.js";

const STEP_MS = 450;

export function player(box, show) {
  let [steps, timer] = [[], null];
  const slider = Object.assign(element("input"), { type: "range", min: 0, ariaLabel: "Iteration" });
  const [play, title] = [button("Play", () => (timer ? pause() : start())), element("output")];
  const isAtEnd = () => slider.valueAsNumber === steps.length - 1;

  function go(at) {
    slider.value = at;
    slider.ariaValueText = title.textContent = steps[at].title;
    show(steps[at]);
  }

  function pause() {
    timer = clearInterval(timer);
    [play.textContent, title.ariaLive] = ["Play", "polite"];
  }

  function start() {
    [play.textContent, title.ariaLive] = ["Pause", "off"];
    if (isAtEnd()) go(0);
    timer = setInterval(() => {
      go(slider.valueAsNumber + 1);
      if (isAtEnd() || !box.isConnected) pause();
    }, STEP_MS);
  }

  slider.oninput = () => {
    pause();
    go(slider.valueAsNumber);
  };

  return {
    // The same steps go on where they are.
    load(next) {
      if (JSON.stringify(next) === JSON.stringify(steps)) return steps.length && go(slider.valueAsNumber);
      pause();
      steps = next;
      box.replaceChildren(...(steps.length ? [play, slider, title] : []));
      slider.max = steps.length - 1;
      if (steps.length) go(0);
    },
  };
}
