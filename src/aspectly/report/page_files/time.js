const FEWEST_DRAWN = 10;
const timeline = data.timeline;
const periodName = (p) => timeline.labels[p] + (timeline.partial[p] ? " (partial)" : "");
const periodQuery = (p, rest) => ({ from: timeline.starts[p], to: timeline.ends[p], ...rest });

// Each series is { name, color, symbol, dash, counts, share, query }, with values by period.
function drawSeries(chart, holder, series, height) {
  const all = [...timeline.labels.keys()];
  // A period of three reviews would set the scale. The table still has it.
  const drawable = all.filter((p) => timeline.sizes[p] >= FEWEST_DRAWN);
  const periods = drawable.length > 1 ? drawable : all;
  const opens = ({ counts, query }, p) => [counts[p], periodQuery(p, query)];
  const note = ({ share }, p) => `${percent(share[p][0])} (${range(share[p])})`;
  const isWeak = (p) => timeline.partial[p] || timeline.sizes[p] < data.thin;
  const trace = (one) => {
    const { name, color, symbol = "circle", dash = "solid" } = one;
    const shares = periods.map((p) => one.share[p]);
    const [array, arrayminus] = [2, 1].map((end) => shares.map((share) => Math.abs(share[end] - share[0])));
    return {
      name,
      mode: "lines+markers",
      x: periods.map((p) => timeline.starts[p]),
      y: shares.map(([value]) => value),
      line: { color, dash },
      marker: { size: 9, symbol: periods.map((p) => symbol + (isWeak(p) ? "-open" : "")) },
      error_y: { array, arrayminus, symmetric: false, color, thickness: 0.7, width: 0 },
      hovertext: periods.map((p) => `${periodName(p)}: ${note(one, p)} of ${counted(timeline.sizes[p])}`),
      hoverinfo: "text",
      customdata: periods.map((p) => JSON.stringify(opens(one, p))),
    };
  };
  holder.replaceChildren(table(["Period", `All ${data.unit}s`, ...series.map((one) => one.name)], all.map((p) => [
    periodName(p),
    opener(timeline.sizes[p], periodQuery(p), grouped(timeline.sizes[p])),
    ...series.map((one) => opener(...opens(one, p), note(one, p))),
  ])));
  const every = Math.ceil(periods.length / (chart.clientWidth < 600 ? 4 : 10));
  const ticks = periods.filter((_, at) => at % every === 0);
  return draw(chart, series.map(trace), {
    height,
    xaxis: { type: "date", tickvals: ticks.map((p) => timeline.starts[p]), ticktext: ticks.map((p) => timeline.labels[p]) },
    yaxis: { tickformat: ".1~%", rangemode: "tozero" },
  });
}

function drawTimeline(i) {
  const values = (side) => ({
    counts: timeline[side].counts.map((row) => row[i]),
    share: timeline[side].share.map((row) => row[i]),
    query: { topic: data.topics[i], polarity: side },
  });
  return drawSeries($("#time-chart"), $("#time-table"), [
    { name: "Complaints", color: BAD, ...values("complaints") },
    { name: "Praise", color: GOOD, symbol: "diamond", dash: "dot", ...values("praise") },
  ], 340);
}

function setUpTimeline() {
  const picker = $("#time [name=topic]");
  if (!picker) return;
  fill(picker, [...data.topics.entries()]);
  picker.value = picker.dataset.first;
  picker.onchange = () => drawTimeline(Number(picker.value));
  return picker.onchange();
}

function changeRows(pair, latest) {
  const { parts, leftOver } = timeline.changes;
  const rows = [...parts[pair].entries()].filter(([, part]) => part[0] !== null).map(([i, part]) => ({
    name: data.topics[i],
    estimate: part,
    colour: part[1] > 0 ? GOOD : part[2] < 0 ? BAD : PLAIN,
    note: `${signed(part[0])} (${signed(part[1])} to ${signed(part[2])})`,
    opens: [timeline.complaints.counts[latest][i], periodQuery(latest, { topic: data.topics[i], polarity: "complaints" })],
  })).sort((a, b) => a.estimate[0] - b.estimate[0]);
  return [...rows, { name: "Left over", estimate: [leftOver[pair]], colour: PLAIN, note: signed(leftOver[pair]) }];
}

function drawChange(section, old, latest) {
  const { pairs, means, total, sign, leftOver } = timeline.changes;
  const pair = pairs.findIndex(([a, b]) => a === old && b === latest);
  const isReal = pair >= 0 && sign[pair] !== 0;
  $(".chart", section).hidden = $("details", section).hidden = !isReal;
  if (pair < 0) return $(".conclusion", section).replaceChildren("Choose an earlier period, then a later one.");
  const [change, low, high] = total[pair].map(signed);
  const mean = (p) => opener(timeline.sizes[p], periodQuery(p), means[p].toFixed(2));
  const meaning = isReal
    ? `Of that, ${signed(total[pair][0] - leftOver[pair])} goes with changes in the complaints below, and ${signed(leftOver[pair])} is left over. These are associations.`
    : "That is within noise, so there is no change to explain.";
  $(".conclusion", section).replaceChildren(
    "The mean rating went from ", mean(old), " to ", mean(latest), `: a change of ${change} (${low} to ${high}). ${meaning}`);
  if (!isReal) return;
  const rows = changeRows(pair, latest);
  const cells = rows.map(({ name, note, opens }) => [name, opens ? opener(...opens, note) : note]);
  $(".scroll", section).replaceChildren(table(["Topic", "Part of the change (interval)"], cells));
  return drawIntervals($(".chart", section), rows, "Part of the change in rating");
}

function setUpChange() {
  const section = $("#change");
  if (!section) return;
  const periods = [...new Set(timeline.changes.pairs.flat())].sort((a, b) => a - b);
  const whole = periods.filter((p) => !timeline.partial[p]);
  const pickers = [...section.querySelectorAll("select")];
  pickers.forEach((picker, at) => {
    fill(picker, periods.map((p) => [p, periodName(p)]));
    picker.value = (whole.length > 1 ? whole : periods).at(at - 2);
  });
  section.onchange = () => drawChange(section, ...pickers.map((picker) => Number(picker.value)));
  return section.onchange();
}
