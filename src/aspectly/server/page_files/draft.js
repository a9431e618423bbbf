// A file, from its drop to the end of its analysis.
import { Refusal, attempt, call, change, counted, html, into, options, state, turns, update } from "./common.js";
import { address, go, refresh, remember } from "./following.js";

const ROLES = {
  "": "Not used", text: "Text", likes: "Text: likes", dislikes: "Text: dislikes",
  rating: "Rating", date: "Date", by: "Groups to compare", id: "Id",
};
const SINGLE = ["rating", "date", "id"];
const ORDERS = { dmy: "Day first", mdy: "Month first", ymd: "Year first" };
const NO_DATES = "none";
const nextFile = turns();
let choices = {};

const discard = (id) => call("DELETE", `uploads/${id}`).then(() => remember(id), () => "It expires.");

export const send = (file) => attempt(`${file.name} was not taken.`, async () => {
  const isLatest = nextFile(), place = address();
  const query = new URLSearchParams({ name: file.name, ...(place.kind === "projects" && { project: place.id }) });
  update({ reading: file.name });
  try {
    const upload = await call("POST", `uploads?${query}`, file), earlier = state.draft;
    if (!isLatest()) return discard(upload.id);
    remember(upload.id, upload.name);
    await go({ ...place, file: upload.id });
    scrollTo(0, 0);
    if (earlier && earlier.state !== "working" && !earlier.result) discard(earlier.id);
  } catch (error) {
    if (isLatest()) throw error;
  } finally {
    if (isLatest()) update({ reading: "" });
  }
})();

// What the user has chosen in each table of this file. Nothing is left from another file.
function tables(draft) {
  const table = (preview) => ({
    preview,
    isUsed: preview.is_suggested,
    roles: preview.columns.map((name) => Object.keys(ROLES).find((role) => [preview.chosen[role]].flat().includes(name)) ?? ""),
  });
  if (choices.id !== draft.id) choices = { id: draft.id, tables: (draft.sheets.length ? draft.sheets : [draft]).map(table) };
  return choices.tables;
}

const namesOf = ({ preview, roles }, role) => preview.columns.filter((_, at) => roles[at] === role);
const questionOf = (table) => new Map(Object.entries(table.preview.date_questions)).get(namesOf(table, "date")[0]);

function columnsOf(table) {
  const { sheet } = table.preview.chosen, where = sheet ? ` in the sheet “${sheet}”` : "";
  const columns = { sheet };
  for (const role of Object.keys(ROLES).filter(Boolean)) {
    columns[role] = SINGLE.includes(role) ? (namesOf(table, role)[0] ?? "") : namesOf(table, role);
  }
  // A project may be grouped by the language that was found, which is no column of the file.
  columns.by.push(...table.preview.chosen.by.filter((name) => !table.preview.columns.includes(name)));
  if (!(columns.text.length + columns.likes.length + columns.dislikes.length)) {
    throw new Refusal(422, `Set “Use as” to Text for at least one column${where}.`);
  }
  if (!questionOf(table)) return columns;
  if (!table.order) throw new Refusal(422, `Say how the dates${where} are written.`);
  return { ...columns, ...(table.order === NO_DATES ? { date: "" } : { date_order: table.order }) };
}

const analyse = change("Not started.", async () => {
  const used = tables(state.draft).filter((table) => table.isUsed);
  if (!used.length) throw new Refusal(422, "Tick at least one sheet.");
  state.draft = await call("POST", `uploads/${state.draft.id}/run`, used.map(columnsOf));
  await refresh();
});

const cancel = change("The file is still there.", async () => {
  const { id, result } = state.draft;
  if (!result) {
    await call("DELETE", `uploads/${id}`);
    remember(id);
  }
  await go({ ...address(), file: null });
});

function roleRow(table, name, at) {
  function choose({ target: { value } }) {
    if (value === "date") table.order = undefined;
    table.roles = table.roles.map((role, other) => (other === at ? value : role === value && SINGLE.includes(role) ? "" : role));
    update();
  }
  return html`<tr class=${table.roles[at] ? "" : "unused"}>
    <th scope="row">${name || "(no name)"}</th>
    <td><select aria-label="Use ${name} as" @change=${choose}>${options(Object.entries(ROLES), table.roles[at])}</select></td>
    ${table.preview.sample.map((row) => html`<td class="sample">${row[at]}</td>`)}
  </tr>`;
}

function dateQuestion(table, at) {
  const { reason, example, readings } = questionOf(table);
  const answer = (value, label) => html`<label><input type="radio" name="order-${at}" value=${value}
    .checked=${table.order === value} @change=${into(table, "order")}> ${label}</label>`;
  return html`<fieldset class="question">
    <legend>How are the dates in “${namesOf(table, "date")[0]}” written?</legend>
    <p>The file does not show it, since ${reason}.</p>
    ${Object.entries(ORDERS).filter(([order]) => order !== "ymd" || readings.ymd)
      .map(([order, label]) => answer(order, readings[order] ? `${label}: ${example} is ${readings[order]}` : label))}
    ${answer(NO_DATES, "Leave the dates out")}
  </fieldset>`;
}

function tableView(table, at) {
  const { columns, sample, rows, chosen, is_carried_over: isCarried } = table.preview;
  return html`<div class="table">
    ${chosen.sheet && html`<label class="sheet"><input type="checkbox" .checked=${table.isUsed} @change=${into(table, "isUsed")}>
      Sheet “${chosen.sheet}”: ${counted(rows, "row")}</label>`}
    <div ?hidden=${!table.isUsed}>
      ${state.draft.project && html`<p>${isCarried ? "The columns are set as in the project." : "This has none of the project's text columns. Is it the right file?"}</p>`}
      <div class="wide"><table>
        <thead><tr><th scope="col">Column</th><th scope="col">Use as</th>${sample.map((_, row) => html`<th scope="col">Row ${row + 1}</th>`)}</tr></thead>
        <tbody>${columns.map((name, column) => roleRow(table, name, column))}</tbody>
      </table></div>
      ${questionOf(table) && dateQuestion(table, at)}
    </div>
  </div>`;
}

export const progressView = (name, share) => html`
  <p role="status">${share >= 1 ? `Grouping and counting ${name}…` : `Analysing ${name}: ${Math.round(100 * share)}%`}</p>
  <progress aria-label="Progress" .value=${share}></progress>`;

export function draftView(draft) {
  if (draft.state === "working") {
    return html`<section id="progress">${progressView(draft.name, draft.progress)}
      <p class="note">You can close this tab, and come back.</p>
      <button ?hidden=${draft.result || draft.progress >= 1} ?disabled=${state.isBusy} @click=${cancel}>Stop</button></section>`;
  }
  const all = tables(draft), rows = all.reduce((sum, table) => sum + table.isUsed * table.preview.rows, 0);
  return html`<section><form id="columns" @submit=${analyse}>
    <h2>${draft.name}: ${counted(rows, "row")}</h2>
    <p class="problem" role="alert">${draft.message}</p>
    <p>${draft.sheets.length ? "This workbook's sheets differ. Tick those to analyse, and check" : "Check"} how each column is used.</p>
    ${all.map(tableView)}
    <p class="question" ?hidden=${!draft.reanalyzes}>The project was analysed with another model. So that the months can be
      compared, adding this file analyses all of the project's reviews again.</p>
    <button id="analyse" class="main" ?disabled=${state.isBusy}>${draft.project ? "Add to the project" : "Analyse"}</button>
    <button type="button" ?disabled=${state.isBusy} @click=${cancel}>Cancel</button>
  </form></section>`;
}

export function dropView(text) {
  function choose({ target }) {
    if (target.files.length) send(target.files[0]);
    target.value = "";
  }
  return html`<label id="drop">${text} <input id="file" type="file" @change=${choose}></label>
    <p id="status" role="status">${state.reading && `Reading ${state.reading}…`}</p>`;
}
