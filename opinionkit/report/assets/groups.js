// The products and topics side by side, as a way into each.

const GROUPINGS = { product: "Products", topic: "Topics" };
const FIRST_GROUPS = 8;

function viewsBy(by) {
  return data.views.filter((view) => view[by] !== data.views[0][by]);
}

function showGroups(view, limit = FIRST_GROUPS) {
  const tables = Object.entries(GROUPINGS).map(([by, label]) => {
    const views = viewsBy(by);
    if (view !== data.views[0] || views.length < 2) return null;
    const more = make("button", `Show all ${count(views.length)}`);
    more.onclick = () => showGroups(view, Infinity);
    const names = ["Name", "Reviews", "Stars", "Negative sentences", "First complaints"];
    return [make("h2", label), make("div.card",
      make("table", make("tr", names.map((name) => make("th", name))), views.slice(0, limit).map(groupRow)),
      views.length > limit && more)];
  });
  fill(byId("groups"), tables).hidden = !tables.some(Boolean);
}

/** What its reviews call a product whose name does not say what it is, as a catalogue id does not. */
function nickname({ product, wholes: [commonest] }) {
  return product && commonest && !product.toLowerCase().includes(commonest) && make("span.quiet", commonest);
}

function groupRow(view) {
  const open = make("button", viewName(view));
  open.onclick = () => {
    byId("view").value = data.views.indexOf(view);
    show();
    scrollTo(0, 0);
  };
  const cells = [
    [open, " ", nickname(view)],
    count(view.reviews),
    view.stars === null ? "–" : `${view.stars.toFixed(1)}★`,
    percent(view.sentences[0] / (sum(view.sentences) || 1)),
    view.criticised.slice(0, 4).map(({ aspect }) => aspect).join(", "),
  ];
  return make("tr", cells.map((cell) => make("td", cell)));
}
