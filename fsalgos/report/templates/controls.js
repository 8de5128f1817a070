// Ties the menus and the search box to the reader's choices, and draws the page.

const MENUS = {
  classifier: classifiers.map((name) => [name, name]),
  selector: [...report.selectors, ...baselines].map((name) => [name, name]),
  k: budgets.map((k) => [k, count(k)]),
  metric: [...METRICS],
  classMetric: [...CLASS_METRICS].map(([key, { name }]) => [key, name]),
};

for (const menu of document.querySelectorAll("select[data-control]")) {
  const name = menu.dataset.control;
  const entries = MENUS[name];
  menu.append(...entries.map(([, label]) => element("option", {}, label)));
  menu.onchange = () => choose({ [name]: entries[menu.selectedIndex][0] });
  views.push({
    choices: [name],
    draw: () => (menu.selectedIndex = entries.findIndex(([value]) => value === state[name])),
  });
}

document.getElementById("term-search")?.addEventListener("input", (event) => choose({ query: event.target.value }));

for (const { draw } of views) draw();
