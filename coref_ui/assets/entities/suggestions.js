// What looks wrong, each with the edits that answer it.

import { button, counted, element } from "../shared/dom.js";
import { action, chip, inContext, number } from "./parts.js";
import { astray, giveTo, pickSpeaker, speakerLine } from "./quotations.js";

const CANDIDATES = 3;

const CARDS = {
  "two names": (page, { entity, forms, words, count }) => [
    [chip(page, entity), ` is also called “${words.join("”, “")}”, ${["once", "twice"][count - 1] ?? `${number(count)} times`}.`],
    [
      action("Split off", () => page.edit({ op: "split", entity, forms })),
      action("Move to…", () => moveForms(page, entity, forms, words[0])),
      action("It is the same", () => page.edit({ op: "confirm", entity, forms })),
    ],
  ],
  "one name in two": (page, { entity, others: [other], words }) => [
    [sized(page, entity), " and ", sized(page, other), ` have names alike: “${words.join("” and “")}”.`],
    [action("Merge", () => page.edit({ op: "join", entity, other })), action("They are different", () => page.edit({ op: "part", entity, other }))],
  ],
  "he and she": (page, { entity, forms, words, count, kind }) => [
    [chip(page, entity), ` mixes he and she. The rarer is “${words.join("”, “")}”, in ${counted(count, "mention")}.`],
    [action("Move those to…", () => moveForms(page, entity, forms, words[0])), action("Leave it", () => page.edit({ op: "dismiss", entity, kind }))],
  ],
  "no name": (page, { entity, others, kind }) => [
    [sized(page, entity), " has no name. Who is it?"],
    [
      ...others.slice(0, CANDIDATES).map((other) => action(page.store.labelOf(other), () => page.edit({ op: "join", entity, other }), `Merge it into entity ${other}`)),
      action("Other…", () => mergeInto(page, entity, others)),
      action("Leave it", () => page.edit({ op: "dismiss", entity, kind })),
    ],
  ],
  "doubtful speaker": (page, { quotation }) => [
    ["Who says this? ", ...speakerLine(page, quotation.speaker), ...astray(page, "I", quotation.speaker, quotation.selves)],
    [...quotation.candidates.slice(0, CANDIDATES).map((entity) => action(page.store.labelOf(entity), () => giveTo(page, quotation, entity))), action("Other…", () => pickSpeaker(page, quotation))],
  ],
};

const sized = (page, entity) => element("span", "", chip(page, entity), ` (${number(page.store.entities.get(entity).count)})`);

export function moveForms(page, entity, forms, words) {
  const split = (other) => page.edit({ op: "split", entity, forms, other });
  page.side.pick(`Move every “${words}” to`, { without: entity, first: [["A new entity", () => split(null)]] }, split);
}

export function mergeInto(page, entity, likely) {
  page.side.pick(`Merge “${page.store.labelOf(entity)}” into`, { likely, without: entity }, (other) => page.edit({ op: "join", entity, other }));
}

function card(page, suggestion) {
  const [question, answers] = CARDS[suggestion.kind](page, suggestion);
  const skip = Object.assign(button("Skip", () => page.skip(suggestion.name), "Not now. It is back after a reload"), { className: "quiet" });
  const { before, words, after } = suggestion.example ?? suggestion.quotation;
  const cut = (text, length) => (text.length > length ? `${text.slice(0, length).replace(/(?<=\S)\s\S{0,15}$/, "")}…` : text);
  const example = inContext({ before: before.length > 90 ? `…${before.slice(-90).replace(/^\S{0,15}\s/, "")}` : before, words: cut(words, 160), after: cut(after, 70) }, "example");
  return element("div", "card", element("div", "", ...question), example, element("div", "answers", ...answers, skip));
}

export function suggestionList(page, { suggestions, waiting }) {
  const heading = element("h2", "", "Worth a look", waiting ? element("small", "", ` ${number(waiting)}, the weightiest first`) : "");
  return [heading, ...suggestions.map((own) => card(page, own)), waiting ? "" : element("p", "", "Nothing here looks wrong.")];
}
