setUpQuotes();
setUpCheck();
// In a notebook's frame, a plain link to a section would load the notebook itself.
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.onclick = (event) => {
    event.preventDefault();
    Object.assign($(link.getAttribute("href")), { tabIndex: -1 }).focus();
    $(link.getAttribute("href")).scrollIntoView();
  };
}
await loadPlotly();
await drawTopics();
await drawCosts();
await Promise.all([...document.querySelectorAll("section.groups")].map(setUpGroups));
await setUpTimeline();
await setUpChange();
// Paper is narrower than the screen, and Plotly does not see the change by itself.
for (const [event, width] of [["beforeprint", 680], ["afterprint", null]]) {
  addEventListener(event, () => {
    for (const chart of document.querySelectorAll(".js-plotly-plot:not([hidden])")) Plotly.relayout(chart, { width });
  });
}
document.body.dataset.ready = "true";
