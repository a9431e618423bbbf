// A finished upload or a project: what changed, the report, the downloads, and keeping it.
import { attempt, call, change, counted, html, into, state, update } from "./common.js";
import { progressView } from "./draft.js";
import { editorView, issueButton } from "./editor.js";
import { address, go, refresh, remember, showResult } from "./following.js";

const isProject = () => address().kind === "projects";
const ask = (question, changes) => () => update({ question, ...changes });

const saveName = change("Not saved.", async () => {
  const { id } = state.shown, name = state.projectName;
  if (isProject()) {
    await call("PUT", `${state.show}/name`, { name });
    state.question = undefined;
    return refresh();
  }
  const project = await call("POST", "projects", { upload: id, name });
  remember(id);
  state.notice = `Kept as “${project.name}”. Next month, open it here and add the new file.`;
  await go({ kind: "projects", id: project.id });
});

const remove = change("It was not deleted.", async () => {
  const { id, name } = state.shown;
  await call("DELETE", state.show);
  remember(id);
  state.notice = `${name} is deleted.`;
  await go({});
});

const undoAdd = change("The file was not taken out.", async () => {
  const { file, version } = state.question, { show } = state;
  const result = await call("POST", `${show}/undo-add`, { version }).finally(ask());
  if (show === state.show) await showResult(result, { form: undefined, notice: `${file} is taken out.` });
});

// Through the script, so that a refusal is shown here and not saved as the file.
export const download = (name, label) => html`<a href="v1/${state.show}/files/${name}" download=${name}
  @click=${attempt(`${name} was not saved.`, async () => {
    update({ notice: `Preparing ${name}…` });
    const file = await call("GET", `${state.show}/files/${name}`).finally(() => update({ notice: "" }));
    const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60000);
  })}>${label ?? name}</a>`;

const nameForm = (label, button) => html`<form class="inline" @submit=${saveName}>
  <label>${label} <input required maxlength="200" .value=${state.projectName ?? ""} @input=${into(state, "projectName")}></label>
  <button ?disabled=${state.isBusy}>${button}</button></form>`;

function keepingView({ id, name, minutes_left: minutes, result }) {
  const removal = (label) => html`<button id="delete" ?disabled=${state.isBusy} @click=${remove}>${label}</button>`;
  if (state.question === "delete") {
    return html`<p class="question">Delete “${name}”, with all its reviews and edits? This cannot be undone.<br>
      ${removal("Delete for good")} <button @click=${ask()}>Cancel</button></p>`;
  }
  if (state.question?.file) {
    return html`<p class="question">Put the project's reviews back as they were before ${state.question.file}? Your edits stay.<br>
      <button ?disabled=${state.isBusy} @click=${undoAdd}>Take it out</button> <button @click=${ask()}>Cancel</button></p>`;
  }
  if (state.question === "rename") return html`${nameForm("The project's name", "Save")} <button @click=${ask()}>Cancel</button>`;
  if (isProject()) {
    return html`<p><button @click=${ask("rename", { projectName: name })}>Rename the project</button>
      ${result.can_undo_add ? html`<button @click=${ask({ file: result.added.file, version: result.version })}>Take out the last file</button>` : ""}
      <button @click=${ask("delete")}>Delete the project</button>
      <span class="note">Its folder on the server is ${id}.</span></p>`;
  }
  return html`<div class="keeping">
    <p id="expiry">The file and its results are deleted in ${counted(Math.max(1, Math.round(minutes)), "minute")}, unless you keep them.</p>
    ${nameForm("Name", "Keep as a project")}
    <button @click=${() => go({ ...address(), file: id })}>Change the columns</button>
    ${result.undo ? html`<button @click=${ask("delete")}>Delete them now</button>` : removal("Delete them now")}
  </div>`;
}

function changesView({ findings, added }) {
  const changes = Object.entries(findings.changes), fresh = added?.new_issues ?? [];
  if (!added && !changes.length) return "";
  return html`<div id="changes"><h3>What changed</h3>
    ${added && html`<p>${added.file} brought ${counted(Math.max(0, added.reviews), `new ${findings.unit}`)}.</p>`}
    <p>${findings.why_no_changes}</p>
    <ul>${changes.map(([name, words]) => html`<li>${issueButton(name)} ${words}.</li>`)}</ul>
    <p ?hidden=${!fresh.length}>Issues that the project did not have before:
      ${fresh.map((name, at) => html`${at ? ", " : ""}${issueButton(name)}`)}.</p>
  </div>`;
}

function findingsView(result) {
  const { reviews, unit, sources, summary, notes } = result.findings;
  return html`<div class=${result.is_up_to_date ? "" : "outdated"}>
    <p class="note">${counted(reviews, unit)} from ${sources.join(", ")}</p>
    ${changesView(result)}
    <h3>Summary</h3><p id="summary">${summary || "There is too little here to sum up."}</p>
    <ul id="notes" class="note">${notes.map((note) => html`<li>${note}</li>`)}</ul>
  </div>`;
}

export function resultView(shown, drop) {
  const { result } = shown, others = Object.entries(shown.adding ?? {}).filter(([name]) => name !== state.draft?.name);
  return html`<div id="results">
    <section>
      <h2>${shown.name}</h2>
      ${others.map(([name, share]) => progressView(name, share))}
      ${result.findings && findingsView(result)}
      <p><a id="report" class="main" href="v1/${state.show}/files/report.html" target="_blank" rel="noopener">Open the report</a>
        <span class="note" ?hidden=${result.is_up_to_date}>The report has every edit. The summary above follows when you pause.</span></p>
      ${keepingView(shown)}
      ${drop}
    </section>
    ${editorView(result, download("topics.yaml", "Save topics.yaml"))}
    <section id="downloads"><h2>Downloads</h2>
      <table><tbody>${result.downloads.map(({ title, holds, files }) => html`<tr>
        <th scope="row">${title}</th><td>${files.map((name) => html`${download(name)} `)}</td><td>${holds}</td></tr>`)}
      </tbody></table>
    </section>
  </div>`;
}
