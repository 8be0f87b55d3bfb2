// The themes of the complaints, the praise or the requests, and for one of them the evidence.

const LISTS = {
  criticised: { sign: -1, verb: "criticise it", none: "No complaint has a theme." },
  praised: { sign: 1, verb: "praise it", none: "No praise has a theme." },
  hidden: { sign: -1, verb: "criticise it", none: "No positive review has a complaint with a theme." },
  requested: { sign: -1, verb: "ask for something here", none: "No request was found." },
};

function showAspects(view, list, chosen = 0) {
  const entries = view[list];
  const tone = POLARITIES[LISTS[list].sign + 1];
  for (const button of byId("lists").children) {
    button.setAttribute("aria-pressed", button.dataset.list === list);
    button.onclick = () => showAspects(view, button.dataset.list);
  }
  const size = (entry) => Math.max(entry.impact?.stars ?? entry.reviews, 0);
  const rows = entries.map((entry, at) => {
    const meter = make("span.meter");
    meter.style.width = `${(100 * size(entry)) / (size(entries[0]) || 1)}%`;
    const inside = entry.specifics.length ? entry.specifics.map(({ name }) => name) : entry.words;
    const row = make(`button.aspect.${tone}`,
      make("span", make("b", entry.aspect), " ", make("span.quiet", inside.slice(0, 3).join(", "))),
      make("span", make("b", count(entry.reviews)), make("span.quiet", ` · ${percent(entry.share)}`)),
      meter,
      make("span.when.quiet",
        entry.rise && make("span.toned", "▲ grew "),
        entry.impact && `costs ${stars(entry.impact.stars)}★`));
    row.setAttribute("aria-expanded", at === chosen);
    row.onclick = () => {
      showAspects(view, list, at);
      byId("ranking").querySelector("[aria-expanded=true]").focus();
    };
    return row;
  });
  fill(byId("ranking"), rows.length ? rows : make("p.quiet", LISTS[list].none));
  if (rows.length) showDetail(rows[chosen], view, list, entries[chosen]);
  const wholes = view.wholes.map((name) => `“${name}”`).join(", ");
  fill(byId("wholes"), "Each review counts once for a theme.",
    entries[0]?.impact && " The costliest come first. A cost is an association with the stars, and no proof of a cause.",
    entries.some(({ rise }) => rise) && !view.product && viewsBy("product").length > 1 && " Over several products, a rise may only mean that other products were reviewed.",
    wholes && list !== "requested" && ` Verdicts on the whole (${wholes}) are not listed.`);
}

function stars(figure) {
  return signed(figure).replace("+", "");
}

function impactText({ stars: gain, interval }) {
  return make("p", "Without these complaints, the mean rating would be ", make("b", `${stars(gain)} stars`), " higher ",
    make("span.quiet", `(95% interval: ${interval.map(stars).join(" to ")}).`));
}

function riseText({ first, last, before, during }) {
  const when = first === last ? `in ${first}` : `from ${first} to ${last}`;
  return make("p", make("b", `Grew ${when}`), `: ${percent(during)} of reviews, against ${percent(before)} before.`);
}

function specificsTable(specifics) {
  return make("table", specifics.map(({ name, reviews, words }) =>
    make("tr", make("td", name), make("td", count(reviews)), make("td.quiet", words.join(", ")))));
}

function showDetail(row, view, list, entry) {
  const { sign, verb } = LISTS[list];
  const among = list === "hidden" ? count(view.positiveReviews, "positive review") : count(view.reviews, "review");
  const holder = entry.series && view.points.length > 1 && make("div.chart");
  const quotes = entry.examples.map(([at, ...spans]) => {
    const sentence = sentenceAt.get(at);
    return make("li", sentenceElement(sentence, spans.filter(Boolean).sort((a, b) => a[0] - b[0])),
      make("span.quiet", dotted(starsOf(sentence.review), sentence.review.date)));
  });
  const browse = make("button", "Read these reviews");
  browse.onclick = () => browseAspect(entry.aspect, list === "requested" ? "request" : sign, list === "hidden" ? "45" : "");
  const detail = make("div",
    make("h3", entry.aspect, " ", entry.forms.length > 1 && make("span.quiet", `also: ${entry.forms.slice(1, 6).join(", ")}`)),
    make("p", `${count(entry.reviews)} of ${among} ${verb}`, list === "requested" ? "." :
      [", with a mean strength of ", toned(entry.strength), `; ${count(entry.opposed)} ${sign < 0 ? "praise" : "criticise"} it.`]),
    entry.impact && impactText(entry.impact),
    entry.specifics.length > 0 && specificsTable(entry.specifics),
    entry.rise && riseText(entry.rise),
    list === "criticised" && holder && !entry.rise && make("p", "It did not grow by more than chance would give."),
    holder,
    holder && make("p.quiet", `Share of reviews by ${view.period}, with a 95% interval. Grey bars show how many reviews there are.`),
    make("ul", quotes),
    browse);
  detail.id = "detail";
  row.after(detail);
  if (!holder) return;
  const [counts, lows, highs] = entry.series;
  const { first, last } = entry.rise ?? {};
  drawSeries(holder, "aspect", view, {
    values: counts.map((hits, at) => hits / view.points[at][2]),
    lows: lows.map((share) => share / 1000),
    highs: highs.map((share) => share / 1000),
    marks: view.points.map(([, label]) => first <= label && label <= last),
    tone: POLARITIES[sign + 1],
    format: percent,
    floor: 0,
  });
}
