// Pieces, heads, zeros, tokens and sentences: the modes in which the arrows go word by word.

import { button } from "../shared/dom.js";
import { openPalette } from "./palette.js";
import { endOf, startOf } from "./store.js";

const positionsOf = ({ spans }) => spans.flatMap(([start, end]) => Array.from({ length: end - start }, (_, at) => start + at));

export const isZero = ({ store }, mention) => endOf(mention) - startOf(mention) === 1 && store.zeros.has(startOf(mention));

function allows(editor, feature, what) {
  if (editor.scheme.features.includes(feature)) return true;
  editor.side.warn(`The scheme has no ${what}. To allow them, add "${feature}" to its features in the Library.`);
}

const press = (editor, key, more = {}) => () => editor.press(key, more);

// What each mode tells the user, and does with a key. A mode that gives true is ended.
export const MODES = {
  piece: {
    prompt: (editor) => ["Arrows move, Shift extends. Enter or a drag adds those words to the mention, or drops them. ", button("Cancel (Esc)", press(editor, "escape"))],
    onKey(editor, key) {
      if (key !== "enter" || !editor.current) return false;
      const span = [Math.min(...editor.range), Math.max(...editor.range) + 1];
      const own = new Set(positionsOf(editor.current));
      editor.change({ op: positionsOf({ spans: [span] }).every((at) => own.has(at)) ? "drop_piece" : "add_piece", span }, {});
      return true;
    },
  },
  zero: {
    prompt: (editor) => ["Enter or a click puts a zero before the word. ", button("After it (Shift + Enter)", press(editor, "enter", { shiftKey: true })), " ", button("Cancel (Esc)", press(editor, "escape"))],
    onKey(editor, key, shiftKey) {
      if (key !== "enter") return false;
      const at = editor.range[1] + Boolean(shiftKey);
      let id = `zero-${at}`;
      while (editor.store.mentions.has(id)) id += "+";
      editor.link.request({ op: "zero", ids: [id], at });
      return true;
    },
  },
  text: {
    prompt: (editor) => [button("Sentence break (Enter)", press(editor, "enter"), "Start a sentence at this word, or join it to the one before"), " ", button("Join to the word before (J)", press(editor, "j")), " ", button("Split the word (S)", press(editor, "s")), " ", button("Done (Esc)", press(editor, "escape"))],
    onKey(editor, key) {
      const at = editor.range[1];
      if (key === "enter") editor.link.request({ op: "break", at });
      if (key === "j") editor.link.request({ op: "join_tokens", at });
      if (key === "s") chooseCut(editor, at, [...editor.store.words[at]]);
      return false;
    },
  },
};

// The mode's buttons stay, as the mouse needs them to leave it.
function complain(editor, text) {
  editor.side.tell(text, " ", ...MODES[editor.mode].prompt(editor));
}

function chooseCut(editor, at, letters) {
  const place = editor.pin(at);
  const split = (count) => {
    if (editor.store.words[place()] === letters.join("")) editor.link.request({ op: "split_token", at: place(), letters: count });
    else complain(editor, "That word has just been changed in another tab.");
  };
  const cut = (count) => ({ key: count < 10 ? String(count) : undefined, label: `${letters.slice(0, count).join("")} | ${letters.slice(count).join("")}`, act: () => split(count) });
  if (letters.length < 2) return complain(editor, "That token has only one character.");
  openPalette(editor.side, "Split the word", [["", letters.slice(1, 60).map((_, count) => cut(count + 1))]]);
}

export function startPiece(editor) {
  if (allows(editor, "discontinuous", "discontinuous mentions") && editor.current) editor.startRange("piece");
}

export function startZero(editor) {
  if (allows(editor, "zeros", "zeros")) editor.startRange("zero");
}

// Without a head of its own, a step forward starts at its first word and a step back at its last.
export function stepHead(editor, by) {
  if (!allows(editor, "heads", "heads") || !editor.current) return;
  const positions = positionsOf(editor.current);
  const now = positions.indexOf(editor.current.head);
  const at = positions.at((now < 0 ? Math.min(by, 0) : now + by) % positions.length);
  editor.change({ op: "head", at }, { head: at });
}

export function stepZero(editor, by) {
  const at = startOf(editor.current) + (by < 0 ? -1 : 2);
  if (at >= 0 && at <= editor.store.words.length) editor.change({ op: "move_zero", at }, {});
}
