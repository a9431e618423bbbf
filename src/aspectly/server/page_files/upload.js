import { $, call, make } from "./common.js";

const ROLES = {
  "": "Not used", text: "Text", likes: "Text: likes", dislikes: "Text: dislikes",
  rating: "Rating", date: "Date", by: "Groups to compare", id: "Id",
};
const SINGLE = ["rating", "date", "id"];
const POLL_MS = 400;
let upload;

function columnRow(name, chosen) {
  const select = make("select", { name, ariaLabel: `Use ${name} as` },
    ...Object.entries(ROLES).map(([value, text]) => make("option", { value }, text)));
  select.value = Object.keys(ROLES).find((role) => [chosen[role]].flat().includes(name)) ?? "";
  select.onchange = () => {
    for (const other of $("#columns").querySelectorAll("td select")) {
      if (other !== select && other.value === select.value && SINGLE.includes(select.value)) other.value = "";
    }
  };
  return make("tr", {}, make("th", { scope: "row" }, name || "(no name)"), make("td", {}, select));
}

function showResults({ id, files, topics, keep_minutes: minutes }) {
  const link = (name) => `v1/uploads/${id}/files/${name}`;
  $("#report").href = link("report.html");
  const tables = files.filter((name) => name !== "report.html");
  $("#downloads").replaceChildren("Download: ", ...tables.flatMap((name) => [make("a", { href: link(name) }, name), " "]));
  $("#expiry").textContent = `The file and its results are deleted ${minutes} minutes from now.`;
  const editable = Object.entries(topics).filter(([name]) => !["Overall", "Other"].includes(name));
  $("#topics tbody").replaceChildren(...editable.map(([name, terms]) => make("tr", {},
    make("td", {}, make("input", { name, value: name, ariaLabel: `New name for ${name}` })),
    make("td", {}, terms.join(", ")))));
}

async function follow(state) {
  if (!state || state.id !== upload) return;
  const isWorking = state.state === "working";
  $("#progress").hidden = !isWorking;
  $("#progress").value = state.progress;
  $("#analyse").disabled = isWorking;
  $("#results").hidden = isWorking || !state.files.length;
  $("#status").textContent = isWorking ? `Working: ${Math.round(100 * state.progress)}%` : state.message;
  if (state.state === "failed") $("#problem").textContent = state.message;
  if (state.state === "done") showResults(state);
  if (isWorking) setTimeout(async () => state.id === upload && follow(await call("GET", `uploads/${upload}`)), POLL_MS);
}

async function forget() {
  const earlier = upload;
  upload = undefined;
  $("#columns").hidden = $("#results").hidden = $("#progress").hidden = true;
  $("#status").textContent = "";
  if (earlier) await call("DELETE", `uploads/${earlier}`);
}

async function send(file) {
  if (!file) return;
  await forget();
  $("#status").textContent = `Reading ${file.name}…`;
  const state = await call("POST", `uploads?name=${encodeURIComponent(file.name)}`, file);
  $("#file").value = $("#status").textContent = "";
  if (!state) return;
  upload = state.id;
  $("#columns h3").textContent = `Confirm the columns of ${file.name}`;
  $("#columns tbody").replaceChildren(...state.columns.map((name) => columnRow(name, state.chosen)));
  $("#columns").hidden = false;
  follow(state);
}

$("#file").onchange = ({ target }) => send(target.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  send(event.dataTransfer.files[0]);
};
$("#delete").onclick = forget;

$("#columns").onsubmit = async (event) => {
  event.preventDefault();
  const selects = [...event.target.querySelectorAll("td select")];
  const columns = { date_order: $("#date-order").value || null };
  for (const role of Object.keys(ROLES).filter(Boolean)) {
    const names = selects.filter((select) => select.value === role).map((select) => select.name);
    columns[role] = SINGLE.includes(role) ? (names[0] ?? "") : names;
  }
  if (columns.text.length + columns.likes.length + columns.dislikes.length) follow(await call("POST", `uploads/${upload}/run`, columns));
  else $("#problem").textContent = "Choose at least one column as text.";
};

$("#topics").onsubmit = async (event) => {
  event.preventDefault();
  follow(await call("PUT", `uploads/${upload}/topics`, { names: Object.fromEntries(new FormData(event.target)) }));
};
