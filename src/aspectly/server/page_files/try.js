import { $, call, make } from "./common.js";

const STRENGTHS = ["very negative", "negative", "neutral", "positive", "very positive"];
const PAUSE_MS = 250;
const KINDS = { request: "request", problem: "negative, a problem" };
let timer;

const shade = (one) => (one.kind === "request" ? "request" : one.polarity);

async function explain(text, { aspect, kind, statement, expression, sentence }) {
  // A heatmap explains a judgement, and these are none.
  if (kind !== "opinion") return $("#heatmap").replaceChildren(`A ${kind}: “${(statement ?? expression ?? sentence).text}”`);
  const aspects = [aspect ? [aspect.start, aspect.end] : "overall"];
  const answer = await call("POST", "explain", { text, aspects, offsets: "utf16" });
  // The server escapes the review in this markup.
  if (answer && text === $("#review").value) $("#heatmap").innerHTML = answer.html;
}

function highlighted(text, opinions) {
  const spans = opinions.flatMap((one) => [one.aspect, one.expression, one.statement]).filter(Boolean);
  const cuts = [...new Set([0, text.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const covers = (span) => span && span.start <= cuts[at] && end <= span.end;
    const piece = text.slice(cuts[at], end);
    const opinion = opinions.find((one) => covers(one.aspect) || covers(one.expression));
    const stated = (content) => (opinions.some((one) => covers(one.statement)) ? make("span", { className: "statement" }, content) : content);
    if (!opinion) return stated(piece);
    const content = covers(opinion.aspect) ? make("b", {}, piece) : piece;
    return stated(make("mark", { className: shade(opinion), onclick: () => explain(text, opinion) }, content));
  });
}

async function analyse() {
  const text = $("#review").value;
  const answer = await call("POST", "analyze", { texts: [text], offsets: "utf16" });
  if (!answer || text !== $("#review").value) return;
  const [opinions] = answer.results;
  const button = (one) => make("button", { className: shade(one), onclick: () => explain(text, one) },
    `${one.term ?? one.statement?.text ?? "(unnamed)"}: ${KINDS[one.kind] ?? STRENGTHS[one.strength + 2]}`);
  $("#highlighted").replaceChildren(...highlighted(text, opinions));
  $("#opinions").replaceChildren(...opinions.map(button));
  $("#heatmap").textContent = opinions.length ? "Click an opinion to see why. Concrete statements are underlined." : text.trim() && (answer.texts[0].reason ?? "No opinions found.");
}

$("#review").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(analyse, PAUSE_MS);
};
