const KIND_COLOURS = { problem: BAD, praise: GOOD, request: "#8a4a96" };

function issueGroups(issue, shown, column) {
  const groups = data.groups[column];
  if (groups.names.length < 2) return [];
  const rows = shown.map(([g, count, share, rest, sign]) => {
    const query = { issue, [`group${column}`]: g };
    return [
      shortened(groups.names[g], 70),
      opener(count, query, grouped(count)),
      opener(count, query, `${percent(share[0])}${groupMark(groups, g, sign)} `, make("small", {}, range(share))),
      rest === null ? "" : percent(rest),
    ];
  });
  const part = shown.length < groups.names.length ? ` Of ${grouped(groups.names.length)} groups, those that differ most are shown, then the largest.` : "";
  return [
    make("h3", {}, `By ${groups.column}`),
    make("div", { className: "scroll" }, table(["Group", "Count", "Share", "The rest"], rows)),
    make("p", { className: "note" }, `▲ and ▼ are clearly above or below the rest. * is too thin to judge by.${part}`),
  ];
}

// Hundreds of charts would be slow, so each is drawn when its issue is first opened.
function setUpIssues() {
  for (const details of document.querySelectorAll("[data-issue]")) {
    details.addEventListener("toggle", () => {
      const issue = Number(details.dataset.issue), { kind, groups, history } = data.issues[issue];
      $(".by-group", details).append(...groups.flatMap((shown, column) => issueGroups(issue, shown, column)));
      const series = { name: "Share", color: KIND_COLOURS[kind], query: { issue }, ...history };
      if ($(".chart", details)) drawSeries($(".chart", details), $(".history", details), [series], 200);
    }, { once: true });
  }
}

function setUpCopy() {
  const button = $("#copy");
  if (!button) return;
  button.onclick = async () => {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText($("#advice").textContent);
    } catch {
      // A notebook's frame and a page served over plain HTTP have no clipboard API.
      getSelection().selectAllChildren($("#advice"));
      isCopied = document.execCommand("copy");
    }
    button.textContent = isCopied ? "Copied" : "Selected: copy it with your keyboard";
  };
}
