async function copy(button, text) {
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A notebook's frame and a page served over plain HTTP have no clipboard API.
    const field = make("textarea", { value: text });
    button.after(field);
    field.select();
    isCopied = document.execCommand("copy");
    field.remove();
    button.focus();
  }
  button.dataset.label ??= button.textContent;
  button.textContent = isCopied ? "Copied" : "The browser did not allow copying";
  setTimeout(() => (button.textContent = button.dataset.label), 3000);
}

// As `is_formula` in formats.py: a spreadsheet must not run what a customer wrote.
const harmless = (text) => (/^[=+\-@\t\r]/.test(text) && !/^[-+]\d+(\.\d+)?$/.test(text) ? `'${text}` : text);
const oneLine = (text) => text.replace(/\s+/g, " ");

// Each line starts with a word or a quotation mark, so it is no formula when pasted into a sheet.
function quotesAsText() {
  const lines = matches.map((match) => {
    const said = excerpts(match).map((one) => {
      const question = data.questions.length > 1 ? ` [${match.review.questions[one.field]}]` : "";
      return `“${excerptText(match.review, one)}”${question}`;
    });
    return `${said.join(" … ")} (${reviewFacts(match.review).join(", ")})`;
  });
  const heading = [$("#quote-count").textContent, ...filtersInUse().map(filterWords)].join("; ");
  return [heading, ...lines].map(oneLine).join("\n");
}

// A row for each review, so that the rows add up to the count.
function quotesAsCsv() {
  const header = ["row", "id", "date", "rating", ...data.groups.map(({ column }) => column), "question", "quote", "opinions", "text"];
  const rows = matches.map((match) => {
    const { review } = match, said = excerpts(match);
    const whole = review.texts.map((text, field) => (data.questions.length > 1 ? `${review.questions[field]}: ${text}` : text));
    return [
      review.row, review.id, review.date, review.rating, ...review.groups.map((names) => names.join("; ")),
      [...new Set(said.map((one) => review.questions[one.field]))].join("; "),
      said.map((one) => excerptText(review, one)).join(" … "),
      opinionTags(said.flatMap((one) => one.opinions)),
      whole.join("\n"),
    ];
  });
  const cell = (value) => `"${harmless(String(value ?? "")).replaceAll('"', '""')}"`;
  // Excel takes a file with no byte order mark for a legacy encoding.
  return `\ufeff${[header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

function setUpSharing() {
  const copies = {
    "#copy": () => $("#advice").textContent,
    "#copy-quotes": quotesAsText,
    ".copy-link": () => location.href,
  };
  for (const [selector, text] of Object.entries(copies)) {
    for (const button of $$(selector)) button.onclick = () => copy(button, text());
  }
  $("#save-quotes").onclick = () => {
    const href = URL.createObjectURL(new Blob([quotesAsCsv()], { type: "text/csv" }));
    make("a", { href, download: data.sampled ? "quotes-sample.csv" : "quotes.csv" }).click();
  };
  // The sender's link names the file where the sender keeps it, so only its view is taken.
  $("#open-link").onclick = () => {
    const wanted = prompt("Paste a link that was made in another copy of this report:")?.match(/#(.*)/);
    if (wanted) location.hash = wanted[1].trim();
  };
  $("#print").onclick = () => print();
  for (const button of $$(".copy-link, #open-link, #print")) button.hidden = !hasAddress;
}
