const STRENGTHS = ["Very negative", "Negative", "Neutral", "Positive", "Very positive"];
const MOST_SENTENCES = 3;
let loading;

function unpackOpinion([field, issue, similarity, isRequest, topic, sentiment, strength, confidence, term, expression, ...offsets]) {
  const [sentence, aspect, words, statement] = [0, 2, 4, 6].map((at) => offsets.slice(at, at + 2));
  issue = data.issues[issue]?.name;
  return { issue, similarity, isRequest, topic, sentiment, strength, confidence, term, expression, field, sentence, aspect, words, statement };
}

function loadQuotes() {
  return (loading ??= unpack("#quote-data").json().then(({ check, reviews }) => ({
    check,
    reviews: reviews.map(([row, id, rating, date, language, groups, questions, texts, opinions]) =>
      ({ row, id, rating, date, language, groups, questions: questions.map((at) => data.questions[at]), texts, opinions: opinions.map(unpackOpinion) })),
  })));
}

// An issue's quote marks the whole statement, which may reach past its sentence.
function asStatement(one) {
  const sentence = [Math.min(one.sentence[0], one.statement[0]), Math.max(one.sentence[1], one.statement[1])];
  return { ...one, sentence, words: one.statement };
}

const shade = (one) => (one.isRequest ? "request" : ["negative", "", "positive"][Math.sign(one.strength) + 1]);

const opinionTags = (opinions) => [...new Set(opinions.map((one) =>
  `${one.topic}: ${one.isRequest ? "request" : STRENGTHS[one.strength + 2].toLowerCase()}${one.issue ? ` (${one.issue})` : ""}`))].join("; ");

// What to quote of a match, as { field, span, opinions, hits }. The sentences that a search found come first.
function excerpts({ review, opinions, pattern, hitsOnly }) {
  const found = new Map(), hits = review.texts.map((text) => (pattern ? searchHits(pattern, text) : []));
  const excerpt = (field, span) => {
    const key = `${field} ${span}`;
    return found.get(key) ?? found.set(key, { field, span, opinions: [], hits: hits[field] }).get(key);
  };
  hits.forEach((own, field) => own.forEach((hit) => {
    const holding = opinions.find((one) => one.field === field && one.sentence[0] <= hit[0] && hit[1] <= one.sentence[1]);
    excerpt(field, holding?.sentence ?? sentenceAround(review.texts[field], hit));
  }));
  for (const one of opinions) {
    if (!hitsOnly || found.has(`${one.field} ${one.sentence}`)) excerpt(one.field, one.sentence).opinions.push(one);
  }
  if (!found.size) review.texts.forEach((text, field) => excerpt(field, sentenceAround(text, [0, 1])));
  return [...found.values()];
}

// Offsets count characters, and JavaScript's own indices do not.
const excerptText = (review, { field, span }) => [...review.texts[field]].slice(...span).join("").trim();

function highlighted(review, { field, span: [start, end], opinions, hits }) {
  const characters = [...review.texts[field]];
  const bounds = [...opinions.flatMap((one) => [...one.aspect, ...one.words]), ...hits.flat()];
  const cuts = [...new Set([start, ...bounds.filter((at) => at > start && at < end), end])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((stop, i) => {
    const covers = ([first, last]) => first !== null && first <= cuts[i] && stop <= last;
    const judging = opinions.find((one) => covers(one.words));
    let content = characters.slice(cuts[i], stop).join("");
    if (opinions.some((one) => covers(one.aspect))) content = make("b", { className: "aspect" }, content);
    if (hits.some(covers)) return make("mark", { className: "hit" }, content);
    return judging ? make("mark", { className: shade(judging) }, content) : content;
  });
  return [data.questions.length > 1 && make("span", { className: "question" }, review.questions[field]), pieces];
}

const reviewFacts = (review) =>
  [review.id ? `id ${review.id}` : `row ${review.row}`, review.rating === null ? "" : `rated ${review.rating}`, review.date, ...review.groups.flat()].filter(Boolean);

function quote(match) {
  const { review, opinions, pattern } = match;
  const lines = excerpts(match).slice(0, MOST_SENTENCES).map((one) =>
    make("p", {}, highlighted(review, one), " ", make("small", {}, opinionTags(one.opinions))));
  const facts = reviewFacts(review).map((fact) => shortened(fact, 60)).join(", ");
  const whole = make("details", {}, make("summary", {}, `Whole ${data.unit} (${facts})`));
  whole.addEventListener("toggle", () => whole.append(...review.texts.map((text, field) => {
    const own = opinions.filter((one) => one.field === field), hits = pattern ? searchHits(pattern, text) : [];
    return make("p", { className: "whole" }, highlighted(review, { field, span: [0, text.length], opinions: own, hits }));
  })), { once: true });
  return make("li", {}, lines, whole);
}
