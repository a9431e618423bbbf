const GROUPS_AT_FIRST = 12;

const groupQuery = (column, side, g, i) => ({ topic: data.topics[i], polarity: side, [`group${column}`]: g });

const groupMark = (groups, g, sign) => (groups.sizes[g] < data.thin ? "*" : [" ▼", "", " ▲"][sign + 1]);

function groupCell(groups, column, side, g, i) {
  const { counts, share, sign } = groups[side];
  return opener(counts[g][i], groupQuery(column, side, g, i), percent(share[g][i][0]) + groupMark(groups, g, sign[g][i]), make("small", {}, range(share[g][i])));
}

function groupMatrix(groups, column, side, shown) {
  const size = (g) => opener(groups.sizes[g], { [`group${column}`]: g }, grouped(groups.sizes[g]));
  const rows = shown.map((g) =>
    [shortened(groups.names[g], 70), size(g), ...rankedTopics.map((i) => groupCell(groups, column, side, g, i))]);
  const matrix = table([groups.column, `All ${data.unit}s`, ...rankedTopics.map((i) => shortened(data.topics[i], 24))], rows);
  const solid = shown.filter((g) => groups.sizes[g] >= data.thin);
  const most = Math.max(0.01, ...solid.flatMap((g) => rankedTopics.map((i) => groups[side].share[g][i][0])));
  const hue = side === "praise" ? "86 180 233" : "240 160 75";
  shown.forEach((g, at) => {
    const row = matrix.tBodies[0].rows[at];
    if (!solid.includes(g)) return row.classList.add("thin");
    for (const i of rankedTopics) row.cells[i + 2].style.background = `rgb(${hue} / ${groups[side].share[g][i][0] / most})`;
  });
  return matrix;
}

function groupConclusion(groups, column, side, g) {
  if (groups.sizes[g] < data.thin) return [make("p", {}, `This group has only ${counted(groups.sizes[g])}: too few to say.`)];
  if (data.reviews - groups.sizes[g] < data.thin) return [make("p", {}, `Too few ${data.unit}s are outside this group to compare it.`)];
  const { counts, share, rest, gap, sign } = groups[side];
  const better = side === "praise" ? 1 : -1;
  const line = (heading, wanted) => {
    const topics = rankedTopics.filter((i) => sign[g][i] === wanted).sort((a, b) => Math.abs(gap[g][b][0]) - Math.abs(gap[g][a][0]));
    const items = topics.flatMap((i, at) => [
      `${at ? ", " : ""}${data.topics[i]} (`,
      opener(counts[g][i], groupQuery(column, side, g, i), percent(share[g][i][0])),
      ` against ${percent(rest[g][i])})`,
    ]);
    return make("p", {}, make("b", {}, heading), items.length ? items : "no topic, clearly", ".");
  };
  const [less, more] = side === "praise" ? ["less praise", "more praise"] : ["more complaints", "fewer complaints"];
  return [line(`Trails the rest, with ${less}, on: `, -better), line(`Beats the rest, with ${more}, on: `, better)];
}

function drawGroup(element, groups, column, side, g) {
  const { counts, share, rest, gap, sign } = groups[side];
  const colours = side === "praise" ? [BAD, PLAIN, GOOD] : [GOOD, PLAIN, BAD];
  const rows = rankedTopics.map((i) => ({
    name: data.topics[i],
    estimate: gap[g][i].map((value) => 100 * value),
    colour: colours[sign[g][i] + 1],
    note: `${percent(share[g][i][0])} against ${percent(rest[g][i])}`,
    opens: [counts[g][i], groupQuery(column, side, g, i)],
  })).sort((a, b) => b.estimate[0] - a.estimate[0]);
  return drawIntervals(element, rows, "Points above the rest's share");
}

function setUpGroups(section, column) {
  const groups = data.groups[column], picker = $("[name=group]", section);
  if (!picker) return;
  let most = GROUPS_AT_FIRST;
  fill(picker, groups.names.map((name, g) => [g, `${shortened(name, 70)} (${grouped(groups.sizes[g])})`]));
  const update = () => {
    const side = $("[name=side]", section).value, g = Number(picker.value);
    const shown = [...groups.names.keys()].filter((other) => other < most || other === g);
    $(".conclusion", section).replaceChildren(...groupConclusion(groups, column, side, g));
    $(".matrix", section).replaceChildren(groupMatrix(groups, column, side, shown));
    $(".more", section).hidden = most >= groups.names.length;
    $(".more", section).textContent = `Show more of the ${grouped(groups.names.length)} groups`;
    $(".chart", section).hidden = groups.sizes[g] < data.thin;
    return $(".chart", section).hidden || drawGroup($(".chart", section), groups, column, side, g);
  };
  section.onchange = update;
  $(".more", section).onclick = () => {
    most *= 3;
    update();
  };
  return update();
}
