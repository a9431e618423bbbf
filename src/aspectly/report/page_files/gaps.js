// A subject is an issue, or one side of a topic. A side of a comparison is { name, size, query }.
const ROWS_AT_FIRST = 10;
const topicSubjects = (side) => rankedTopics.map((topic) => topic[side]);
const topicSides = [...topicSubjects("complaints"), ...topicSubjects("praise")];
const shareCell = (subject, side, count) =>
  opener(count, { ...subject.query, ...side.query }, percent(count / side.size), " ", make("small", {}, `(${grouped(count)})`));

// Whether a rise in a subject is good news or bad.
const moodOf = ({ kind }, sign) => (kind === "request" ? "" : (kind === "praise") === sign > 0 ? "better" : "worse");

// Rows are { subject, counts, sign, verdict }, with a count for each side. Clear gaps come first, the widest on top.
function gapTable(rows, sides, place) {
  const gap = ({ counts }) => Math.abs(counts[0] / sides[0].size - counts[1] / sides[1].size);
  const clear = rows.filter(({ sign }) => sign).length, showsAll = view.getAll("all").includes(place);
  const shown = rows.toSorted((a, b) => Math.abs(b.sign) - Math.abs(a.sign) || gap(b) - gap(a)).slice(0, showsAll ? Infinity : Math.min(clear, ROWS_AT_FIRST));
  const cells = shown.map(({ subject, counts, sign, verdict }) => [
    [subject.name, " ", make("small", {}, subject.kind)],
    ...sides.map((side, at) => shareCell(subject, side, counts[at])),
    sign ? make("span", { className: moodOf(subject, sign) }, `${sign > 0 ? "▲" : "▼"}\u00a0${verdict}`) : make("small", {}, "not clear"),
  ]);
  const heads = sides.map((side) => [shortened(side.name, 60), make("br"), opener(side.size, side.query, make("small", {}, counted(side.size)))]);
  const onclick = ({ target }) => {
    const section = target.closest("section");
    go({ all: [...view.getAll("all"), place] }, { replaces: true });
    $(".conclusion .skip", section).focus();
  };
  return make("div", { className: "gaps" },
    shown.length > 0 && table([rows[0].subject.query.issue ? "Issue" : "Topic", ...heads, "Gap"], cells),
    clear > shown.length && make("span", { className: "note" }, `Left out: ${grouped(clear - shown.length)} with a smaller gap. `),
    rows.length > shown.length && make("button", { className: "action", onclick }, `Show all ${grouped(rows.length)}`));
}
