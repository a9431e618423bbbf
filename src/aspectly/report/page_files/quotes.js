const STRENGTHS = ["Very negative", "Negative", "Neutral", "Positive", "Very positive"];
// Each polarity filter, with the sentiments that it takes: a strength plus 3, or 6 for mixed.
const POLARITY_FILTERS = {
  complaints: ["All complaints", [1, 2, 6]],
  praise: ["All praise", [4, 5, 6]],
  ...Object.fromEntries([...STRENGTHS, "Mixed"].map((name, at) => [at + 1, [name, [at + 1]]])),
};
const PAGE = 30;
const dialog = $("#quotes");
const controls = [...dialog.querySelectorAll("[name]")];
let loading, matches, narrowing;

function unpackOpinion([field, issue, similarity, isRequest, topic, sentiment, strength, confidence, term, expression, ...offsets]) {
  const [sentence, aspect, words, statement] = [0, 2, 4, 6].map((at) => offsets.slice(at, at + 2));
  return { issue, similarity, isRequest, topic, sentiment, strength, confidence, term, expression, field, sentence, aspect, words, statement };
}

// An issue's quote marks the whole statement, which may reach past its sentence.
function asStatement(one) {
  const sentence = [Math.min(one.sentence[0], one.statement[0]), Math.max(one.sentence[1], one.statement[1])];
  return { ...one, sentence, words: one.statement };
}

const shade = (one) => (one.isRequest ? "request" : ["negative", "", "positive"][Math.sign(one.strength) + 1]);

function opinionTag(one) {
  const issue = one.issue === null ? "" : ` (${data.issues[one.issue].name})`;
  return `${one.topic}: ${one.isRequest ? "request" : STRENGTHS[one.strength + 2].toLowerCase()}${issue}`;
}

function loadQuotes() {
  return (loading ??= unpack("#quote-data").json().then(({ check, reviews }) => ({
    check,
    reviews: reviews.map(([row, id, rating, date, groups, texts, opinions]) =>
      ({ row, id, rating, date, groups, texts, opinions: opinions.map(unpackOpinion) })),
  })));
}

function highlighted(text, opinions, [start, end]) {
  // Offsets count characters, and JavaScript's own indices do not.
  const characters = [...text];
  const bounds = opinions.flatMap((one) => [...one.aspect, ...one.words]).filter((at) => at > start && at < end);
  const cuts = [...new Set([start, ...bounds, end])].sort((a, b) => a - b);
  return cuts.slice(1).map((stop, i) => {
    const covers = ([first, last]) => first !== null && first <= cuts[i] && stop <= last;
    const piece = characters.slice(cuts[i], stop).join("");
    const judging = opinions.find((one) => covers(one.words));
    const content = opinions.some((one) => covers(one.aspect)) ? make("b", { className: "aspect" }, piece) : piece;
    return judging ? make("mark", { className: shade(judging) }, content) : content;
  });
}

function quote(review, opinions) {
  const sentences = new Map();
  for (const one of opinions) {
    const key = `${one.field} ${one.sentence}`;
    sentences.set(key, [...(sentences.get(key) ?? []), one]);
  }
  const lines = [...sentences.values()].slice(0, 3).map((ones) => {
    const tags = new Set(ones.map(opinionTag));
    const words = highlighted(review.texts[ones[0].field], ones, ones[0].sentence);
    return make("p", {}, words, " ", make("small", {}, [...tags].join("; ")));
  });
  const rating = review.rating === null ? "" : `rated ${review.rating}`;
  const facts = [review.id ? `id ${review.id}` : `row ${review.row}`, rating, review.date, ...review.groups.flat()];
  const summary = `Whole ${data.unit} (${facts.filter(Boolean).map((fact) => shortened(fact, 60)).join(", ")})`;
  const whole = make("details", {}, make("summary", {}, summary));
  whole.addEventListener("toggle", () => whole.append(...review.texts.map((text, field) =>
    make("p", { className: "whole" }, highlighted(text, opinions.filter((one) => one.field === field), [0, text.length])),
  )), { once: true });
  return make("li", {}, lines.length ? lines : make("p", {}, shortened(review.texts.join(" "), 300)), whole);
}

function reviewTest(query) {
  const search = query.search?.toLowerCase();
  const groupTests = data.groups.map(({ names }, column) => {
    const chosen = query[`group${column}`];
    if (chosen === undefined) return () => true;
    const listed = new Set(names.slice(0, data.mostGroups));
    const isPooled = Number(chosen) === data.mostGroups;
    return ({ groups }) => groups[column].some((name) => (isPooled ? !listed.has(name) : name === names[chosen]));
  });
  return (review) =>
    groupTests.every((test) => test(review)) &&
    (!query.from || (review.date && review.date >= query.from)) &&
    (!query.to || (review.date && review.date <= query.to)) &&
    (!search || review.texts.some((text) => text.toLowerCase().includes(search)));
}

function opinionTest({ topic, issue, polarity, term, expression, praises }) {
  const side = { complaints: -1, praise: 1 }[polarity];
  return (one) =>
    (!topic || one.topic === topic) &&
    (!issue || one.issue === Number(issue)) &&
    (!polarity || POLARITY_FILTERS[polarity][1].includes(one.sentiment)) &&
    (!side || Math.sign(one.strength) === side) &&
    (!term || one.term === term) &&
    (!expression || one.expression === expression) &&
    (praises === undefined || Math.sign(one.strength) === (praises ? 1 : -1));
}

function showMore() {
  const list = $("#quote-list");
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map((x) => quote(x.review, x.opinions)));
  $("#more-quotes").hidden = list.children.length === matches.length;
}

async function search(exactCount) {
  const { reviews } = await loadQuotes();
  const query = { ...narrowing, ...Object.fromEntries(controls.filter((x) => x.value).map((x) => [x.name, x.value])) };
  const fits = opinionTest(query);
  const merit = (one) => (query.issue ? one.similarity : one.confidence + Boolean(one.expression));
  const best = (opinions) => opinions.reduce((most, one) => Math.max(most, merit(one)), -1);
  matches = reviews.filter(reviewTest(query))
    .map((review) => ({ review, opinions: review.opinions.filter(fits).map((one) => (query.issue ? asStatement(one) : one)) }))
    .filter(({ opinions }) => opinions.length || !(query.topic || query.issue || query.polarity))
    .map((match) => ({ ...match, merit: best(match.opinions) }))
    .sort((a, b) => b.merit - a.merit);
  let heading = counted(matches.length);
  if (data.sampled && exactCount === undefined) heading += ` in a sample of ${grouped(reviews.length)}`;
  else if (data.sampled) heading = `${counted(exactCount)}; a sample of ${grouped(matches.length)} is quoted`;
  $("#quote-count").textContent = heading;
  const words = narrowing.term ?? narrowing.expression;
  $("#narrowed").textContent = words ? `Only “${words}”.` : query.issue ? "The most typical come first." : "";
  $("#shaded").textContent = query.issue ? "words that state the issue" : "words that judge it";
  $("#quote-list").replaceChildren();
  showMore();
}

// The issue filter offers the issues of the chosen topic, or all.
function listIssues(topic) {
  const select = $("[name=issue]", dialog);
  if (!select) return;
  const chosen = select.value;
  const listed = [...data.issues.entries()].filter(([, one]) => !topic || one.topic === topic);
  fill(select, [["", "Any"], ...listed.map(([at, one]) => [at, `${one.name} (${one.kind})`])]);
  select.value = listed.some(([at]) => String(at) === chosen) ? chosen : "";
}

function openQuotes(count, { term, expression, praises, ...query }) {
  narrowing = { term, expression, praises };
  listIssues(query.topic);
  for (const control of controls) control.value = query[control.name] ?? "";
  $("#quote-count").textContent = "Loading…";
  $("#quote-list").replaceChildren();
  dialog.showModal();
  dialog.scrollTop = 0;
  search(count);
}

function setUpQuotes() {
  const any = ["", "Any"];
  fill($("[name=topic]", dialog), [any, ...data.topics.map((name) => [name, name])]);
  const polarities = ["complaints", "praise", 1, 2, 3, 4, 5, 6];
  fill($("[name=polarity]", dialog), [any, ...polarities.map((key) => [key, POLARITY_FILTERS[key][0]])]);
  data.groups.forEach(({ names }, at) => fill($(`[name=group${at}]`, dialog), [any, ...names.entries()]));
  dialog.addEventListener("input", ({ target }) => {
    if (["topic", "issue", "polarity"].includes(target.name)) narrowing = {};
    if (target.name === "topic") listIssues(target.value);
    search();
  });
  dialog.addEventListener("click", ({ target, offsetX }) => target === dialog && offsetX < 0 && dialog.close());
  $("#more-quotes").onclick = showMore;
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-query]");
    if (button) openQuotes(Number(button.dataset.count), JSON.parse(button.dataset.query));
  });
}
