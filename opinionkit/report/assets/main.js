// The overview, and the choice of product or topic that every part follows.

function viewName(view) {
  return [view.product, view.topic].filter(Boolean).join(", ") || "All reviews";
}

function showOverview(view) {
  const total = sum(view.sentences);
  const tile = (figure, label) => make("div.card", make("b", figure), make("span.quiet", label));
  const shares = POLARITIES.map((name, at) => {
    const share = make(`span.${name}`);
    share.style.flex = view.sentences[at];
    return share;
  });
  const labels = POLARITIES.map((name, at) =>
    make("span.quiet", make(`span.toned.${name}`, percent(view.sentences[at] / (total || 1))), ` ${name}`));
  fill(byId("subject"), viewName(view), " ", nickname(view));
  fill(byId("figures"),
    tile(count(view.reviews), view.reviews === 1 ? "review" : "reviews"),
    tile(view.stars === null ? "–" : `${view.stars.toFixed(1)}★`, view.stars === null ? "no stars" : "on average"),
    tile(count(total), total === 1 ? "sentence" : "sentences"),
    make("div.card", make("div.shares", shares), make("div.spread", labels)));
  fill(byId("notes"), [...view.notes, ...data.notes, ...samplingNotes(view)].map((note) => make("p.note", note)));
}

function samplingNotes(view) {
  const notes = [];
  if (data.sampled) notes.push("Counts and trends use every review. To keep this file small, the text in it is a sample.");
  for (const [by, omitted] of Object.entries(data.omitted)) {
    if (!omitted || view !== data.views[0]) continue;
    const command = make("code", `opinionkit report RUN_DIR --${by} NAME`);
    notes.push([`The menu leaves out the ${count(omitted, by)} with the fewest reviews. For any ${by} in full: `, command]);
  }
  return notes;
}

function show() {
  const view = data.views[byId("view").value];
  showOverview(view);
  showAspects(view, byId("lists").querySelector("[aria-pressed=true]")?.dataset.list ?? "criticised");
  showGroups(view);
  showTrends(view);
  showReviews(view);
}

function fillMenu() {
  const options = data.views.map((view, at) => new Option(`${viewName(view)} (${count(view.reviews)})`, at));
  const groups = Object.entries(GROUPINGS).map(([by, label]) => {
    const members = viewsBy(by).map((view) => options[data.views.indexOf(view)]);
    return members.length && Object.assign(make("optgroup", members), { label });
  });
  fill(byId("view"), options[0], groups).hidden = options.length < 2;
  byId("view").value = 0;
}

fillMenu();
byId("view").onchange = show;
matchMedia("(prefers-color-scheme: dark)").onchange = show;
show();
