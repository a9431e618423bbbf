// The forms that edit an issue or a topic. The open one is `state.form`, in the shape of its edit.
import { Refusal, call, change, html, into, number, options, state, update } from "./common.js";
import { showResult } from "./following.js";

export const KINDS = { problem: "Problem", praise: "Praise", request: "Request" };
export const NEW_ISSUE = { action: "add_issue", name: "", kind: "problem", topic: "", phrases: "" };

export const issueForms = ({ name }) => ({
  Rename: { action: "rename_issue", issue: name, name },
  Merge: { action: "merge_issue", issue: name, into: "" },
  Split: { action: "split_issue", issue: name, parts: [{ name, phrases: "" }, { name: "", phrases: "" }] },
  Move: { action: "move_issue", issue: name, topic: "" },
});

export const topicForms = ({ name, terms }, hasOwnName) => ({
  ...(hasOwnName && { "Rename or merge": { action: "rename_topic", topic: name, name } }),
  ...(terms.length && { "Move terms": { action: "move_terms", terms: [], topic: "" } }),
});

export function addPhrase(part, phrase) {
  part.phrases = `${part.phrases.trim()}\n${phrase}`.trim();
  update();
}

// What to show once an edit is made. The server may spell a name as an existing topic does.
function outcome({ action, issue, name, into: merged, topic, parts }) {
  if (action.endsWith("topic") || action.endsWith("terms")) {
    const wanted = name ?? topic, isSame = (one) => one.name.toLowerCase() === wanted.toLowerCase() && one.name !== (name && topic);
    return { of: "topic", name: state.counts.topics.find(isSame)?.name ?? wanted };
  }
  return { of: "issue", name: name ?? merged ?? parts?.at(-1).name ?? issue, most: state.chosen?.most };
}

export const edit = (body) => change("The edit was not made.", async () => {
  if (body.terms?.length === 0) throw new Refusal(422, "Tick at least one term.");
  const { show } = state, result = await call("POST", `${show}/edits`, body);
  if (show === state.show) await showResult(result, { chosen: outcome(body), form: undefined });
});

function tidied(key, value) {
  const oneLine = (text) => text.trim().replace(/\s+/g, " ");
  if (key === "phrases") return value.split("\n").map(oneLine).filter(Boolean);
  return key === "name" ? oneLine(value) : value;
}

const field = (label, object, key, list = "") => html`<label>${label}
  <input required maxlength="200" pattern=".*[\\p{L}\\p{N}].*" list=${list} .value=${object[key]} @input=${into(object, key)}></label>`;
const phrases = (label, part) => html`<label>${label}
  <textarea required rows="3" .value=${part.phrases} @input=${into(part, "phrases")}></textarea></label>`;
const topicField = (label, form) => field(`${label}: choose one, or type a new name`, form, "topic", "topic-names");

function mergeFields(form) {
  const all = state.counts.topics.flatMap((topic) => topic.issues), { kind } = all.find((one) => one.name === form.issue);
  const others = (topic) => topic.issues.filter((one) => one.kind === kind && one.name !== form.issue);
  const group = (topic) => html`<optgroup label=${topic.name}>
    ${options(others(topic).map((one) => [one.name, `${one.name} (${number(one.reviews)})`]), form.into)}</optgroup>`;
  return html`<label>Merge it into <select required @change=${into(form, "into")}>
    ${options([["", "Choose an issue"]], form.into)}${state.counts.topics.filter((topic) => others(topic).length).map(group)}</select></label>`;
}

function termFields(form) {
  const toggle = (term) => ({ target }) => {
    form.terms = target.checked ? [...form.terms, term] : form.terms.filter((one) => one !== term);
    update();
  };
  const { terms } = state.counts.topics.find((topic) => topic.name === state.chosen.name);
  return html`<div class="terms">${terms.map(([term, reviews]) => html`<label>
      <input type="checkbox" .checked=${form.terms.includes(term)} @change=${toggle(term)}> ${term} <span class="note">${number(reviews)}</span></label>`)}</div>
    ${topicField("To the topic", form)}
    <p class="note">A new name splits this topic. Issues that are mostly about these terms go with them.</p>`;
}

const FIELDS = {
  rename_issue: (form) => field("New name", form, "name"),
  merge_issue: mergeFields,
  split_issue: (form) => html`<p class="note">Give each part two or three phrases. Type them, or take them from the quotes below.</p>
    ${form.parts.map((part, at) => html`${field(`Name of part ${at + 1}`, part, "name")}${phrases(`Phrases of part ${at + 1}, one on each line`, part)}`)}`,
  move_issue: (form) => html`${topicField("To the topic", form)}<p class="note">Move it to Other to hide it.</p>`,
  add_issue: (form) => html`${field("Name of the issue", form, "name")}
    <label>Kind <select @change=${into(form, "kind")}>${options(Object.entries(KINDS), form.kind)}</select></label>
    ${topicField("Topic", form)}${phrases("Two or three phrases that a customer might use, one on each line", form)}`,
  rename_topic: (form) => html`${field("New name", form, "name", "topic-names")}<p class="note">Give another topic's name to merge the two.</p>`,
  move_terms: termFields,
};

export function formView() {
  const { form } = state;
  const submit = (event) => edit(JSON.parse(JSON.stringify(form), tidied))(event);
  return form && html`<form id="edit" @submit=${submit}>${FIELDS[form.action](form)}
    <datalist id="topic-names">${state.counts.topics.map(({ name }) => html`<option value=${name}></option>`)}</datalist>
    <button class="main" ?disabled=${state.isBusy}>Apply</button>
    <button type="button" @click=${() => update({ form: undefined })}>Cancel</button></form>`;
}
