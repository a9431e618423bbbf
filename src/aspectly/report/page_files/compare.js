const comparison = $("#compare");
const SIGNS = { grew: 1, appeared: 1, shrank: -1, "": 0 };
const choice = (name) => $$("[name]", comparison).find((control) => control.name === name);

// Each way to compare gives two sides, or says what is missing.
const WAYS = {
  periods: () => ["old", "new"].map((name) => periods[choice(name).selectedIndex]),
  date() {
    const day = choice("date").value;
    return day ? [spanSide(`before ${day}`, "", dayAfter(day, -1)), spanSide(`since ${day}`, day, "")] : "Choose a date.";
  },
  ranges() {
    const ranges = ["old", "new"].map((name) => ["from", "to"].map((end) => choice(`${name}-${end}`).value));
    if (!ranges.flat().every(Boolean)) return "Choose all four dates.";
    const [[from, to], [laterFrom, laterTo]] = ranges;
    if (from <= laterTo && laterFrom <= to) return "The two ranges overlap. Choose ranges with no day in common.";
    return ranges.map((ends) => spanSide(ends.join(" to "), ...ends));
  },
  ...Object.fromEntries(data.groups.map((groups, column) => [`by:${groups.column}`, () => ["old", "new"].map((name) => {
    const g = groups.names.indexOf(choice(`${name}:${groups.column}`).value);
    return { ...groupSide(groups, g), countOf: (subject) => subject.groups[column].counts[g] };
  })])),
};

function comparisonResult(sides) {
  if (typeof sides === "string") return make("p", {}, sides);
  if (sides[0].name === sides[1].name) return make("p", {}, "Choose two different ones.");
  const subjects = data.issues.length ? data.issues : topicSides, nouns = data.issues.length ? "issues" : "shares";
  const pairs = subjects.map((subject) => sides.map((side) => side.countOf(subject)));
  const { verdicts, tested } = compareCounts(pairs, sides.map(({ size }) => size));
  const rows = subjects.map((subject, at) => ({ subject, counts: pairs[at], verdict: verdicts[at], sign: SIGNS[verdicts[at]] }))
    .filter(({ counts }) => sum(counts));
  const [first, second] = sides.map((side) => [make("b", {}, side.name), " (", opener(side.size, side.query, counted(side.size)), ")"]);
  const changed = verdicts.filter(Boolean).length, smaller = Math.min(...sides.map(({ size }) => size));
  const isThin = !tested || smaller < data.thin, clearly = "changed by more than chance would explain.";
  let found = `${changed || "none"} of the ${grouped(tested)} ${nouns} with enough ${data.unit}s to test ${clearly}`;
  if (isThin) found = changed ? `${changed} ${clearly} There is too little data to tell about the other ${nouns}.` : "there is too little data to tell.";
  return make("div", {}, make("p", {}, "Comparing ", first, " with ", second, `: ${found}`), smaller > 0 && gapTable(rows, sides, "compare"));
}

function ratingParts(pair, latest) {
  const { parts, leftOver } = timeline.ratings;
  const rows = [...parts[pair].entries()].filter(([, part]) => part[0] !== null).map(([i, part]) => {
    const { name, complaints } = data.topics[i];
    return {
      name,
      estimate: part,
      colour: part[1] > 0 ? GOOD : part[2] < 0 ? BAD : PLAIN,
      note: `${signed(part[0])} (${signed(part[1])} to ${signed(part[2])})`,
      opens: [latest.countOf(complaints), { ...complaints.query, ...latest.query }],
    };
  }).sort((a, b) => a.estimate[0] - b.estimate[0]);
  return [...rows, { name: "Left over", estimate: [leftOver[pair]], colour: PLAIN, note: signed(leftOver[pair]) }];
}

function showRatingChange(holder, isByPeriod) {
  const { pairs, means, total, sign, leftOver } = timeline.ratings;
  const [old, latest] = ["old", "new"].map((name) => choice(name).selectedIndex).sort((a, b) => a - b);
  const pair = pairs.findIndex(([a, b]) => a === old && b === latest);
  holder.hidden = !isByPeriod || pair < 0;
  if (holder.hidden) return;
  const [change, low, high] = total[pair].map(signed), isReal = sign[pair] !== 0;
  const mean = (p) => [opener(periods[p].size, periods[p].query, means[p].toFixed(2)), ` (${periods[p].name})`];
  const meaning = isReal
    ? `Of that, ${signed(total[pair][0] - leftOver[pair])} goes with changes in complaints, and ${signed(leftOver[pair])} is left over. These are associations.`
    : "That is within noise, so there is no change to explain.";
  $("p", holder).replaceChildren(make("span", {},
    "The mean rating went from ", mean(old), " to ", mean(latest), `: a change of ${change} ${data.stars} (${low} to ${high}). ${meaning}`));
  $("figure", holder).hidden = !isReal;
  if (!isReal) return;
  const rows = ratingParts(pair, periods[latest]);
  const cells = rows.map(({ name, note, opens }) => [name, opens ? opener(...opens, note) : note]);
  $(".as-table", holder).replaceChildren(table(["Topic", "Part of the change (interval)"], cells));
  drawIntervals($(".chart", holder), rows, `Part of the change, in ${data.stars}`);
}

// At first, the last two periods that can be compared, and each column's two largest values.
function offerSides() {
  const solid = periods.filter(({ isPartial, size }) => !isPartial && size >= data.thin);
  const lastTwo = (solid.length > 1 ? solid : periods).slice(-2);
  ["old", "new"].forEach((name, at) => {
    if (choice(name)) {
      fill(choice(name), periods.map(({ label, name: text }) => [label, text]));
      choice(name).value = lastTwo[at].label;
      for (const end of ["from", "to"]) choice(`${name}-${end}`).value = lastTwo[at].query[end];
      choice("date").value = lastTwo[1].query.from;
    }
    for (const groups of data.groups.filter(({ names }) => names.length > 1)) {
      fill(choice(`${name}:${groups.column}`), groupOptions(groups));
      choice(`${name}:${groups.column}`).value = groups.names.slice(0, 2).sort(collator.compare)[at];
    }
  });
}

function setUpComparison() {
  if (!comparison) return;
  offerSides();
  watchControls(comparison, () => {
    const way = choice("compare").value;
    for (const controls of $$("[data-way]", comparison)) controls.hidden = controls.dataset.way !== way;
    $(".conclusion", comparison).replaceChildren(comparisonResult(WAYS[way]()));
    if ($("#change")) showRatingChange($("#change"), way === "periods");
  });
}
