// From Okabe and Ito's palette, which stays distinct without colour vision.
const BAD = "#b84a00", GOOD = "#0067a3", PLAIN = "#98a1ae";
const SENTIMENT_BARS = [[1, BAD], [2, "#f0a04b"], [6, "#cc79a7"], [3, "#c9ced6"], [4, "#7cc4ee"], [5, GOOD]];

// Plotly reads tags and entities in its labels.
const inert = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

let plotlyLoading;

function loadPlotly() {
  return (plotlyLoading ??= unpack("#plotly-code").text().then((textContent) => document.head.append(make("script", { textContent }))));
}

// A point's `customdata` is its count and query, as JSON.
async function draw(element, traces, layout) {
  await loadPlotly();
  const isNew = !element.data;
  element.style.height = `${layout.height}px`;
  const common = { font: { family: "system-ui, sans-serif", size: 13 }, dragmode: false, hovermode: "closest" };
  const legend = { orientation: "h", y: 1, yanchor: "bottom", x: 0 };
  for (const axis of [layout.xaxis, layout.yaxis]) Object.assign(axis, { automargin: true, fixedrange: true });
  const whole = { ...common, legend, margin: { t: 8, r: 8, b: 8, l: 8 }, ...layout };
  await Plotly.react(element, traces, whole, { displayModeBar: false, responsive: true });
  if (isNew) element.on("plotly_click", ({ points: [{ customdata }] }) => customdata && openQuotes(...JSON.parse(customdata)));
}

function rowsLayout(names, title, extra = {}) {
  const ticktext = names.map((name) => inert(shortened(name, innerWidth < 600 ? 14 : 28)));
  return {
    height: 110 + 24 * names.length,
    xaxis: { title: { text: title }, ...extra },
    yaxis: { tickvals: [...names.keys()], ticktext, ticklabelstandoff: 6, range: [names.length - 0.5, -0.5] },
  };
}

// Rows are { name, estimate, colour, note, opens }.
function drawIntervals(element, rows, title, axis) {
  const reach = (end) => rows.map(({ estimate }) => Math.abs((estimate[end] ?? estimate[0]) - estimate[0]));
  return draw(element, [{
    type: "bar",
    orientation: "h",
    x: rows.map((row) => row.estimate[0]),
    y: [...rows.keys()],
    marker: { color: rows.map((row) => row.colour) },
    error_x: { array: reach(2), arrayminus: reach(1), symmetric: false, color: "#1c2430", thickness: 1.2, width: 3 },
    hovertext: rows.map((row) => inert(`${row.name}: ${row.note}`)),
    hoverinfo: "text",
    customdata: rows.map((row) => (row.opens ? JSON.stringify(row.opens) : "")),
  }], rowsLayout(rows.map((row) => row.name), title, axis));
}

function drawTopics() {
  const shown = rankedTopics.filter((i) => data.split[i].some(Boolean));
  if (!shown.length) return $("#topic-chart").remove();
  const traces = SENTIMENT_BARS.map(([sentiment, color]) => {
    const counts = shown.map((i) => data.split[i][sentiment - 1]);
    const name = POLARITY_FILTERS[sentiment][0];
    return {
      type: "bar",
      orientation: "h",
      name,
      x: counts.map((count) => count / data.reviews),
      y: [...shown.keys()],
      marker: { color, pattern: { shape: sentiment === 6 ? "/" : "", size: 5 }, line: { color: "#fff", width: 0.5 } },
      hovertext: shown.map((i, at) => inert(`${data.topics[i]}, ${name.toLowerCase()}: ${counted(counts[at])}`)),
      hoverinfo: "text",
      customdata: shown.map((i, at) => JSON.stringify([counts[at], { topic: data.topics[i], polarity: sentiment }])),
    };
  });
  const layout = rowsLayout(shown.map((i) => data.topics[i]), `Share of all ${data.unit}s`, { tickformat: ".1~%" });
  // Plotly's own legend leaves a phone no room for the bars.
  const keys = SENTIMENT_BARS.map(([sentiment, colour]) => {
    const stripes = sentiment === 6 ? `repeating-linear-gradient(135deg, ${colour} 0 2px, #fff 2px 4px)` : colour;
    return make("span", {}, make("i", { style: `background: ${stripes}` }), POLARITY_FILTERS[sentiment][0]);
  });
  $("#topic-chart").before(make("p", { className: "legend" }, keys));
  return draw($("#topic-chart"), traces, { ...layout, showlegend: false, barmode: "stack" });
}

function drawCosts() {
  if (!$("#cost-chart")) return;
  const rows = rankedTopics.filter((i) => data.costs[i][0] !== null).map((i) => {
    const [value, low, high] = data.costs[i].map((stars) => stars.toFixed(2));
    return {
      name: data.topics[i],
      estimate: data.costs[i],
      colour: low > 0 ? BAD : PLAIN,
      note: `${value} (${low} to ${high})`,
      opens: [data.complaints[i], { topic: data.topics[i], polarity: "complaints" }],
    };
  }).sort((a, b) => b.estimate[0] - a.estimate[0]);
  const cells = rows.map(({ name, note, opens }) => [name, opener(...opens, note), opener(...opens, grouped(opens[0]))]);
  $("#cost-table").append(table(["Topic", "Cost (interval)", "Complaints"], cells));
  return drawIntervals($("#cost-chart"), rows, "Rating lower by");
}
