const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// Every piece of the page is made here, so that a review's text can never become markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function unpack(id) {
  const letters = atob($(id).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

const data = await unpack("#chart-data").json();
const rankedTopics = data.topics.slice(0, data.ranked);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const grouped = (count) => count.toLocaleString("en");
const counted = (count) => `${grouped(count)} ${data.unit}${count === 1 ? "" : "s"}`;
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);
const shortened = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const range = ([, low, high]) => `${percent(low).slice(0, -1)}–${percent(high)}`;
const collator = new Intl.Collator("en", { numeric: true });

// As `percent` in wording.py.
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.995) return ">99%";
  const digits = share > 0 && share < 0.0995 ? 1 : 0;
  return `${(100 * (share + 1e-12)).toFixed(digits)}%`;
}

// Options are [value, text], or a text that is its own value.
function fill(select, options) {
  select.replaceChildren(...options.map((option) => {
    const [value, text] = Array.isArray(option) ? option : [option, option];
    return make("option", { value }, shortened(text, 90));
  }));
}

function opener(count, query, ...label) {
  const button = make("button", { className: "number" }, ...label);
  Object.assign(button.dataset, { count, query: JSON.stringify(query) });
  return button;
}

// Each number in a table is a stop for the Tab key, so the first stop leads past them all.
function makeSkippable(element) {
  const end = make("span", { tabIndex: -1 });
  element.before(make("button", { className: "action skip", onclick: () => end.focus() }, "Skip this table"));
  element.after(end);
}

function table(header, rows) {
  const head = make("tr", {}, header.map((name) => make("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), cells.map((cell) => make("td", {}, cell))));
  const holder = make("div", {}, make("div", { className: "scroll" }, make("table", {}, make("thead", {}, head), make("tbody", {}, body))));
  makeSkippable(holder.firstChild);
  return holder;
}
