// Marks are for one draw of opinions: another report at the same address starts afresh.
const MARKS_KEY = `aspectly marks ${data.draw}`;
let marks = {};

function keepMarks() {
  remember({ [MARKS_KEY]: marks });
  try {
    localStorage.setItem(MARKS_KEY, JSON.stringify(marks));
  } catch {
    // A sandboxed page has no storage, only the tab's history.
  }
}

function keptMarks() {
  try {
    return JSON.parse(localStorage.getItem(MARKS_KEY)) ?? {};
  } catch {
    return history.state?.[MARKS_KEY] ?? {};
  }
}

function showMarks() {
  const given = Object.values(marks), right = given.filter(Boolean).length, estimate = share(right, given.length);
  $("#check").classList.toggle("no-print", !given.length);
  $("#clear-marks").hidden = !given.length;
  $("#precision").textContent = given.length ? `${right} of ${given.length} right: precision ${percent(estimate[0])} (interval ${range(estimate)}).` : "";
  $$("#to-check > li").forEach((item, at) => $$(":scope > button", item).forEach((button, isWrong) => {
    button.ariaPressed = String(marks[at] === !isWrong);
  }));
}

function setMarks(given) {
  marks = given;
  keepMarks();
  showMarks();
}

async function listToCheck() {
  const { check, reviews } = await loadQuotes();
  const byRow = new Map(reviews.map((review) => [review.row, review]));
  $("#to-check").replaceChildren(...check.map(([row, position], at) => {
    const item = quote({ review: byRow.get(row), opinions: [byRow.get(row).opinions[position]] });
    item.append(...["Right", "Wrong"].map((name, isWrong) =>
      make("button", { className: "action", onclick: () => setMarks({ ...marks, [at]: !isWrong }) }, name)));
    return item;
  }));
  showMarks();
  if (!check.length) $("#precision").textContent = "There are no opinions to mark.";
}

function setUpCheck() {
  marks = keptMarks();
  showMarks();
  addEventListener("popstate", () => remember({ [MARKS_KEY]: marks }));
  $("#start-check").onclick = () => go({ marking: 1, at: "check" });
  $("#clear-marks").onclick = () => setMarks({});
  let listing;
  watch(["marking"], () => {
    $("#start-check").hidden = view.has("marking");
    $("#to-check").hidden = !view.has("marking");
    if (view.has("marking")) listing ??= listToCheck();
  });
  return listing;
}
