const $ = (selector, within = document) => within.querySelector(selector);

// Every piece of the page is made here, so that a review's text can never become markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

function unpack(id) {
  const letters = atob($(id).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

const data = await unpack("#chart-data").json();
const rankedTopics = [...Array(data.ranked).keys()];
const grouped = (count) => count.toLocaleString("en");
const counted = (count) => `${grouped(count)} ${data.unit}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
const range = ([, low, high]) => `${Math.round(100 * low)}–${Math.round(100 * high)}%`;
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
const shortened = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

function fill(select, options) {
  select.replaceChildren(...options.map(([value, text]) => make("option", { value }, shortened(text, 90))));
}

function opener(count, query, ...label) {
  const button = make("button", { className: "number" }, ...label);
  Object.assign(button.dataset, { count, query: JSON.stringify(query) });
  return button;
}

function table(header, rows) {
  const head = make("tr", {}, header.map((name) => make("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), cells.map((cell) => make("td", {}, cell))));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, body));
}
