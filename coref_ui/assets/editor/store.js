// What the editor shows: the server's state, with the edits that are on their way laid over it.

export class Store {
  constructor(text) {
    Object.assign(this, text, { zeros: new Set(text.zeros), arcs: [], sentences: new Set() });
    this.saved = new Map();
    this.mentions = new Map();
    this.entities = new Map();
    this.members = new Map();
    this.labels = new Map();
    this.quotations = new Map();
    this.inParagraph = text.paragraphs.map(() => new Set());
    this.dirty = new Set();
    this.overlaid = new Set();
    this.reviewed = 0;
  }

  // A record lacks the fields that have their default, and is null if it was deleted.
  receive({ mentions, entities, arcs, sentences, labels, isParsed }, pending) {
    this.isParsed = isParsed;
    for (const [number, label] of Object.entries(labels)) this.labels.set(+number, label);
    if (arcs) this.arcs = arcs;
    if (sentences) this.sentences = new Set(sentences);
    for (const [number, entity] of Object.entries(entities)) {
      entity ? this.entities.set(+number, { name: "", type: "", ...entity }) : this.entities.delete(+number);
    }
    for (const [id, fields] of Object.entries(mentions)) {
      fields ? this.saved.set(id, { id, reviewed: false, unsure: false, note: "", ...fields }) : this.saved.delete(id);
      this.overlaid.add(id);
    }
    for (const id of this.overlaid) this.put(id, this.saved.get(id));
    this.overlaid.clear();
    for (const { patches } of pending) this.overlay(patches);
  }

  overlay(patches = {}) {
    for (const [id, patch] of Object.entries(patches)) {
      const merged = patch && { ...this.mentions.get(id), ...patch, id };
      this.put(id, merged?.spans ? merged : undefined);
      this.overlaid.add(id);
    }
  }

  put(id, mention) {
    const old = this.mentions.get(id);
    const moved = String(old?.spans) !== String(mention?.spans);
    for (const [state, sign] of [[old, -1], [mention, 1]]) {
      if (!state) continue;
      if (!this.members.has(state.entity)) this.members.set(state.entity, new Set());
      const members = this.members.get(state.entity);
      sign > 0 ? members.add(id) : members.delete(id);
      if (!members.size) this.members.delete(state.entity);
      this.reviewed += sign * state.reviewed;
      for (let p = this.paragraphOf(startOf(state)); moved && p <= this.paragraphOf(endOf(state) - 1); p++) {
        sign > 0 ? this.inParagraph[p].add(id) : this.inParagraph[p].delete(id);
        this.dirty.add(p);
      }
    }
    mention ? this.mentions.set(id, mention) : this.mentions.delete(id);
    if (moved) this.sorted = null;
  }

  get order() {
    return (this.sorted ??= this.inOrder(this.mentions.keys()));
  }

  inOrder(ids) {
    const mentions = [...ids].map((id) => this.mentions.get(id));
    return mentions.sort((a, b) => startOf(a) - startOf(b) || endOf(b) - endOf(a)).map(({ id }) => id);
  }

  paragraphOf(token) {
    let [low, high] = [0, this.paragraphs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      this.paragraphs[middle] <= token ? (low = middle) : (high = middle - 1);
    }
    return low;
  }

  textOf(start, end) {
    return this.words.slice(start, end).map((word, at) => (at && this.spaced[start + at] === "1" ? " " : "") + word).join("");
  }

  // Letters are counted without spaces and zeros, so their number outlasts any change of tokens.
  lettersOf(at) {
    return this.zeros.has(at) ? 0 : this.words[at].replace(/\s/g, "").length;
  }

  lettersBefore(token) {
    return this.words.slice(0, token).reduce((sum, _, at) => sum + this.lettersOf(at), 0);
  }

  tokenAt(letters) {
    const found = this.words.findIndex((_, at) => (letters -= this.lettersOf(at)) < 0);
    return found < 0 ? this.words.length - 1 : found;
  }

  wordsOf(id) {
    return this.mentions.get(id)?.spans.map((span) => this.textOf(...span)).join(" … ") ?? "(deleted)";
  }

  // The server chooses labels. An entity that it has yet to hear of goes by a mention's words.
  labelOf(entity) {
    const [first] = this.members.get(entity) ?? [];
    return this.entities.get(entity)?.name || this.labels.get(entity) || (first ? this.wordsOf(first) : "");
  }

  speakerOf({ entity, words }) {
    return (entity ? this.labelOf(entity) : words) || "nobody known";
  }

  colourOf(entity) {
    const shared = entity > 0 && this.members.get(entity)?.size > 1;
    return shared ? this.palette[(entity - 1) % this.palette.length] : "";
  }

  get entitiesBySize() {
    return [...this.members.keys()].filter((entity) => entity > 0).sort((a, b) => this.members.get(b).size - this.members.get(a).size || a - b);
  }

  // By number, label, type or the words of any mention. The closer match comes first.
  findEntities(query) {
    const wanted = query.toLowerCase();
    const closeness = (entity) => {
      const label = this.labelOf(entity).toLowerCase();
      const wordings = [...this.members.get(entity)].map((id) => this.wordsOf(id).toLowerCase());
      const type = this.entities.get(entity)?.type.toLowerCase();
      return [String(entity) === wanted || label === wanted, wordings.includes(wanted), label.includes(wanted), wordings.some((words) => words.includes(wanted)), type?.includes(wanted)].indexOf(true);
    };
    const found = this.entitiesBySize.map((entity) => [entity, closeness(entity)]).filter(([, rank]) => rank >= 0);
    return found.sort((a, b) => a[1] - b[1]).map(([entity]) => entity);
  }

  // Whole tokens only, whatever the case and the spacing.
  search(query) {
    const wanted = query.toLowerCase().replace(/\s+/g, "");
    const lower = (this.lower ??= this.words.map((word) => word.toLowerCase()));
    const found = [];
    for (let start = 0; wanted && start < lower.length; start++) {
      let [end, length] = [start, 0];
      while (end < lower.length && length < wanted.length && wanted.startsWith(lower[end], length)) length += lower[end++].length;
      if (length === wanted.length) found.push([start, end]), (start = end - 1);
    }
    return found;
  }
}

export const shortened = (text) => (text.length > 30 ? `${text.slice(0, 29)}…` : text);
export const startOf = (mention) => mention.spans[0][0];
export const endOf = (mention) => mention.spans.at(-1)[1];
