// The tab Quotations: who says each to whom, and the keys that change that.

import { element } from "../shared/dom.js";
import { shortened } from "../editor/store.js";
import { action, chip, coloured, inContext, menu, more, openers } from "./parts.js";

const ORDERS = [["doubt", "Most doubtful first"], ["position", "In reading order"]];

export function giveTo(page, { start, words }, entity, role = "speaker") {
  page.edit({ op: "speaker", role, start, entity, words: shortened(words) });
}

export function pickSpeaker(page, quotation) {
  page.side.pick(`Who says ${shortened(quotation.words)}`, { likely: quotation.candidates }, (entity) => giveTo(page, quotation, entity));
}

const who = (page, { entity, words }) => (entity ? chip(page, entity) : element("bdi", "", words));

export function speakerLine(page, speaker) {
  return speaker ? [who(page, speaker), element("small", "", ` ${speaker.probability.toFixed(2)}, ${speaker.grounds}`)] : [element("small", "", "No speaker was found")];
}

// The `entities` that hold a quotation's "I" or "you", and are not the `voice` that the page names.
export function astray(page, word, voice, entities) {
  return entities.length ? [element("span", "flag", `${voice ? "but " : ""}its “${word}” is`), ...entities.map((entity) => chip(page, entity))] : [];
}

function addresseeLine(page, addressee) {
  if (!addressee) return [];
  const { probability, grounds } = addressee;
  const sureness = Object.assign(element("small", "", ` ${probability?.toFixed(2) ?? grounds}`), { title: grounds });
  return [" · to ", who(page, addressee), sureness];
}

export function quotationsTab(page) {
  const list = element("div", "list");
  const reorder = (changes) => ((at = 0), (list.scrollTop = 0), page.change({ ...changes, kept: undefined }), page.side.main.focus());
  const [order, speaker] = [menu("Order", (order) => reorder({ order })), menu("Speaker", (speaker) => reorder({ speaker: +speaker || undefined }))];
  const keys = element("small", "action", "A digit gives the quotation to that speaker, Space confirms, G finds another, T says to whom, ↑ ↓ move.");
  let [rows, at] = [[], 0];

  function select(place) {
    at = Math.max(0, Math.min(rows.length - 1, place));
    list.querySelectorAll(".quotation").forEach((row, own) => row.classList.toggle("selected", own === at));
    list.children[at]?.scrollIntoView({ block: "nearest" });
    if (at === rows.length - 1 && rows.length < page.content.total) page.change({ pages: (page.view.pages ?? 1) + 1, kept: starts() });
  }

  // A corrected quotation is no longer doubtful, but must not jump away from under the user.
  const starts = () => (page.view.order === "position" && !page.view.speaker ? undefined : rows.map(({ start }) => start));

  function give(place, entity, role = "speaker") {
    page.view = JSON.parse(JSON.stringify({ ...page.view, kept: starts() }));
    giveTo(page, rows[place], entity, role);
    if (role === "speaker") select(place + 1);
  }

  function address(place) {
    const { words, speaker, addressee, candidates } = rows[place];
    const likely = [addressee?.entity, ...candidates.filter((entity) => entity !== speaker?.entity)];
    page.side.pick(`Who is spoken to in ${shortened(words)}`, { likely }, (entity) => give(place, entity, "addressee"));
  }

  function find(place) {
    const { words, candidates } = rows[place];
    page.side.pick(`Who says ${shortened(words)}`, { likely: candidates }, (entity) => give(place, entity));
  }

  function row(quotation, place) {
    const { speaker, addressee, selves, hearers, candidates } = quotation;
    const voices = [...speakerLine(page, speaker), ...astray(page, "I", speaker, selves), ...addresseeLine(page, addressee), ...astray(page, "you", addressee, hearers)];
    const choices = candidates.map((entity, rank) => {
      const choice = coloured(action("", () => give(place, entity), `Entity ${entity}`), page, entity);
      choice.append(element("kbd", "", rank + 1), " ", element("bdi", "", shortened(page.store.labelOf(entity))));
      return choice;
    });
    const head = element("div", "said", element("span", "", ...voices), element("small", "where", quotation.where), ...openers(page, quotation.id));
    const made = element("div", place === at ? "quotation selected" : "quotation", head, inContext(quotation, "example"), element("div", "answers", ...choices, action("Other… (G)", () => find(place)), action("To whom… (T)", () => address(place))));
    made.onclick = ({ target }) => target.closest("button") || select(place);
    return coloured(made, page, speaker?.entity);
  }

  return {
    box: element("div", "column", element("div", "tools", order, speaker, keys), list),
    update(content) {
      const { store, view } = page;
      if (!rows.length && !page.root.getRootNode().activeElement?.matches("select")) page.side.main.focus({ preventScroll: true });
      rows = content.rows;
      at = Math.max(0, Math.min(at, rows.length - 1));
      order.set(ORDERS, view.order);
      speaker.set([["", "All speakers"], ...content.speakers.map((entity) => [entity, `${shortened(store.labelOf(entity))} (entity ${entity})`])], content.speakers.includes(view.speaker) ? view.speaker : "");
      const nothing = store.hasSpeech ? "No quotation was found." : "Quotations and their speakers are found only in a language whose words are declared. English needs the parser too.";
      list.replaceChildren(...rows.map(row), rows.length ? more(page, content) : element("p", "", nothing));
    },
    onKey({ key, code }) {
      if (!rows.length) return false;
      const digit = /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1];
      const confirms = [" ", "Enter"].includes(key);
      const entity = digit ? rows[at].candidates[digit - 1] : confirms && rows[at].speaker?.entity;
      if (entity) give(at, entity);
      else if (digit) page.side.warn(`There is no candidate ${digit}.`);
      else if (confirms || key.toLowerCase() === "g") page.editable && find(at);
      else if (key.toLowerCase() === "t") page.editable && address(at);
      else if (["ArrowDown", "ArrowUp"].includes(key)) select(at + (key === "ArrowDown" ? 1 : -1));
      else return false;
      return true;
    },
  };
}
