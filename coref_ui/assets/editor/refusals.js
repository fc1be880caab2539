// Edits that were not made. Each is named, keeps its text, and stays until the user deals with it.

import { button, element } from "../shared/dom.js";
import { valueOf } from "./fields.js";

export function describe(store, request) {
  const { op, ids = [], text } = request;
  const words = (id) => `“${store.wordsOf(id)}”`;
  const mentions = () => words(ids[0]) + (ids.length > 1 ? ` and ${ids.length - 1} more` : "");
  const target = () => {
    if ("rank" in request) return `candidate ${request.rank + 1}`;
    if (request.partner) return `the entity of ${words(request.partner)}`;
    return request.entity ? `“${store.labelOf(request.entity)}”` : "a new entity";
  };
  const [entity, other] = [request.entity, request.other].map((number) => number && `“${store.labelOf(number)}”`);
  const typed = (what) => (text ? `Set the ${what} of ${mentions()} to “${text}”` : `Clear the ${what} of ${mentions()}`);
  return {
    accept: () => `Accept ${mentions()}`,
    move: () => `Move ${mentions()} to ${target()}`,
    merge: () => `Merge the entity of ${mentions()} with ${target()}`,
    create: () => `Make “${store.textOf(...request.span)}” a mention`,
    resize: () => `Resize ${mentions()} to “${store.textOf(...request.span)}”`,
    delete: () => `Delete ${mentions()}`,
    add_matches: () => `Add every “${store.textOf(...request.spans[0])}” to ${target()}`,
    flag: () => `${request.on ? "Flag" : "Take the flag off"} ${mentions()}`,
    note: () => typed("note"),
    name: () => typed("entity name"),
    type: () => typed("entity type"),
    attribute: () => (request.value ? `Set ${request.name} of ${mentions()} to “${request.value}”` : `Clear ${request.name} of ${mentions()}`),
    nonreferring: () => `Mark ${mentions()} as ${request.on ? "non-" : ""}referring`,
    link: () => `Link ${mentions()} to ${request.targets ? words(request.targets[0]) : target()} (${request.kind})`,
    unlink: () => `Remove a link (${request.kind}) from ${mentions()}`,
    add_piece: () => `Add “${store.textOf(...request.span)}” to ${mentions()}`,
    drop_piece: () => `Drop “${store.textOf(...request.span)}” from ${mentions()}`,
    head: () => `Make “${store.textOf(request.at, request.at + 1)}” the head of ${mentions()}`,
    zero: () => `Insert a zero after “${store.textOf(Math.max(0, request.at - 2), request.at)}”`,
    move_zero: () => `Move a zero to after “${store.textOf(Math.max(0, request.at - 2), request.at)}”`,
    break: () => `Add or remove a sentence break before “${store.textOf(request.at, request.at + 2)}”`,
    split_token: () => `Split “${store.textOf(request.at, request.at + 1)}”`,
    join_tokens: () => `Join “${store.textOf(request.at, request.at + 1)}” to the word before`,
    split: () => `Split “${request.forms[0]}” off ${entity}`,
    join: () => `Merge ${entity} into ${other}`,
    part: () => `Note that ${entity} and ${other} are different`,
    confirm: () => `Confirm the names of ${entity}`,
    dismiss: () => `Leave ${entity} as it is`,
    rename: () => `Rename ${entity} to “${text}”`,
    retype: () => `Set the type of ${entity} to “${text}”`,
    speaker: () => `${request.role === "addressee" ? "Address" : "Give"} the quotation ${request.words} to ${entity}`,
    cast: () => `Load the cast file ${request.file}`,
    finish: () => (request.on ? "Mark as finished" : "Reopen"),
    solve: () => "Solve again",
    undo: () => "Undo",
    redo: () => "Redo",
  }[op]();
}

// Only while it still means what it meant. An undo would now take back somebody else's edit.
function canBeMadeNow({ store, link }, { request, about }) {
  return !link.failure && !["undo", "redo", "cast"].includes(request.op) && !("rank" in request) && describe(store, request) === about;
}

export function updateRefusals(editor) {
  const { link, side, store } = editor;
  const dismiss = (edits) => () => link.dismiss(edits);
  const rows = link.refused.map((edit) => {
    const mention = "text" in edit.request && store.mentions?.get(edit.request.ids?.[0]);
    const now = mention && valueOf(editor, edit.request.op, mention);
    return { edit, reason: edit.text + (now ? ` It now reads “${now}”.` : ""), possible: canBeMadeNow(editor, edit) };
  });
  // Left alone while it is the same, so that its text can be selected and copied.
  const content = JSON.stringify(rows);
  if (content === side.refusals.content) return;
  Object.assign(side.refusals, { content, hidden: !rows.length });
  const make = (edits) => () => {
    link.dismiss(edits);
    for (const { request } of edits) link.request(request);
  };
  const row = (words, edits, possible, all = "") =>
    element("div", "refusal", element("span", "", ...words), possible.length ? button(all ? `Make ${possible.length} now` : "Make it now", make(possible)) : "", button(`Dismiss${all}`, dismiss(edits)));
  side.refusals.replaceChildren(
    rows.length > 2 ? row([element("b", "", `${rows.length} edits were not made.`)], link.refused, rows.filter(({ possible }) => possible).map(({ edit }) => edit), " all") : "",
    ...rows.map(({ edit, reason, possible }) => row([element("b", "", "Not made: "), element("bdi", "", edit.about), ". ", reason], [edit], possible ? [edit] : [])),
  );
}
