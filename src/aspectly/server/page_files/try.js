import { $, call, make } from "./common.js";

const STRENGTHS = ["very negative", "negative", "neutral", "positive", "very positive"];
const PAUSE_MS = 250;
let timer;

async function explain(text, { aspect }) {
  const aspects = [aspect ? [aspect.start, aspect.end] : "overall"];
  const answer = await call("POST", "explain", { text, aspects, offsets: "utf16" });
  // The server escapes the review in this markup.
  if (answer && text === $("#review").value) $("#heatmap").innerHTML = answer.html;
}

function highlighted(text, opinions) {
  const spans = opinions.flatMap((one) => [one.aspect, one.expression]).filter(Boolean);
  const cuts = [...new Set([0, text.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const covers = (span) => span && span.start <= cuts[at] && end <= span.end;
    const piece = text.slice(cuts[at], end);
    const opinion = opinions.find((one) => covers(one.aspect) || covers(one.expression));
    if (!opinion) return piece;
    const content = covers(opinion.aspect) ? make("b", {}, piece) : piece;
    return make("mark", { className: opinion.polarity, onclick: () => explain(text, opinion) }, content);
  });
}

async function analyse() {
  const text = $("#review").value;
  const answer = await call("POST", "analyze", { texts: [text], offsets: "utf16" });
  if (!answer || text !== $("#review").value) return;
  const [opinions] = answer.results;
  const button = (one) => make("button", { className: one.polarity, onclick: () => explain(text, one) },
    `${one.term ?? "(unnamed)"}: ${STRENGTHS[one.strength + 2]}`);
  $("#highlighted").replaceChildren(...highlighted(text, opinions));
  $("#opinions").replaceChildren(...opinions.map(button));
  $("#heatmap").textContent = opinions.length ? "Click an opinion to see why." : text.trim() && "No opinions found.";
}

$("#review").oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(analyse, PAUSE_MS);
};
