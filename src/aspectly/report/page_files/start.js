setUpQuotes();
setUpCheck();
setUpIssues();
setUpCopy();
performance.mark("usable");
// In a notebook's frame, a plain link to a section would load the notebook itself.
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.onclick = (event) => {
    event.preventDefault();
    Object.assign($(link.getAttribute("href")), { tabIndex: -1 }).focus();
    $(link.getAttribute("href")).scrollIntoView();
  };
}
const groupSteps = [...document.querySelectorAll("section.groups")].map((section, at) => () => setUpGroups(section, at));
for (const step of [loadPlotly, drawTopics, drawCosts, ...groupSteps, setUpTimeline, setUpChange]) {
  // The first screen needs no chart, so let it paint and take clicks between them.
  await new Promise((resume) => setTimeout(resume, step === loadPlotly ? 100 : 0));
  await step();
}
// Paper is narrower than the screen, and Plotly does not see the change by itself.
for (const [event, width] of [["beforeprint", 680], ["afterprint", null]]) {
  addEventListener(event, () => {
    for (const chart of document.querySelectorAll(".js-plotly-plot:not([hidden])")) Plotly.relayout(chart, { width });
  });
}
document.body.dataset.ready = "true";
