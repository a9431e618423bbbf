const FEWEST_DRAWN = 10, STEPS_AROUND = 10;
const timeline = data.timeline;
const LOOKS = {
  problem: { color: BAD },
  complaints: { color: BAD },
  praise: { color: GOOD, symbol: "diamond", dash: "dot" },
  request: { color: ASKED },
};
const DAY = 86_400_000;
const dayAfter = (day, days) => new Date(Date.parse(day) + days * DAY).toISOString().slice(0, 10);
const daysIn = ({ from, to }) => (Date.parse(to) - Date.parse(from)) / DAY + 1;
const isWithin = (day, { from, to }) => (!from || day >= from) && (!to || day <= to);

// The reviews of some days, as a side of a comparison.
function spanSide(name, from, to) {
  const query = { from, to };
  return {
    name,
    query,
    size: sum(timeline.sizes.filter((_, at) => isWithin(timeline.days[at], query))),
    countOf: ({ days, daily }) => sum(daily.filter((_, at) => isWithin(timeline.days[days[at]], query))),
  };
}

const periods = (timeline?.periods ?? []).map(([label, from, to, isPartial]) =>
  ({ ...spanSide(`${timeline.unit === "week" ? "week of " : ""}${label}${isPartial ? " (partial)" : ""}`, from, to), label, isPartial }));

function historyTrace(subject, spans) {
  const { color, symbol = "circle", dash = "solid" } = LOOKS[subject.kind];
  const counts = spans.map((span) => span.countOf(subject)), shares = spans.map(({ size }, at) => share(counts[at], size));
  const [array, arrayminus] = [2, 1].map((end) => shares.map((one) => Math.abs(one[end] - one[0])));
  return {
    mode: "lines+markers",
    x: spans.map(({ query }) => new Date((Date.parse(query.from) + Date.parse(query.to) + DAY) / 2).toISOString()),
    y: shares.map(([value]) => value),
    line: { color, dash },
    marker: { size: 9, symbol: spans.map(({ isPartial, size }) => symbol + (isPartial || size < data.thin ? "-open" : "")) },
    error_y: { array, arrayminus, symmetric: false, color, thickness: 0.7, width: 0 },
    hovertext: spans.map(({ name, size }, at) => `${name}: ${percent(shares[at][0])} (${range(shares[at])}) of ${counted(size)}`),
    hoverinfo: "text",
    customdata: spans.map(({ query }, at) => JSON.stringify([counts[at], { ...subject.query, ...query }])),
  };
}

// A spike is shaded, and a dashed line is where a new level starts.
function changeShape({ kind, from, to }, color) {
  const look = kind === "spike" ? { x1: dayAfter(to, 1), fillcolor: color, opacity: 0.25, line: { color, width: 1 } }
    : { type: "line", x1: from, line: { color, width: 1.5, dash: "dash" } };
  return { type: "rect", layer: "below", yref: "paper", y0: 0, y1: 1, x0: from, ...look };
}

function drawHistory(holder, subjects, height, spans = periods) {
  const chart = $(".chart", holder);
  // A period of three reviews would set the scale. The table still has it.
  const drawable = spans.filter(({ size }) => size >= FEWEST_DRAWN), drawn = drawable.length > 1 ? drawable : spans;
  $(".as-table", holder).replaceChildren(table(["Period", `All ${data.unit}s`, ...subjects.map(({ kind }) => `Share with ${subjects[1] ? kind : "it"}`)], spans.map((span) => [
    span.name,
    opener(span.size, span.query, grouped(span.size)),
    ...subjects.map((one) => {
      const count = span.countOf(one), own = share(count, span.size);
      return opener(count, { ...one.query, ...span.query }, `${percent(own[0])} (${range(own)})`);
    }),
  ])));
  const traces = subjects.map((one) => historyTrace(one, drawn));
  const every = Math.ceil(drawn.length / (innerWidth < 600 ? 3 : 7)), ticks = (values) => values.filter((_, at) => at % every === 0);
  const [first, last] = [spans[0].query.from, spans.at(-1).query.to];
  const shapes = subjects.flatMap(({ changes, kind }) =>
    changes.filter(({ from }) => from >= first && from <= last).map((change) => changeShape(change, LOOKS[kind].color)));
  draw(chart, traces, {
    height,
    shapes,
    xaxis: { type: "date", tickvals: ticks(traces[0].x), ticktext: ticks(drawn.map(({ label }) => label)) },
    yaxis: { tickformat: ".1~%", rangemode: "tozero" },
  });
}

// A spike of a few days is lost in its month, so it is also drawn in steps of its own length.
function drawCloseUp(holder, subject) {
  const spike = holder.dataset, length = daysIn(spike);
  const spans = Array.from({ length: 2 * STEPS_AROUND + 1 }, (_, at) => {
    const from = dayAfter(spike.from, (at - STEPS_AROUND) * length), to = dayAfter(from, length - 1);
    return { ...spanSide(length > 1 ? `${from} to ${to}` : from, from, to), label: from };
  });
  drawHistory(holder, [subject], 200, spans.filter(({ size }) => size));
}

function setUpTimeline() {
  const section = $("#time"), picker = $("#time [name=chart]");
  if (!picker) return;
  fill(picker, data.topics.map(({ name }) => name));
  picker.selectedIndex = picker.dataset.first;
  $(".legend", section).append(...legend([["Complaints (solid)", BAD], ["Praise (dotted)", GOOD]]));
  watchControls(section, () => {
    const topic = data.topics[picker.selectedIndex], { name, complaints, praise } = topic;
    $(".history h3", section).textContent = `${name}, over time`;
    drawHistory($(".history", section), [complaints, praise], 260);
    for (const figure of $$(".close-up", section)) {
      figure.hidden = Number(figure.dataset.label) !== picker.selectedIndex;
      if (!figure.hidden) drawCloseUp(figure, topic[figure.dataset.side]);
    }
  });
}
