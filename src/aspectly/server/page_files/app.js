// The whole page: the token, the list of projects, and what the address asks for.
import { Refusal, attempt, call, html, start, state, update } from "./common.js";
import { draftView, dropView, send } from "./draft.js";
import { address, arrive, link, ownUploads, resume } from "./following.js";
import { resultView } from "./result.js";
import { tryView } from "./try.js";

const FORMATS = "CSV, Excel, JSON, Parquet, text or a transcript";

const signIn = attempt("Not accepted.", async ({ target }) => {
  // A header is made of bytes.
  const token = String.fromCharCode(...new TextEncoder().encode(target.elements.token.value.trim()));
  await call("POST", "session", undefined, { headers: { Authorization: `Bearer ${token}` } }).catch((error) => {
    throw error.status === 401 ? new Refusal(403, "That token is wrong.") : error;
  });
  await resume();
  if (state.needsToken) throw new Refusal(403, "The token is right, but this browser must allow the server's cookie.");
});

const tokenView = () => html`<form class="inline" @submit=${signIn}>
  <label>This server needs its token <input id="token" name="token" type="password" autocomplete="off" required autofocus></label>
  <button class="main">Continue</button></form>`;

function listView(id, title, places) {
  return html`<section id=${id} ?hidden=${!places.length}><h2>${title}</h2>
    <ul>${places.map(([name, place]) => html`<li><a href=${link(place)}>${name}</a></li>`)}</ul></section>`;
}

function mainView() {
  const { kind, show, file } = address(), { draft, shown } = state;
  const drop = dropView(kind === "projects"
    ? "Add a file to this project: drop it here, or choose it. Only new reviews are analysed."
    : `Drop ${show || file ? "another" : "a"} file here, or choose one: ${FORMATS}.`);
  const isReplaced = draft?.state === "working" && !draft.project;
  if (show || file) {
    return html`<p class="problem">${state.whyNothing}</p>${draft && draftView(draft)}
      ${shown && !isReplaced ? resultView(shown, drop) : html`<section>${drop}</section>`}`;
  }
  return html`${listView("projects", "Projects", state.projects.map(({ id, name }) => [name, { kind: "projects", id }]))}
    <section><h2>Analyse a file</h2>${drop}</section>
    ${listView("recent", "Your recent files, which are not kept", ownUploads().map(({ id, name }) => [name, { file: id }]))}
    ${tryView()}`;
}

start(() => html`
  <header><h1><a href="#">aspectly</a></h1>
    ${address().show || address().file ? html`<a href="#">All projects</a>` : html`<span>See what to fix, what people ask for and what they value. Nothing leaves this server.</span>`}
  </header>
  <div id="messages">
    <p id="problem" class="problem" role="alert">${state.problem}</p>
    <p id="offline" class="problem" role="status">${state.isOffline ? "The server does not answer. The page goes on as soon as it does." : ""}</p>
    <p id="notice" role="status">${state.notice}</p>
  </div>
  <main>${state.needsToken ? tokenView() : state.isReady && mainView() || ""}</main>`);

window.onhashchange = () => {
  update({ problem: "", notice: "" });
  arrive();
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length || event.target.id === "load") return;
  event.preventDefault();
  if (!state.needsToken) send(event.dataTransfer.files[0]);
};
resume();
