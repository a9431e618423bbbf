const GROUPS_AT_FIRST = 12;
const groupMark = (sign) => [" ▼", "", " ▲"][sign + 1];
const groupSide = ({ column, names, sizes }, g) => ({ name: names[g], size: sizes[g], query: { [`in:${column}`]: names[g] } });
const restSide = ({ column, names, sizes }, g) => ({ name: "The rest", size: data.reviews - sizes[g], query: { [`outside:${column}`]: names[g] } });
const inNameOrder = ({ names }) => [...names.keys()].sort((a, b) => collator.compare(names[a], names[b]));
const groupOptions = (groups) => inNameOrder(groups).map((g) => [groups.names[g], `${shortened(groups.names[g], 70)} (${grouped(groups.sizes[g])})`]);

function groupLink({ column, names }, g) {
  const wanted = new URLSearchParams({ [`group:${column}`]: names[g], [`find:${column}`]: "", at: `by:${column}` });
  return make("a", { href: `#${wanted}` }, shortened(names[g], 70));
}

function groupMatrix(column, side, chosen, others) {
  const groups = data.groups[column], subjects = topicSubjects(side);
  const own = (g) => ({ ...groupSide(groups, g), g, counts: subjects.map((one) => one.groups[column].counts[g]) });
  const rest = { ...restSide(groups, chosen), counts: subjects.map((one) => one.count - one.groups[column].counts[chosen]) };
  const rows = [own(chosen), rest, ...others.map(own)].filter(({ size }) => size);
  const matrix = table([groups.column, `All ${data.unit}s`, ...subjects.map((one) => shortened(one.name, 24))], rows.map((row) => [
    others.includes(row.g) ? groupLink(groups, row.g) : shortened(row.name, 70),
    opener(row.size, row.query, grouped(row.size)),
    ...subjects.map((one, i) => opener(row.counts[i], { ...one.query, ...row.query },
      percent(row.counts[i] / row.size) + groupMark(one.groups[column].signs[row.g] ?? 0), make("small", {}, range(share(row.counts[i], row.size))))),
  ]));
  const most = Math.max(0.01, ...rows.filter(({ size }) => size >= data.thin).flatMap(({ counts, size }) => counts.map((count) => count / size)));
  rows.forEach(({ counts, size }, at) => {
    const row = $("tbody", matrix).rows[at];
    if (size < data.thin) return row.classList.add("thin");
    counts.forEach((count, i) => (row.cells[i + 2].style.background = `rgb(var(--${side}-shade) / ${count / size / most})`));
  });
  return matrix;
}

function groupConclusion(column, g) {
  const groups = data.groups[column], sides = [groupSide(groups, g), restSide(groups, g)];
  // Overall and Other are not ranked, but a group may differ in nothing else.
  const topics = data.topics.flatMap(({ complaints, praise }) => [complaints, praise]);
  const tables = Object.entries({ issues: data.issues, topics }).flatMap(([what, subjects]) => {
    const rows = subjects.map((subject) => {
      const { counts, signs } = subject.groups[column];
      return { subject, counts: [counts[g], subject.count - counts[g]], sign: signs[g], verdict: signs[g] > 0 ? "more" : "fewer" };
    }).filter(({ sign }) => sign);
    return rows.length ? [gapTable(rows, sides, `${what}:${groups.column}`)] : [];
  });
  const name = [make("b", {}, groups.names[g]), " (", opener(groups.sizes[g], sides[0].query, counted(groups.sizes[g])), ")"];
  if (tables.length) return [make("p", {}, name, " differs from the rest by more than chance would explain on these:"), ...tables];
  if (!groups.isTested[g]) return [make("p", {}, "There is too little data to compare ", name, " with the rest.")];
  return [make("p", {}, name, " does not differ from the rest by more than chance would explain.")];
}

function drawGroup(figure, column, side, g) {
  const groups = data.groups[column], own = groupSide(groups, g), rest = restSide(groups, g);
  const colours = side === "praise" ? [BAD, PLAIN, GOOD] : [GOOD, PLAIN, BAD];
  const gap = ({ estimate, others }) => estimate[0] - others;
  const rows = topicSubjects(side).map(({ name, count, query, groups: { [column]: { counts, signs } } }) => {
    const others = (count - counts[g]) / rest.size;
    return {
      name: name + groupMark(signs[g]),
      estimate: share(counts[g], own.size),
      others,
      isClear: signs[g] !== 0,
      colour: colours[signs[g] + 1],
      note: `${percent(counts[g] / own.size)} against ${percent(others)}`,
      opens: [counts[g], { ...query, ...own.query }],
    };
  }).sort((a, b) => b.isClear - a.isClear || Math.abs(gap(b)) - Math.abs(gap(a))).slice(0, ROWS_AT_FIRST).sort((a, b) => gap(b) - gap(a));
  figure.hidden = !rest.size || !rows.length;
  if (figure.hidden) return;
  $(".legend", figure).replaceChildren(...legend([[shortened(own.name, 60), PLAIN], ["Clearly worse", BAD], ["Clearly better", GOOD]]), "◆ The rest");
  const theRest = { mode: "markers", x: rows.map(({ others }) => others), y: [...rows.keys()], marker: { symbol: "diamond", size: 9 }, hoverinfo: "skip" };
  drawIntervals($(".chart", figure), rows, `Share with ${side}`, { tickformat: ".1~%" }, theRest);
}

function setUpGroups(section, column) {
  const groups = data.groups[column], ordered = inNameOrder(groups);
  const [picker, finder, sides] = ["group", "find", "side"].map((key) => $(`[name^="${key}:"]`, section));
  if (!picker) return;
  fill(picker, groupOptions(groups));
  const notable = groups.notable.map((name) => groups.names.indexOf(name));
  picker.value = groups.names[notable[0] ?? 0];
  if (notable.length && groups.names.length > 2) {
    const links = notable.slice(0, GROUPS_AT_FIRST).map((g, at) => [at ? ", " : "", groupLink(groups, g)]), more = notable.length - links.length;
    $(".notable", section).append(make("span", {}, "Something is clearly said more often in: ", links, more ? `, and ${grouped(more)} more.` : "."));
  }
  let most = GROUPS_AT_FIRST;
  const list = () => {
    const g = groups.names.indexOf(picker.value), wanted = folded(finder.value).trim();
    const found = ordered.filter((other) => folded(groups.names[other]).includes(wanted)), others = found.filter((other) => other !== g);
    $(".found", section).replaceChildren(...(!wanted ? [] : found.length ? found.slice(0, GROUPS_AT_FIRST).map((other) => groupLink(groups, other)) : ["No group has that in its name."]));
    $(".matrix", section).replaceChildren(groupMatrix(column, sides.value, g, others.slice(0, most)));
    $(".more", section).hidden = most >= others.length;
    $(".more", section).textContent = `Show more of the ${grouped(found.length)} groups`;
  };
  $(".more", section).onclick = () => {
    most *= 3;
    list();
  };
  watchControls(section, () => {
    const g = groups.names.indexOf(picker.value);
    $(".conclusion", section).replaceChildren(...groupConclusion(column, g));
    drawGroup($("figure", section), column, sides.value, g);
    list();
  });
}
