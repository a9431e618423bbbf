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

function unpackOpinion([field, topic, sentiment, strength, confidence, term, expression, ...offsets]) {
  const [sentence, aspect, words] = [0, 2, 4].map((at) => offsets.slice(at, at + 2));
  return { topic, sentiment, strength, confidence, term, expression, field, sentence, aspect, words };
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
    if (judging) return make("mark", { className: ["negative", "", "positive"][Math.sign(judging.strength) + 1] }, piece);
    return opinions.some((one) => covers(one.aspect)) ? make("b", { className: "aspect" }, piece) : piece;
  });
}

function quote(review, opinions) {
  const sentences = new Map();
  for (const one of opinions) {
    const key = `${one.field} ${one.sentence}`;
    sentences.set(key, [...(sentences.get(key) ?? []), one]);
  }
  const lines = [...sentences.values()].slice(0, 3).map((ones) => {
    const tags = new Set(ones.map((one) => `${one.topic}: ${STRENGTHS[one.strength + 2].toLowerCase()}`));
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

function opinionTest({ topic, polarity, term, expression, praises }) {
  const side = { complaints: -1, praise: 1 }[polarity];
  return (one) =>
    (!topic || one.topic === topic) &&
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
  const best = (opinions) => opinions.reduce((most, one) => Math.max(most, one.confidence + Boolean(one.expression)), 0);
  matches = reviews.filter(reviewTest(query))
    .map((review) => ({ review, opinions: review.opinions.filter(fits) }))
    .filter(({ opinions }) => opinions.length || !(query.topic || query.polarity))
    .map((match) => ({ ...match, confidence: best(match.opinions) }))
    .sort((a, b) => b.confidence - a.confidence);
  let heading = counted(matches.length);
  if (data.sampled && exactCount === undefined) heading += ` in a sample of ${grouped(reviews.length)}`;
  else if (data.sampled) heading = `${counted(exactCount)}; a sample of ${grouped(matches.length)} is quoted`;
  $("#quote-count").textContent = heading;
  const words = narrowing.term ?? narrowing.expression;
  $("#narrowed").textContent = words ? `Only “${words}”.` : "";
  $("#quote-list").replaceChildren();
  showMore();
}

function openQuotes(count, { term, expression, praises, ...query }) {
  narrowing = { term, expression, praises };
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
    if (["topic", "polarity"].includes(target.name)) narrowing = {};
    search();
  });
  dialog.addEventListener("click", ({ target, offsetX }) => target === dialog && offsetX < 0 && dialog.close());
  $("#more-quotes").onclick = showMore;
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-query]");
    if (button) openQuotes(Number(button.dataset.count), JSON.parse(button.dataset.query));
  });
}
