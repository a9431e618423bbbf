// What the page shows is in its address, after the #. Things go by name, so that a link outlives a rebuild.
let view = new URLSearchParams(location.hash.slice(1));
// A notebook's frame has no address of its own.
const hasAddress = location.protocol !== "about:";
const watchers = [];
const places = new Map($$("[data-place]").map((element) => [element.dataset.place, element]));
const panels = $$("details[data-place]");

// Calls `show` now, and whenever one of the keys changes.
function watch(keys, show) {
  let shown;
  const refresh = () => {
    const values = JSON.stringify(keys.map((key) => view.getAll(key)));
    if (values === shown) return;
    shown = values;
    show();
  };
  watchers.push(refresh);
  refresh();
}

// For what should survive a reload, but not travel with a link.
function remember(state) {
  if (hasAddress) history.replaceState({ ...history.state, ...state }, "");
}

// A blank value removes its key. Back passes over a change that `replaces`.
function go(changes, { replaces = false } = {}) {
  const old = String(view);
  for (const [key, value] of Object.entries(changes)) {
    view.delete(key);
    for (const one of [value ?? []].flat()) if (one !== "") view.append(key, one);
  }
  if (hasAddress && String(view) !== old) {
    remember({ scroll: scrollY });
    history[replaces ? "replaceState" : "pushState"](history.state, "", `#${view}`);
  }
  for (const refresh of watchers) refresh();
}

// Typing makes one step for Back, not one for each key.
function goByControl(control, changes) {
  const replaces = control.tagName === "INPUT" && view.has(control.name) && control.value !== "";
  go({ ...changes, [control.name]: control.value }, { replaces });
}

// Setting a date field to its own value would wipe what is half typed in it.
function setControl(control, value) {
  if (control.value !== value) control.value = value;
}

// Ties a section's controls to the address. Each one's value at this call is its default.
function watchControls(section, show) {
  const controls = $$("[name]", section), defaults = controls.map((control) => control.value);
  const warning = make("p", { className: "warning" });
  $(".controls", section).after(warning);
  section.addEventListener("input", ({ target }) => goByControl(target, { at: section.dataset.place ?? section.id }));
  watch(["all", ...controls.map(({ name }) => name)], () => {
    const unknown = [];
    for (const [at, control] of controls.entries()) {
      const isEmptied = control === document.activeElement && control.value === "";
      const wanted = view.get(control.name) ?? (isEmptied ? "" : defaults[at]);
      setControl(control, wanted);
      if (control.value === wanted) continue;
      unknown.push(`“${wanted}”`);
      control.value = defaults[at];
    }
    warning.hidden = !unknown.length;
    warning.textContent = `The link asks for ${unknown.join(" and ")}, which this report does not have.`;
    show();
  });
}

const recordPanels = () => go({ open: panels.filter((one) => one.open).map((one) => one.dataset.place) }, { replaces: true });

function reveal(name) {
  const place = places.get(name) ?? document.getElementById(name);
  if (!place) return scrollTo(0, 0);
  for (const panel of panels) panel.open ||= panel.contains(place);
  recordPanels();
  Object.assign(place, { tabIndex: -1 }).focus({ preventScroll: true });
  place.scrollIntoView();
}

function restorePlace() {
  if (history.state?.scroll === undefined) reveal(view.get("at") ?? "");
  else scrollTo(0, history.state.scroll);
}

function setUpAddress() {
  history.scrollRestoration = "manual";
  watch(["open"], () => {
    for (const panel of panels) panel.open = view.getAll("open").includes(panel.dataset.place);
  });
  for (const panel of panels) panel.addEventListener("toggle", recordPanels);
  addEventListener("scrollend", () => remember({ scroll: scrollY }));
  addEventListener("popstate", () => {
    view = new URLSearchParams(location.hash.slice(1));
    go({});
    restorePlace();
  });
  // A link changes only the keys that it names.
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(Object.fromEntries(new URLSearchParams(link.getAttribute("href").slice(1))));
    reveal(view.get("at"));
  });
}
