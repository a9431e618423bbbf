// Each polarity filter, with the sentiments that it takes: a strength plus 3, or 6 for mixed.
const POLARITY_FILTERS = new Map([
  ["complaints", ["All complaints", [1, 2, 6]]],
  ["praise", ["All praise", [4, 5, 6]]],
  ...[...STRENGTHS, "Mixed"].map((name, at) => [name.toLowerCase(), [name, [at + 1]]]),
]);
const PAGE = 30;
const dialog = $("#quotes");
const filterControls = new Map($$("[name]", dialog).map((control) => [control.name, control]));
// Each key of the address that narrows the quotes, with its name for a reader.
const FILTERS = new Map([
  ...["Search", "Topic", "Issue", "Polarity", "Term", "Expression", "Rated", "Language", "From", "To"].map((name) => [name.toLowerCase(), name]),
  ...data.groups.flatMap(({ column }) => [[`in:${column}`, column], [`outside:${column}`, `${column} other than`]]),
]);
const NO_COUNT = { count: "", of: "" };
const NO_FILTERS = { ...Object.fromEntries([...FILTERS.keys()].map((key) => [key, ""])), ...NO_COUNT };
let matches = [];

const filtersInUse = () => [...FILTERS.keys()].filter((key) => view.get(key));
const filterWords = (key) => `${FILTERS.get(key)}: ${view.get(key)}`;

function groupTest({ names }, column, name) {
  const listed = new Set(names.slice(0, data.mostGroups)), isPooled = name === names[data.mostGroups];
  return ({ groups }) => groups[column].some((own) => (isPooled ? !listed.has(own) : own === name));
}

function reviewTest(query, pattern) {
  const groupTests = data.groups.flatMap((groups, column) => ["in", "outside"].map((side) => {
    const name = query[`${side}:${groups.column}`], isIn = groupTest(groups, column, name);
    return (review) => !name || isIn(review) === (side === "in");
  }));
  const [lowest, highest] = query.rated?.split(" to ").map(Number) ?? [];
  return (review) =>
    groupTests.every((test) => test(review)) &&
    (!query.rated || (review.rating !== null && review.rating >= lowest && review.rating < highest + 1)) &&
    (!query.language || review.language === query.language) &&
    (!query.from || (review.date && review.date >= query.from)) &&
    (!query.to || (review.date && review.date <= query.to)) &&
    (!pattern || (review.folded ??= review.texts.map(folded)).some((text) => text.search(pattern) >= 0));
}

function opinionTest({ topic, issue, polarity, term, expression }) {
  const side = { complaints: -1, praise: 1 }[polarity];
  return (one) =>
    (!topic || one.topic === topic) &&
    (!issue || one.issue === issue) &&
    (!polarity || POLARITY_FILTERS.get(polarity)?.[1].includes(one.sentiment)) &&
    (!side || Math.sign(one.strength) === side) &&
    (!term || one.term === term) &&
    (!expression || one.expression === expression);
}

function matching(reviews, query) {
  const pattern = searchPattern(query.search ?? ""), fits = opinionTest(query);
  const needsOpinion = query.topic || query.issue || query.polarity || query.term || query.expression;
  const merit = (one) => (query.issue ? one.similarity : one.confidence + Boolean(one.expression));
  return reviews.filter(reviewTest(query, pattern))
    .map((review) => {
      const opinions = review.opinions.filter(fits).map((one) => (query.issue ? asStatement(one) : one));
      return { review, opinions, pattern, hitsOnly: pattern && !needsOpinion, merit: opinions.reduce((most, one) => Math.max(most, merit(one)), -1) };
    })
    .filter(({ opinions }) => opinions.length || !needsOpinion)
    .sort((a, b) => b.merit - a.merit);
}

function showMore() {
  const list = $("#quote-list");
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map(quote));
  $("#more-quotes").hidden = $("#quotes-cut").hidden = list.children.length === matches.length;
  $("#quotes-cut").textContent = `These are the first ${grouped(list.children.length)} of ${grouped(matches.length)}.`;
}

function countWords(sample) {
  if (!data.sampled) return counted(matches.length);
  // A link's count holds only for the run that it was made in.
  const isExact = view.get("of") === String(data.reviews);
  if (isExact) return `${counted(Number(view.get("count")))}; a sample of ${grouped(matches.length)} is quoted`;
  return `${counted(matches.length)} in a sample of ${grouped(sample)}`;
}

async function listQuotes() {
  const { reviews } = await loadQuotes();
  matches = matching(reviews, Object.fromEntries(view));
  $("#quote-count").textContent = countWords(reviews.length);
  $("#typical-first").hidden = !view.has("issue");
  $("#search-help").hidden = !view.has("search");
  $("#shaded").textContent = view.has("issue") ? "words that state the issue" : "words that judge it";
  $("#quote-list").replaceChildren();
  showMore();
}

function showFilters() {
  // The issue filter offers the issues of the chosen topic, or all.
  const listed = data.issues.filter((one) => !view.has("topic") || one.topic === view.get("topic"));
  if (data.issues.length) fill(filterControls.get("issue"), [["", "Any"], ...listed.map((one) => [one.name, `${one.name} (${one.kind})`])]);
  for (const [key, control] of filterControls) setControl(control, view.get(key) ?? "");
  const unseen = filtersInUse().filter((key) => filterControls.get(key)?.value !== view.get(key));
  $("#chips").replaceChildren(...unseen.map((key) => make("button", {
    className: "action chip",
    ariaLabel: `Clear the filter ${filterWords(key)}`,
    onclick: () => {
      go({ [key]: "", ...NO_COUNT });
      $("#close-quotes").focus();
    },
  }, `${shortened(filterWords(key), 80)} ×`)));
  $("#filters-in-words").textContent = filtersInUse().map(filterWords).join("; ");
}

function showQuotes() {
  if (!view.has("quotes")) return dialog.close();
  showFilters();
  if (!dialog.open) {
    $("#quote-count").textContent = "Loading…";
    $("#quote-list").replaceChildren();
    dialog.showModal();
    dialog.scrollTop = 0;
  }
  listQuotes();
}

function openQuotes(count, query) {
  go({ quotes: 1, ...NO_FILTERS, ...query, ...(data.sampled && { count, of: data.reviews }) });
}

function setUpQuotes() {
  const offer = (key, options) => fill(filterControls.get(key), [["", "Any"], ...options]);
  offer("topic", data.topics.map(({ name }) => name));
  offer("polarity", [...POLARITY_FILTERS].map(([key, [name]]) => [key, name]));
  for (const { column, names } of data.groups) offer(`in:${column}`, names.toSorted(collator.compare));
  dialog.addEventListener("input", ({ target }) => {
    // Another topic has other issues and terms.
    const stale = target.name === "topic" && target.value && { issue: "", term: "", expression: "" };
    goByControl(target, { ...stale, ...NO_COUNT });
  });
  const close = () => go({ quotes: "", ...NO_FILTERS });
  dialog.addEventListener("close", () => dialog.open || close());
  dialog.addEventListener("click", ({ target, offsetX }) => target === dialog && offsetX < 0 && close());
  $("#close-quotes").onclick = close;
  $("#clear-filters").onclick = () => go(NO_FILTERS);
  $("#more-quotes").onclick = showMore;
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-query]");
    if (button) openQuotes(Number(button.dataset.count), JSON.parse(button.dataset.query));
  });
  watch(["quotes", ...Object.keys(NO_FILTERS)], showQuotes);
}
