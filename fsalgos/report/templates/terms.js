// The chosen terms by class, and the overlap between selectors.

const MOST_CARDS = 15;

// Terms were normalised this way, so a search in full-width capitals finds them too.
const searchable = (text) => text.normalize("NFKC").toLowerCase();

function termsOf(list) {
  return list.terms.map((entry, place) => {
    const [term, label, documents, classDocuments] = report.terms.catalogue[entry];
    return { term, label, documents, classDocuments, rank: place + 1, folds: list.folds[place] };
  });
}

function termCard(label, terms) {
  const body = terms.map(({ term, rank, classDocuments, documents, folds }) =>
    element(
      "tr",
      {},
      rowHead(clipped(term)),
      cell(count(rank), "muted"),
      cell(count(classDocuments)),
      cell(count(documents)),
      severalFolds ? cell(`${folds}/${report.design.folds}`, folds < report.design.folds ? "muted" : "") : null,
    ),
  );
  const headings = ["Term", "Rank", "In class", "In all", ...(severalFolds ? ["Folds"] : [])];
  return element(
    "article",
    { className: "card" },
    element("h4", {}, clipped(label), element("span", { className: "muted" }, counted(terms.length, "term"))),
    element("div", { className: "scroll" }, table("plain", headings.map((text) => columnHead(text)), body)),
  );
}

/** Who else chose a term that the search did not find here. */
function chosenElsewhere(query) {
  const matches = report.terms.catalogue.map(([term]) => searchable(term) === query);
  const lists = report.terms.lists.filter((list) => list.terms.some((entry) => matches[entry]));
  lists.sort((a, b) => a.k - b.k);
  const places = distinct(lists.map((list) => list.selector)).map(
    (selector) => `${selector} at k = ${count(lists.find((list) => list.selector === selector).k)}`,
  );
  return places.length ? ` It is chosen by ${places.join(", ")}.` : "";
}

function drawCards(terms, everyClass = false) {
  const byClass = new Map();
  for (const term of terms) {
    if (!byClass.has(term.label)) byClass.set(term.label, []);
    byClass.get(term.label).push(term);
  }
  const groups = [...byClass].sort((a, b) => b[1].length - a[1].length);
  const shown = everyClass ? groups : groups.slice(0, MOST_CARDS);
  const onclick = () => drawCards(terms, true);
  const more = element("button", { type: "button", className: "more", onclick }, `Show all ${groups.length} classes`);
  fill("term-cards", shown.map(([label, own]) => termCard(label, own)), shown.length < groups.length ? more : null);
}

view("terms", ["selector", "k", "query"], () => {
  const list = report.terms.lists.find(({ selector, k }) => selector === state.selector && k === state.k);
  if (!list) {
    const reason = baselines.includes(state.selector) ? "choose a selector to see its terms" : "no terms";
    fill("terms-scope", `${choiceScope()}: ${reason}.`);
    return fill("term-cards");
  }
  const query = searchable(state.query.trim());
  const terms = termsOf(list);
  const found = terms.filter(({ term, label }) => [term, label].some((text) => searchable(text).includes(query)));
  const cut = list.size > terms.length ? `the first ${count(terms.length)} of ` : "";
  let scope = `${choiceScope()}: ${query ? `${count(found.length)} found in ` : ""}${cut}${counted(list.size, "term")}.`;
  const bare = classNames.length - distinct(terms.map(({ label }) => label)).length;
  if (!query && !cut && bare) scope += ` No term points to ${count(bare)} of the ${count(classNames.length)} classes.`;
  if (query && !found.length) scope += chosenElsewhere(query);
  fill("terms-scope", scope);
  drawCards(found);
});

/** An order in which each selector follows the one most like it, so that families form blocks. */
function byLikeness(jaccard) {
  const left = [...jaccard.keys()].sort((a, b) => sum(jaccard[b]) - sum(jaccard[a]));
  const order = left.splice(0, 1);
  while (left.length) {
    const likeness = jaccard[order.at(-1)];
    left.sort((a, b) => likeness[b] - likeness[a]);
    order.push(left.shift());
  }
  return order;
}

view("overlap", ["k"], () => {
  const { selectors = [], jaccard = [] } = report.overlap.find(({ k }) => k === state.k) ?? {};
  const order = byLikeness(jaccard);
  const body = order.map((a) => {
    const shares = order.map((b) => {
      const title = `${selectors[a]} and ${selectors[b]}: ${points(jaccard[a][b])}%`;
      return a === b ? cell("", "heat") : heatCell((100 * jaccard[a][b]).toFixed(0), jaccard[a][b], title);
    });
    return element("tr", {}, rowHead(clipped(selectors[a])), shares);
  });
  const heads = [columnHead("Selector"), ...narrowHeads(order.map((a) => selectors[a]))];
  fill("overlap-table", table(order.length > 12 ? "matrix dense" : "matrix", heads, body));
  fill("overlap-scope", `Shared terms in % at ${budgetScope()}${severalFolds ? ", mean over folds" : ""}`);
});
