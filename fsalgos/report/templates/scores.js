// The curves and the table of scores.

const MOST_COLOURED = 6;
const GREY = "#c9ced6";
const INK = "#1c2430";
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"];

// Plotly reads its own subset of HTML in every label.
const plotText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// Each coloured selector holds a slot in the palette, so that colours stay apart however many selectors ran.
const slots = new Map();
if (report.selectors.length <= report.colours.length) {
  report.selectors.forEach(giveColour);
} else {
  distinct([state.selector, ...rankedSelectors()]).slice(0, MOST_COLOURED).forEach(giveColour);
}

function giveColour(selector) {
  const taken = new Set(slots.values());
  let slot = report.selectors.length <= report.colours.length ? report.selectors.indexOf(selector) : 0;
  while (taken.has(slot)) slot += 1;
  slots.set(selector, slot);
}

function colourOf(selector) {
  return slots.has(selector) ? report.colours[slots.get(selector) % report.colours.length] : GREY;
}

const percent = (row) => 100 * row[state.metric];
const spread = (row) => 100 * (row[`${state.metric}_std`] ?? 0);
const withSpread = (row) => points(row[state.metric]) + (severalFolds ? ` ± ${spread(row).toFixed(1)}` : "");

/** With a single budget there is no curve, so the selectors stand side by side. */
function position(row) {
  return budgets.length > 1 ? row.k : rankedSelectors().indexOf(row.selector);
}

function bandTrace(selector) {
  const curve = curveOf(selector);
  const back = [...curve].reverse();
  return {
    x: [...curve, ...back].map(position),
    y: [
      ...curve.map((row) => Math.min(100, percent(row) + spread(row))),
      ...back.map((row) => Math.max(0, percent(row) - spread(row))),
    ],
    mode: "none",
    fill: "toself",
    fillcolor: `${colourOf(selector)}1a`,
    hoverinfo: "skip",
  };
}

function lineTrace(selector) {
  const curve = curveOf(selector);
  const color = colourOf(selector);
  const coloured = slots.has(selector);
  return {
    meta: { selector },
    x: curve.map(position),
    y: curve.map(percent),
    text: curve.map(
      (row) => `<b>${plotText(selector)}</b><br>${withSpread(row)} with ${counted(row.n_terms, "term")}`,
    ),
    hoverinfo: "text",
    mode: "lines+markers",
    line: { color, width: coloured ? 2.2 : 1 },
    marker: { color, size: coloured ? 7 : 3, symbol: SYMBOLS[(slots.get(selector) ?? 0) % SYMBOLS.length] },
    error_y: { array: curve.map(spread), color, visible: severalFolds && budgets.length === 1 },
  };
}

function recommendationTraces() {
  const { selector, k, classifier } = report.recommendation;
  if (classifier !== state.classifier) return [];
  const row = rowOf(selector, k);
  const marker = { symbol: "circle-open", size: 18, color: INK, line: { width: 2 } };
  return [{ x: [position(row)], y: [percent(row)], mode: "markers", marker, hoverinfo: "skip" }];
}

function chartLayout() {
  const axis = { gridcolor: "#eceff3", zeroline: false, automargin: true };
  const names = rankedSelectors();
  const xaxis =
    budgets.length > 1
      ? { type: "log", tickvals: budgets, ticktext: budgets.map(count), title: { text: "Terms k (log scale)" } }
      : { tickvals: [...names.keys()], ticktext: names.map(plotText), range: [-0.5, names.length - 0.5] };
  const everything = baselines.slice(0, 1).map((name) => rowOf(name));
  return {
    font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: "#4a5565" },
    margin: { l: 50, r: 12, t: 24, b: 44 },
    showlegend: false,
    hovermode: "closest",
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom", // a finger must still scroll the page
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, title: { text: `${METRICS.get(state.metric)}, %` } },
    shapes: everything.map((row) => ({
      type: "line",
      xref: "paper",
      x0: 0,
      x1: 1,
      y0: percent(row),
      y1: percent(row),
      line: { color: INK, width: 1.2, dash: "dash" },
    })),
    annotations: everything.map((row) => ({
      text: `all ${counted(row.n_terms, "term")}: ${points(row[state.metric])}`,
      xref: "paper",
      x: 0,
      y: percent(row),
      xanchor: "left",
      yanchor: "bottom",
      showarrow: false,
    })),
  };
}

function drawChart() {
  const coloured = report.selectors.filter((name) => slots.has(name));
  const grey = report.selectors.filter((name) => !slots.has(name));
  const bands = severalFolds && budgets.length > 1 ? coloured.map(bandTrace) : [];
  const traces = [...bands, ...grey.map(lineTrace), ...coloured.map(lineTrace), ...recommendationTraces()];
  const chart = document.getElementById("chart");
  const firstDrawing = !chart.data;
  Plotly.react(chart, traces, chartLayout(), { responsive: true, displayModeBar: false, showTips: false });
  if (firstDrawing) {
    chart.on("plotly_click", ({ points: [point] }) => inspect(curveOf(point.data.meta.selector)[point.pointIndex]));
  }
}

function legendButton(selector) {
  const swatch = element("i", {});
  const button = element("button", { type: "button" }, swatch, clipped(selector));
  const paint = () => {
    swatch.style.background = colourOf(selector);
    button.setAttribute("aria-pressed", slots.has(selector));
  };
  button.onclick = () => {
    if (!slots.delete(selector)) giveColour(selector);
    paint();
    drawChart();
  };
  paint();
  return button;
}

view("curves", ["classifier", "metric"], () => {
  drawChart();
  fill("legend", rankedSelectors().map(legendButton));
});

const scoreCells = new Map();

function scoreTitle(row) {
  const used = `${counted(row.n_terms, "term")} in use`;
  if (row.p_value === null) return used;
  const p = row.p_value < 0.001 ? "p < 0.001" : `p = ${row.p_value.toFixed(3)}`;
  return `${used}; macro-F1 against the best at this budget: ${p}`;
}

function scoreCell(row, rivals, top) {
  if (!row) return cell("");
  const value = row[state.metric];
  const best = rivals.length > 1 && rivals.every((rival) => rival[state.metric] <= value + 1e-12);
  const marked = row.significantly_worse && state.metric === "macro_f1";
  const button = element(
    "button",
    { type: "button", onclick: () => inspect(row) },
    element(best ? "b" : "span", {}, points(value)),
    element("sup", {}, marked ? "†" : ""),
    severalFolds ? element("small", {}, `±${spread(row).toFixed(1)}`) : null,
    Math.round(row.n_terms) < row.k || row.k === null
      ? element("small", { className: "used" }, counted(row.n_terms, "term"))
      : null,
  );
  // Colour halves every 4 points below the top, since the choice lies among the best few scores.
  const node = heatCell(button, 0.6 * 0.5 ** ((top - value) / 0.04), scoreTitle(row));
  scoreCells.set(row, node);
  return node;
}

view("scores", ["classifier", "metric"], () => {
  scoreCells.clear();
  const own = report.summary.filter((row) => row.classifier === state.classifier);
  const top = Math.max(...own.map((row) => row[state.metric]));
  const atBudget = (k) => own.filter((row) => row.k === k);
  const body = rankedSelectors().map((selector) => {
    const scores = budgets.map((k) => scoreCell(rowOf(selector, k), atBudget(k), top));
    return element("tr", {}, rowHead(clipped(selector)), scores);
  });
  for (const name of baselines) {
    const score = Object.assign(scoreCell(rowOf(name), [], top), { colSpan: Math.max(1, budgets.length) });
    body.push(element("tr", { className: "baseline" }, rowHead(name), score));
  }
  const headings = budgets.length ? budgets.map((k) => `k = ${count(k)}`) : ["Score"];
  const heads = [columnHead("Selector"), ...headings.map((text) => columnHead(text, "level"))];
  fill("score-table", table("scores", heads, body));
  const kind = severalFolds ? ", mean ± standard deviation over folds" : "";
  fill("scores-scope", `${METRICS.get(state.metric)} in % with ${state.classifier}${kind}`);
});

view("scores", ["classifier", "metric", "selector", "k"], () => {
  for (const [row, node] of scoreCells) node.classList.toggle("chosen", row === rowOf(state.selector));
});
