// The page is drawn from one state. lit-html writes every value as text, never as markup.
import { html, render } from "./vendor/lit-html.js";

export { html };
export const state = { problem: "", notice: "", projects: [] };
let view;

export function update(changes) {
  Object.assign(state, changes);
  render(view(), document.body);
}

export function start(page) {
  view = page;
}

export const number = (count) => count.toLocaleString("en");
export const counted = (count, unit) => `${number(count)} ${unit}${count === 1 ? "" : "s"}`;

// A handler that writes a control's value into the object that the control is drawn from.
export const into = (object, key) => ({ target }) => {
  object[key] = target.type === "checkbox" ? target.checked : target.value;
  update();
};

export const options = (choices, chosen) =>
  choices.map(([value, label]) => html`<option value=${value} .selected=${value === chosen}>${label}</option>`);

// The status is 0 if the server did not answer.
export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

// Answers with the server's JSON, or with a file as a blob.
export async function call(method, path, body, { headers, signal } = {}) {
  const isFile = body instanceof Blob;
  let response, answer;
  try {
    response = await fetch(`v1/${path}`, {
      method,
      signal,
      headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json", ...headers },
      body: isFile ? body : JSON.stringify(body),
    });
    const isJson = response.status !== 204 && response.headers.get("Content-Type") === "application/json";
    answer = await (isJson ? response.json() : response.blob());
  } catch {
    throw new Refusal(0, `The server did not answer.${isFile ? " The file may be past its limit." : ""}`);
  }
  if (response.ok) return answer;
  if (response.status === 401) update({ needsToken: true });
  // A refusal with no reason is a proxy's.
  throw new Refusal(answer.detail ? response.status : 0, answer.detail ?? "The server did not answer.");
}

// A handler for something that the user does. If it is refused, the page says what failed and why.
export const attempt = (failure, work) => async (event) => {
  if (event?.type === "submit" || event?.currentTarget?.download) event.preventDefault();
  update({ problem: "", notice: "" });
  try {
    await work(event);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.status !== 401) update({ problem: `${failure} ${error.message}` });
  }
};

// The same, with the controls that say `?disabled=${state.isBusy}` locked meanwhile.
export const change = (failure, work) => attempt(failure, async (event) => {
  update({ isBusy: true });
  try {
    await work(event);
  } finally {
    update({ isBusy: false });
  }
});

// Gives a function that tells each caller whether a later one has begun since.
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}
