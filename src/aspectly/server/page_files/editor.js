// Topics and issues with their counts, and beside them the quotes of the chosen one.
import { attempt, call, change, counted, html, into, number, options, state, update } from "./common.js";
import { KINDS, NEW_ISSUE, addPhrase, edit, formView, issueForms, topicForms } from "./forms.js";
import { loadQuotes, showResult } from "./following.js";

const UNRANKED = {
  Overall: "Bare verdicts on the whole, such as “love it”, and the product's own names. It is never ranked.",
  Other: "What fits no topic, and what you moved here to hide it. It is never ranked.",
};
const ISSUES_LISTED = 4, MORE_QUOTES = 50, MOST_QUOTES = 2000;

const unit = () => state.shown.result.findings?.unit ?? "review";
const topicOf = (issue) => state.counts?.topics.find((topic) => topic.issues.some((one) => one.name === issue));
const reloadQuotes = attempt("The quotes did not come.", loadQuotes);

const choose = (of, name) => () => {
  update({ chosen: { of, name }, quotes: undefined, form: undefined });
  document.querySelector("#detail").scrollIntoView({ block: "nearest" });
  return reloadQuotes();
};

export const issueButton = (name) => (topicOf(name) ? html`<button class="link" @click=${choose("issue", name)}>${name}</button>` : name);

const undo = change("Nothing was undone.", async () => {
  const { version, undo: what } = state.shown.result;
  await showResult(await call("POST", `${state.show}/undo`, { version }), { form: undefined, notice: `Undone: ${what}.` });
});

function loadTopics({ target }) {
  const [file] = target.files;
  target.value = "";
  if (file) change(`${file.name} was not loaded.`, async () => showResult(await call("PUT", `${state.show}/files/topics.yaml`, file)))();
}

function row(of, { name, reviews, kind, is_new: isNew }) {
  const isChosen = state.chosen?.of === of && state.chosen.name === name;
  return html`<button class="row ${of}" aria-pressed=${isChosen} @click=${choose(of, name)}>
    <span class="name">${name}</span>${isNew ? html`<span class="tag">New</span>` : ""}
    ${kind && html`<span class="tag ${kind}">${KINDS[kind]}</span>`}<span class="count">${number(reviews)}</span></button>`;
}

function topicView(topic) {
  const search = (state.search ?? "").trim().toLowerCase(), has = (name) => name.toLowerCase().includes(search);
  const isOpen = state.chosen && (state.chosen.of === "topic" ? state.chosen.name === topic.name : topicOf(state.chosen.name) === topic);
  const found = topic.issues.filter((issue) => has(issue.name));
  if (!found.length && !has(topic.name) && !topic.terms.some(([term]) => has(term))) return "";
  const listed = isOpen || search ? found : found.filter((issue, at) => at < ISSUES_LISTED || issue.is_new);
  return html`<div>${row("topic", topic)}${listed.map((issue) => row("issue", issue))}
    <button class="link more" ?hidden=${listed.length === found.length} @click=${choose("topic", topic.name)}>
      ${found.length - listed.length} more</button></div>`;
}

function quoteView({ sentence, before, said, after, date, rating }, issue) {
  const actions = state.form?.parts
    ? state.form.parts.map((part, at) => html`<button @click=${() => addPhrase(part, said)}>Use for part ${at + 1}</button>`)
    : issue && html`<button ?disabled=${state.isBusy} @click=${edit({ action: "exclude", issue: issue.name, sentence })}>Does not belong</button>`;
  return html`<li><span><q>${before}<mark>${said}</mark>${after}</q>
    <span class="note">${[date, rating !== null && `rated ${rating}`].filter(Boolean).join(", ")}</span></span><span>${actions}</span></li>`;
}

function quotesView(issue) {
  if (!state.quotes) return html`<p>Finding the quotes…</p>`;
  const { quotes, reviews } = state.quotes;
  const orders = [["typical", "The most typical first"], ["doubtful", "The least typical first"]];
  function more() {
    state.chosen.most = Math.min(MOST_QUOTES, quotes.length + MORE_QUOTES);
    return reloadQuotes();
  }
  return html`<p ?hidden=${reviews < 2}><select aria-label="Order of the quotes" @change=${(event) => [into(state, "first")(event), reloadQuotes()]}>
      ${options(orders, state.first)}</select></p>
    <ul id="quotes">${quotes.map((quote) => quoteView(quote, issue))}</ul>
    <button ?hidden=${quotes.length >= Math.min(reviews, MOST_QUOTES)} @click=${more}>More quotes</button>`;
}

const actions = (forms) => html`<p>${Object.entries(forms).map(([label, form]) =>
  html`<button aria-pressed=${state.form?.action === form.action} @click=${() => update({ form })}>${label}</button>`)}</p>${formView()}`;

function issueDetail(topic, issue) {
  const putBack = (sentence) => html`<li><q>${sentence}</q>
    <button ?disabled=${state.isBusy} @click=${edit({ action: "include", issue: issue.name, sentence })}>Put back</button></li>`;
  return html`<h3>${issue.name}</h3>
    <p>${KINDS[issue.kind]} under ${topic.name}: <b id="count">${counted(issue.reviews, unit())}</b>.
      ${topic.name === "Other" ? "It is hidden. Move it to a topic to count it again." : ""}</p>
    ${actions(issueForms(issue))}
    <details ?hidden=${!issue.excluded.length}><summary>Taken out: ${issue.excluded.length}</summary><ul>${issue.excluded.map(putBack)}</ul></details>
    ${quotesView(issue)}`;
}

function topicDetail(topic) {
  const about = new Map(Object.entries(UNRANKED)).get(topic.name);
  return html`<h3>${topic.name}</h3>
    <p>Topic: <b id="count">${counted(topic.reviews, unit())}</b>. ${about}</p>
    <p id="terms" class="note" ?hidden=${!topic.terms.length}>Terms: ${topic.terms.slice(0, 15).map(([term]) => term).join(", ")}</p>
    ${actions(topicForms(topic, !about))}${quotesView()}`;
}

function detailView() {
  if (state.form?.action === "add_issue") return html`<h3>A new issue</h3>${formView()}`;
  if (!state.chosen) return html`<p class="note">Choose a topic or an issue, to read its quotes and to edit it.</p>`;
  const { of, name } = state.chosen;
  const topic = of === "topic" ? state.counts.topics.find((one) => one.name === name) : topicOf(name);
  if (!topic) return html`<p>“${name}” has been renamed, merged or removed.</p>`;
  return of === "topic" ? topicDetail(topic) : issueDetail(topic, topic.issues.find((one) => one.name === name));
}

export const editorView = (result, saveLink) => html`<section id="editor" aria-busy=${!!state.isBusy}>
  <h2>Issues and topics</h2>
  <p class="tools">
    <button ?disabled=${!state.counts} @click=${() => update({ form: { ...NEW_ISSUE }, chosen: undefined })}>New issue</button>
    <button id="undo" ?disabled=${!result.undo || state.isBusy} @click=${undo}>Undo</button>
    <span id="last-edit" class="note" role="status">${result.undo && `Saved: ${result.undo}.`}</span>
  </p>
  ${state.counts ? html`<div class="panes">
    <div><input type="search" aria-label="Find an issue or a term" placeholder="Find an issue or a term"
        .value=${state.search ?? ""} @input=${into(state, "search")}>
      <div id="topics">${state.counts.topics.map(topicView)}</div></div>
    <div id="detail">${detailView()}</div>
  </div>` : html`<p class=${state.whyNoCounts ? "problem" : ""}>${state.whyNoCounts || "Counting…"}</p>`}
  <p class="note">To use these issues and topics elsewhere: ${saveLink}
    <label class="inline">or load a topics.yaml in their place: <input id="load" type="file" @change=${loadTopics}></label></p>
</section>`;
