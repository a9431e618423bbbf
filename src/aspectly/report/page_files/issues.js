const GROUPS_PER_ISSUE = 8;

function issueGroups(issue, column) {
  const groups = data.groups[column], { counts, signs } = issue.groups[column], all = [...groups.names.keys()];
  if (all.length < 2) return [];
  const rest = (g) => (issue.count - counts[g]) / (data.reviews - groups.sizes[g]);
  const clearGap = (g) => (signs[g] ? Math.abs(counts[g] / groups.sizes[g] - rest(g)) : 0);
  const rows = all.toSorted((a, b) => clearGap(b) - clearGap(a) || counts[b] - counts[a]).slice(0, GROUPS_PER_ISSUE).map((g) => {
    const query = { ...issue.query, ...groupSide(groups, g).query }, own = share(counts[g], groups.sizes[g]);
    return [
      groupLink(groups, g),
      opener(counts[g], query, grouped(counts[g])),
      opener(counts[g], query, `${percent(own[0])}${groupMark(signs[g])} `, make("small", {}, range(own))),
      Number.isNaN(rest(g)) ? "" : percent(rest(g)),
    ];
  });
  const part = rows.length < all.length ? ` Of ${grouped(all.length)} groups, those that differ most are shown, then those that have it most.` : "";
  return [
    make("h3", {}, `By ${groups.column}`),
    table(["Group", "Count", "Share", "The rest"], rows),
    make("p", { className: "note" }, `▲ and ▼ are clearly above or below the rest.${part}`),
  ];
}

// Hundreds of charts would be slow, so each is drawn when its issue is first opened.
function setUpIssues() {
  const waiting = new Map(data.issues.map((issue) => [`issue:${issue.name}`, issue]));
  watch(["open"], () => {
    for (const name of view.getAll("open").filter((one) => waiting.has(one))) {
      const issue = waiting.get(name), panel = places.get(name);
      waiting.delete(name);
      $(".by-group", panel).append(...data.groups.flatMap((_, column) => issueGroups(issue, column)));
      if (!$(".history", panel)) continue;
      drawHistory($(".history", panel), [issue], 200);
      for (const figure of $$(".close-up", panel)) drawCloseUp(figure, issue);
    }
  });
}
