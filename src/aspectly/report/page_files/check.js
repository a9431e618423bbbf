const marks = new Map();

function markButtons(item) {
  const buttons = ["Right", "Wrong"].map((name) => make("button", { className: "action", ariaPressed: "false" }, name));
  for (const button of buttons) {
    button.onclick = () => {
      marks.set(item, button === buttons[0]);
      for (const other of buttons) other.ariaPressed = String(other === button);
      const right = [...marks.values()].filter(Boolean).length;
      const estimate = data.precision[marks.size][right];
      $("#precision").textContent = `${right} of ${marks.size} right: precision ${percent(estimate[0])} (interval ${range(estimate)}).`;
    };
  }
  return buttons;
}

function setUpCheck() {
  $("#start-check").onclick = async ({ target }) => {
    target.hidden = true;
    const { check, reviews } = await loadQuotes();
    const byRow = new Map(reviews.map((review) => [review.row, review]));
    $("#precision").textContent = check.length ? `0 of ${check.length} marked.` : "There are no opinions to mark.";
    $("#to-check").append(...check.map(([row, at]) => {
      const item = quote(byRow.get(row), [byRow.get(row).opinions[at]]);
      item.append(...markButtons(item));
      return item;
    }));
  };
}
