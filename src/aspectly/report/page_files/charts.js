// From Okabe and Ito's palette, which stays distinct without colour vision. They show on light and on dark.
const BAD = "#d55e00", GOOD = "#1f84c2", PLAIN = "#98a1ae", ASKED = "#a868b4";
const SENTIMENT_BARS = [[1, BAD], [2, "#f0a04b"], [6, "#cc79a7"], [3, "#c9ced6"], [4, "#7cc4ee"], [5, GOOD]];
const PRINTED_WIDTH = 680;

// Plotly reads tags and entities in its labels.
const inert = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// The first screen needs no chart, so they wait in line, and the page takes clicks between them.
let drawing = pause(100).then(() => unpack("#plotly-code").text()).then((textContent) => document.head.append(make("script", { textContent })));

// A point's `customdata` is its count and query, as JSON. The style sheet colours the text and the axes.
function draw(element, traces, layout) {
  // With its room taken at once, the page does not move when the chart comes.
  element.style.height = `${layout.height}px`;
  const common = { font: { family: "system-ui, sans-serif", size: 13 }, dragmode: false, hovermode: "closest", showlegend: false };
  const clear = { paper_bgcolor: "#0000", plot_bgcolor: "#0000" };
  for (const axis of [layout.xaxis, layout.yaxis]) Object.assign(axis, { automargin: true, fixedrange: true });
  const whole = { ...common, ...clear, margin: { t: 8, r: 8, b: 8, l: 8 }, ...layout };
  drawing = drawing.then(() => pause(0)).then(async () => {
    const isNew = !element.data;
    await Plotly.react(element, traces, whole, { displayModeBar: false, responsive: true });
    if (isNew) element.on("plotly_click", ({ points: [{ customdata }] }) => customdata && openQuotes(...JSON.parse(customdata)));
  }).catch(reportError);
}

// Keys are [name, CSS background]. Plotly's own legend leaves a phone no room for the chart.
const legend = (keys) => keys.map(([name, background]) => make("span", {}, make("i", { style: `background: ${background}` }), name));

function rowsLayout(names, title, extra = {}) {
  const ticktext = names.map((name) => inert(shortened(name, innerWidth < 600 ? 14 : 28)));
  return {
    height: 110 + 24 * names.length,
    xaxis: { title: { text: title }, ...extra },
    yaxis: { tickvals: [...names.keys()], ticktext, ticklabelstandoff: 6, range: [names.length - 0.5, -0.5] },
  };
}

// Rows are { name, estimate, colour, note, opens }.
function drawIntervals(element, rows, title, axis, ...traces) {
  const reach = (end) => rows.map(({ estimate }) => Math.abs((estimate[end] ?? estimate[0]) - estimate[0]));
  return draw(element, [{
    type: "bar",
    orientation: "h",
    x: rows.map((row) => row.estimate[0]),
    y: [...rows.keys()],
    marker: { color: rows.map((row) => row.colour) },
    error_x: { array: reach(2), arrayminus: reach(1), symmetric: false, thickness: 1.2, width: 3 },
    hovertext: rows.map((row) => inert(`${row.name}: ${row.note}`)),
    hoverinfo: "text",
    customdata: rows.map((row) => (row.opens ? JSON.stringify(row.opens) : "")),
  }, ...traces], rowsLayout(rows.map((row) => row.name), title, axis));
}

function drawTopics() {
  const shown = rankedTopics.filter(({ split }) => split.some(Boolean));
  if (!shown.length) return $("#topic-chart").closest("figure").remove();
  const traces = SENTIMENT_BARS.map(([sentiment, color]) => {
    const counts = shown.map(({ split }) => split[sentiment - 1]);
    const name = [...STRENGTHS, "Mixed"][sentiment - 1], polarity = name.toLowerCase();
    return {
      type: "bar",
      orientation: "h",
      name,
      x: counts.map((count) => count / data.reviews),
      y: [...shown.keys()],
      marker: { color, pattern: { shape: sentiment === 6 ? "/" : "", size: 5, bgcolor: "#fff", fgcolor: color } },
      hovertext: shown.map((topic, at) => inert(`${topic.name}, ${polarity}: ${counted(counts[at])}`)),
      hoverinfo: "text",
      customdata: shown.map((topic, at) => JSON.stringify([counts[at], { topic: topic.name, polarity }])),
    };
  });
  const layout = rowsLayout(shown.map(({ name }) => name), `Share of all ${data.unit}s`, { tickformat: ".1~%" });
  $("#topics .legend").append(...legend(traces.map(({ name, marker: { color, pattern } }) =>
    [name, pattern.shape ? `repeating-linear-gradient(135deg, ${color} 0 2px, #fff 2px 4px)` : color])));
  draw($("#topic-chart"), traces, { ...layout, barmode: "stack" });
}

function drawCosts() {
  if (!$("#cost-chart")) return;
  const rows = rankedTopics.filter(({ cost }) => cost).map(({ name, cost, complaints }) => {
    const [value, low, high] = cost.map((stars) => stars.toFixed(2));
    return { name, estimate: cost, colour: cost[1] > 0 ? BAD : PLAIN, note: `${value} (${low} to ${high})`, opens: [complaints.count, complaints.query] };
  }).sort((a, b) => b.estimate[0] - a.estimate[0]);
  const cells = rows.map(({ name, note, opens }) => [name, opener(...opens, note), opener(...opens, grouped(opens[0]))]);
  $("#cost-table").append(table(["Topic", `Adjusted cost in ${data.stars} (interval)`, "Complaints"], cells));
  drawIntervals($("#cost-chart"), rows, `Adjusted cost, in ${data.stars}`);
}

// Paper has another width than the screen, and Plotly does not see the change by itself.
function fitChartsToPaper() {
  for (const [event, width] of [["beforeprint", PRINTED_WIDTH], ["afterprint", null]]) {
    addEventListener(event, () => {
      for (const chart of $$(".js-plotly-plot")) Plotly.relayout(chart, { width: width && (chart.closest(".issue") ? width - 60 : width) });
    });
  }
}
