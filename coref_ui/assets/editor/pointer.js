// The mouse, or a finger. Selections are made of whole tokens, so the browser's own selection is not used.

import { extending } from "../shared/selection.js";
import { linkTo } from "./arcs.js";

const DRAG_PIXELS = 5;

// `nest` has the mentions under the pointer, the innermost first.
function under(event) {
  const closest = (selector) => event.target.closest?.(selector)?.dataset;
  const [token, entity] = [closest(".token")?.at, closest("[data-entity]")?.entity];
  const nest = event.composedPath().filter((node) => node.matches?.(".mention")).map((node) => node.dataset.id);
  return { token: token && +token, nest, id: nest[0], entity: entity && +entity, rank: closest("[data-rank]")?.rank };
}

// Of a nest, a marked or selected mention that the pointer has left, else the innermost.
function grabbed({ cursor, marked }, from, to) {
  const left = from.nest.filter((id) => !to.nest.includes(id));
  return left.find((id) => marked.has(id)) ?? left.find((id) => id === cursor) ?? from.id;
}

// What releasing the button now would do.
function gesture(from, to, event) {
  if (from.entity) return to.entity && to.entity !== from.entity ? { entity: to.entity } : {};
  if (from.id && to.entity) return { entity: to.entity };
  if (from.id && to.id && from.id !== to.id && !event.altKey) return { partner: to.id };
  return from.token >= 0 && from.last >= 0 ? { range: [from.token, from.last] } : {};
}

function onClick(editor, { id, nest, entity, rank }, event) {
  const { store } = editor;
  if (editor.linking) return (id || entity) && linkTo(editor, { id, entity });
  if (rank) return editor.move({ entity }, { advance: true });
  if (entity) {
    const members = store.inOrder(store.members.get(entity) ?? []);
    return editor.goTo(members[(members.indexOf(editor.cursor) + 1) % members.length]);
  }
  if (!id) return;
  if (extending(event)) {
    if (!editor.marked.size && editor.cursor !== id) editor.mark(editor.cursor);
    return editor.mark(id);
  }
  editor.goTo(nest[(nest.indexOf(editor.cursor) + 1) % nest.length]);
}

// In a mode that goes by words. Tokens are mended with the buttons, once a word is picked.
function pickWords(editor, from, { token }) {
  const last = token ?? from.last;
  if (!(last >= 0)) return;
  editor.range = [editor.mode === "piece" ? (from.token ?? last) : last, last];
  editor.mode === "text" ? editor.update() : editor.press("enter");
}

export function bindPointer(editor) {
  const { root, text } = editor;
  let from = null;
  root.onpointerdown = (event) => {
    // A dialog is about the mention that was selected, and would take a button's key for its own.
    if (!event.target.closest(".dialog") && !editor.link.questions.length) editor.side.close();
    const usable = event.button === 0 && !event.target.closest("button, input, .dialog, .refusals, .says") && !editor.link.questions.length && !editor.awaitsTokens;
    from = usable ? { ...under(event), x: event.clientX, y: event.clientY, inText: event.target.closest(".page p") } : null;
    // A finger's events would all go to the word that it touched first.
    if (event.target.hasPointerCapture(event.pointerId)) event.target.releasePointerCapture(event.pointerId);
  };
  // The browser has taken the gesture for scrolling.
  root.onpointercancel = () => {
    if (from?.dragging && !editor.mode) editor.range = editor.dropTarget = null;
    from = null;
    editor.update();
  };
  root.onpointermove = (event) => {
    if (!from || !event.buttons) return;
    from.dragging ||= Math.hypot(event.clientX - from.x, event.clientY - from.y) > DRAG_PIXELS;
    if (!from.dragging) return;
    const to = under(event);
    // A drag that starts in a space starts at the first token that it reaches.
    if (from.inText) from.token ??= to.token;
    from.last = to.token ?? from.last;
    if (editor.linking) return;
    if (editor.mode) {
      if (editor.mode === "piece" && from.token >= 0 && from.last >= 0) editor.range = [from.token, from.last];
      return editor.update();
    }
    const { range, partner, entity } = gesture(from, to, event);
    Object.assign(editor, { range, dropTarget: partner ?? entity });
    editor.update();
  };
  root.onpointerup = (event) => {
    if (!from) return;
    const [start, to] = [from, under(event)];
    if (editor.mode) {
      from = null;
      return pickWords(editor, start, to);
    }
    from = editor.range = editor.dropTarget = null;
    start.dragging &&= !editor.linking;
    const { range, ...target } = start.dragging ? gesture(start, to, event) : {};
    const slipped = range && start.id && range[0] === range[1];
    if (!start.dragging || slipped) {
      onClick(editor, to, event);
    } else if (range) {
      editor.range = range;
      editor.createFromRange();
    } else if (target.entity || target.partner) {
      const dragged = grabbed(editor, start, to) ?? editor.store.inOrder(editor.store.members.get(start.entity))[0];
      if (!editor.marked.has(dragged)) editor.marked.clear();
      editor.cursor = dragged;
      start.entity || event.shiftKey ? editor.merge(target) : editor.move(target);
    }
    editor.update();
    // A row that was just drawn anew gets no click, which would have given the keys back.
    if (!event.target.isConnected) text.page.focus({ preventScroll: true });
  };
  root.ondblclick = (event) => {
    const { token } = under(event);
    // On a word that is a mention, the two clicks have already gone to the mention around it.
    if (token >= 0 && !editor.mode && !editor.linking && !editor.awaitsTokens && editor.mentionAt([token, token + 1])[1]) {
      editor.range = [token, token];
      editor.createFromRange();
      editor.update();
    }
  };
  // Whatever was clicked, the keys go on working.
  root.onclick = (event) => {
    if (event.target.matches(".says")) editor.changeSpeaker(editor.store.quotations.get(event.target.start));
    if (!event.target.matches("input, .refusal > span, .refusal > span *")) (editor.side.picking ?? text.page).focus({ preventScroll: true });
    editor.update();
  };
}
