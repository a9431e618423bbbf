// One typed review, its opinions, and why each was found.
import { attempt, call, html, state, turns, update } from "./common.js";

const STRENGTHS = ["very negative", "negative", "neutral", "positive", "very positive"];
const PAUSE_MS = 250;
const KINDS = { request: "request", problem: "negative, a problem" };
const nextAnswer = turns();
let timer;

const shade = (one) => (one.kind === "request" ? "request" : one.polarity);

const explain = (opinion) => attempt("It was not explained.", async () => {
  const isLatest = nextAnswer(), { text, opinions } = state.tried;
  const answer = await call("POST", "explain", { text, opinion: opinions.indexOf(opinion) });
  if (isLatest()) update({ heatmap: answer.html });
});

const analyse = attempt("It was not analysed.", async () => {
  const isLatest = nextAnswer(), text = state.typed;
  const { results: [opinions], texts: [{ reason }] } = await call("POST", "analyze", { texts: [text], offsets: "utf16" });
  if (isLatest()) update({ tried: { text, opinions, reason }, heatmap: "" });
});

function type({ target }) {
  update({ typed: target.value });
  clearTimeout(timer);
  timer = setTimeout(analyse, PAUSE_MS);
}

function highlighted({ text, opinions }) {
  const spans = opinions.flatMap((one) => [one.aspect, one.expression, one.statement]).filter(Boolean);
  const cuts = [...new Set([0, text.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const covers = (span) => span && span.start <= cuts[at] && end <= span.end;
    const opinion = opinions.find((one) => covers(one.aspect) || covers(one.expression));
    let piece = text.slice(cuts[at], end);
    if (covers(opinion?.aspect)) piece = html`<b>${piece}</b>`;
    if (opinion) piece = html`<mark class=${shade(opinion)} @click=${explain(opinion)}>${piece}</mark>`;
    return opinions.some((one) => covers(one.statement)) ? html`<span class="statement">${piece}</span>` : piece;
  });
}

const button = (one) => html`<button class=${shade(one)} @click=${explain(one)}
  >${one.term ?? (one.statement ?? one.expression)?.text}: ${KINDS[one.kind] ?? STRENGTHS[one.strength + 2]}</button>`;

export function tryView() {
  const { tried = { text: "", opinions: [] }, heatmap = "" } = state;
  const hint = tried.opinions.length ? "Click an opinion to see why. Concrete statements are underlined." : tried.reason ?? "No opinions found.";
  // The server escapes the review in the heatmap's markup.
  return html`<section>
    <h2>Try a review</h2>
    <label for="review">Type or paste one</label>
    <textarea id="review" rows="3" maxlength="10000" placeholder="The coffee was great but the service was slow."
      .value=${state.typed ?? ""} @input=${type}></textarea>
    <p id="highlighted">${highlighted(tried)}</p>
    <div id="opinions" aria-live="polite">${tried.opinions.map(button)}</div>
    <p id="hint" ?hidden=${heatmap || !tried.text.trim()}>${hint}</p>
    <div id="heatmap" aria-live="polite" .innerHTML=${heatmap}></div>
  </section>`;
}
