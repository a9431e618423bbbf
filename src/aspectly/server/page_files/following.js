// The address says what is shown, and the state follows the server. So a reload loses nothing.
import { Refusal, call, state, turns, update } from "./common.js";

const WORKING_MS = 400, IDLE_MS = 2000, PATIENCE_MS = 15000;
const LAST = "aspectly-last", UPLOADS = "aspectly-uploads";
const QUOTES = 20;
const [nextRefresh, nextCounts, nextQuotes] = [turns(), turns(), turns()];
let timer, countsWanted;

// `show` is a result, as `projects/ID` or `uploads/ID`. `file` is an upload that has none yet.
export function address() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [kind, id] = ["projects", "uploads"].map((one) => [one, given.get(one)]).find((one) => one[1]) ?? [];
  return { kind, id, show: id && `${kind}/${encodeURIComponent(id)}`, file: given.get("file") };
}

export const link = ({ kind, id, file }) => `#${new URLSearchParams({ ...(id && { [kind]: id }), ...(file && { file }) })}`;

export function go(place) {
  history[link(place) === link(address()) || address().file ? "replaceState" : "pushState"](null, "", link(place));
  return arrive();
}

// This browser's uploads. Nobody else can list them.
export const ownUploads = () => JSON.parse(localStorage.getItem(UPLOADS) ?? "[]");

export function remember(id, name) {
  const others = ownUploads().filter((one) => one.id !== id);
  localStorage.setItem(UPLOADS, JSON.stringify(name ? [{ id, name }, ...others] : others));
}

async function get(path) {
  try {
    return await call("GET", path, undefined, { signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch (error) {
    if (error.status !== 404) throw error;
    return { gone: error.message };
  }
}

export async function loadQuotes() {
  const isLatest = nextQuotes(), { chosen } = state;
  if (!chosen) return;
  const query = new URLSearchParams({ of: chosen.of, name: chosen.name, most: chosen.most ?? QUOTES, first: state.first ?? "typical" });
  const quotes = await call("GET", `${state.show}/quotes?${query}`);
  if (isLatest()) update({ quotes });
}

export async function loadCounts(version, changes) {
  const isLatest = nextCounts();
  countsWanted = version;
  try {
    const counts = await call("GET", `${state.show}/counts`);
    if (!isLatest()) return;
    update({ counts, whyNoCounts: "", ...changes });
    await loadQuotes();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!isLatest()) return;
    // A mistake in the topics file stays until the file changes. Anything else passes.
    if (error.status !== 422) countsWanted = undefined;
    if (error.status) update({ counts: undefined, whyNoCounts: error.message });
  }
}

// What the user has just changed is newer than any answer that is on its way.
export function showResult(result, changes) {
  nextRefresh();
  state.shown.result = result;
  schedule();
  return loadCounts(result.version, changes);
}

function schedule() {
  const isWorking = state.draft?.state === "working" || Object.keys(state.shown?.adding ?? {}).length;
  clearTimeout(timer);
  timer = setTimeout(refresh, isWorking || state.isOffline ? WORKING_MS : IDLE_MS);
}

function settle(place, shown, draft) {
  if (draft?.gone || shown?.gone) {
    remember(draft?.gone ? place.file : place.id);
    state.notice = draft?.gone ?? shown.gone;
    return go(draft?.gone ? { ...place, file: null } : { file: place.file });
  }
  // A finished upload's own columns may be open, to be chosen again.
  if (draft?.state === "done" && (place.id !== draft.id || state.draft?.state === "working")) {
    if (!draft.project) return go({ kind: "uploads", id: draft.id });
    call("DELETE", `uploads/${draft.id}`).catch(() => "It expires.");
    remember(draft.id);
    return go({ kind: "projects", id: draft.project });
  }
  if (shown && !shown.result) return go({ file: place.id });
  update({ shown, draft });
  if (shown && shown.result.version !== countsWanted) loadCounts(shown.result.version);
}

export async function refresh() {
  const isLatest = nextRefresh(), place = address();
  try {
    // The file first: once that is done, the project has it.
    const draft = place.file && await get(`uploads/${encodeURIComponent(place.file)}`);
    const [shown, projects] = await Promise.all([place.show && get(place.show), get("projects")]);
    if (!isLatest()) return;
    Object.assign(state, { projects, isOffline: false, needsToken: false, isReady: true, whyNothing: "" });
    await settle(place, shown, draft);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!isLatest()) return;
    update({ isOffline: !error.status, isReady: state.isReady || !!error.status, whyNothing: error.status ? error.message : "" });
  }
  if (isLatest() && !state.needsToken) schedule();
}

export function arrive() {
  const { show, file } = address();
  localStorage.setItem(LAST, file || show?.startsWith("uploads") ? location.hash : "");
  if (show !== state.show) {
    countsWanted = undefined;
    nextCounts();
    nextQuotes();
    const forgotten = ["shown", "counts", "whyNoCounts", "chosen", "quotes", "form", "search", "question", "projectName"];
    Object.assign(state, Object.fromEntries(forgotten.map((key) => [key, undefined])), { show });
  }
  if (file !== state.draft?.id) state.draft = undefined;
  update();
  return refresh();
}

// A new tab goes back to the file that was left, since nothing else would lead there.
export async function resume() {
  if (!location.href.includes("#")) history.replaceState(null, "", localStorage.getItem(LAST) || location.href);
  await arrive();
  for (const { id } of state.needsToken ? [] : ownUploads()) {
    if ((await get(`uploads/${id}`).catch(() => ({}))).gone) remember(id);
  }
  update();
}
