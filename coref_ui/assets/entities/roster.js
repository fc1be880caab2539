// Every entity's label and size, as the server last sent them.

export class Roster {
  constructor() {
    // The words of the mentions that have been on the page, to name an edit of them.
    this.words = new Map();
  }

  receive({ entities, mentions, ...rest }) {
    Object.assign(this, rest, { mentionCount: mentions });
    this.entities = new Map(entities.map(([number, label, count]) => [number, { number, label, count, colour: this.palette[(number - 1) % this.palette.length] }]));
  }

  labelOf(number) {
    return this.entities?.get(number)?.label ?? "(gone)";
  }

  wordsOf(id) {
    return this.words.get(id) ?? "a mention";
  }

  textOf() {
    return "…";
  }

  // By label or number. Without a query, the `likely` ones come first.
  find(query, likely = [], without = null) {
    const wanted = query.toLowerCase();
    const all = [...new Set([...likely, ...this.entities.keys()])].filter((number) => number !== without).map((number) => this.entities.get(number)).filter(Boolean);
    const closeness = ({ number, label }) => [String(number) === wanted || label.toLowerCase() === wanted, label.toLowerCase().includes(wanted)].indexOf(true);
    return wanted ? all.filter((entry) => closeness(entry) >= 0).sort((a, b) => closeness(a) - closeness(b)) : all;
  }
}
