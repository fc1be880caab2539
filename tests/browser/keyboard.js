// Follows the Tab key around the page. `faults` names what a keyboard cannot reach or see.
() => {
  const OURS = "[data-testid^=stBidiComponent]";
  const CONTROLS = "button, a[href], input, textarea, summary, [data-selects], [data-picks]";
  // Arrow keys move inside these.
  const GROUPS = "[role=radiogroup], [role=tablist], [data-testid=stButtonGroup], [data-testid=stElementContainer]:has(input)";
  const all = (root) => [...root.querySelectorAll("*")].flatMap((own) => [own, ...(own.shadowRoot ? all(own.shadowRoot) : [])]);
  const named = (own) => own.outerHTML.slice(0, 200);
  // A part of a figure has a halo in place of an outline, which is wider with the focus than when selected.
  const hasHalo = (own) => [...own.querySelectorAll(":scope > .halo")].some((halo) => parseFloat(getComputedStyle(halo).strokeWidth) > 8);
  const isMarked = (own) => getComputedStyle(own).outlineStyle !== "none" || hasHalo(own);
  const reached = new Set(), unmarked = [];
  let last, stays = 0;
  return {
    // False once the focus has come round.
    note() {
      let at = document.activeElement;
      while (at.shadowRoot?.activeElement) at = at.shadowRoot.activeElement;
      if (at === document.body) return true;
      // A table keeps the focus while Tab crosses its columns.
      [last, stays] = [at, at === last ? stays + 1 : 0];
      if (reached.has(at)) return 0 < stays && stays < 20;
      if (at.getRootNode().host?.closest(OURS) && !isMarked(at)) unmarked.push(at);
      return !!reached.add(at);
    },
    faults() {
      const groups = new Set([...reached].map((own) => own.closest(GROUPS)).filter(Boolean));
      const missed = all(document).filter(
        (own) =>
          own.matches(CONTROLS) &&
          // Each arc of a picture has a button or a select box too.
          !own.matches(":disabled, svg *") &&
          own.checkVisibility({ visibilityProperty: true }) &&
          !reached.has(own) &&
          !groups.has(own.closest(GROUPS)),
      );
      return [...missed.map((own) => `out of reach: ${named(own)}`), ...unmarked.map((own) => `focus unseen: ${named(own)}`)];
    },
  };
}
