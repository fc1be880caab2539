// The tab Cast: a row for each entity, beside the suggestions.

import { element } from "../shared/dom.js";
import { chip, coloured, menu, more, number, strip } from "./parts.js";
import { suggestionList } from "./suggestions.js";

const SORTS = [["count", "Most mentions"], ["first", "First appearance"], ["name", "Name"], ["quotations", "Most quotations"], ["doubt", "Looks most wrong"]];

export function castTab(page) {
  const search = Object.assign(element("input"), { placeholder: "Search names and descriptions", ariaLabel: "Search the cast", type: "search", dir: "auto", value: page.view.query ?? "" });
  search.oninput = () => page.change({ query: search.value });
  const [type, sort] = [menu("Type", (type) => page.change({ type })), menu("Sort by", (sort) => page.change({ sort }))];
  const [list, aside] = [element("div", "list"), element("div", "aside")];
  return {
    box: element("div", "two", element("div", "column", element("div", "tools", search, type, sort), list), aside),
    update(content) {
      const { store, view } = page;
      type.set([["", "All types"], ...[...new Set([...store.types, view.type])].filter(Boolean).map((name) => [name, name])], view.type);
      sort.set(SORTS, view.sort);
      const heads = ["Entity", "Type", "Mentions", "Speaks", "Where it appears"].map((label) => element("th", "", label));
      const table = element("table", "cast", element("thead", "", element("tr", "", ...heads)), element("tbody", "", ...content.rows.map((profile) => row(page, profile))));
      const nothing = store.entities.size ? "No entity matches." : "There are no entities. You can mark them in Annotate.";
      list.replaceChildren(content.rows.length ? table : element("p", "", nothing), more(page, content));
      aside.replaceChildren(...suggestionList(page, content));
    },
  };
}

function row(page, { number: entity, type, isPredicted, forms, spoken, strip: counts, marks }) {
  const listed = Object.entries(forms).filter(([, own]) => own.length).map(([kind, own]) => element("span", kind, ...own.flatMap(({ text, count }, at) => [at ? ", " : "", element("bdi", "", text), ` ${number(count)}`])));
  const who = element("td", "who", element("div", "", chip(page, entity), ...marks.map((mark) => element("span", "flag", mark))), element("div", "forms", ...listed));
  const kind = Object.assign(element("td", isPredicted ? "predicted" : "", type), { title: isPredicted && type ? "Predicted" : "" });
  const cells = [who, kind, element("td", "number", number(page.store.entities.get(entity).count)), element("td", "number", spoken ? number(spoken) : ""), element("td", "", strip(counts))];
  return coloured(element("tr", "", ...cells), page, entity);
}
