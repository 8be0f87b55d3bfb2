// The commonest complaints or praise, and for one of them its course and its sentences.

const LISTS = {
  criticised: { sign: -1, verb: "criticise", none: "No complaint names an aspect." },
  praised: { sign: 1, verb: "praise", none: "No praise names an aspect." },
  hidden: { sign: -1, verb: "criticise", none: "No positive review complains of an aspect." },
};

function showAspects(view, list, chosen = 0) {
  const entries = view[list];
  const tone = POLARITIES[LISTS[list].sign + 1];
  for (const button of byId("lists").children) {
    button.setAttribute("aria-pressed", button.dataset.list === list);
    button.onclick = () => showAspects(view, button.dataset.list);
  }
  const rows = entries.map((entry, at) => {
    const meter = make("span.meter");
    meter.style.width = `${(100 * entry.reviews) / entries[0].reviews}%`;
    const row = make(`button.aspect.${tone}`,
      make("span", make("b", entry.aspect), " ", make("span.quiet", entry.words.slice(0, 3).join(", "))),
      make("span", make("b", count(entry.reviews)), make("span.quiet", ` · ${percent(entry.share)}`)),
      meter,
      riseBadge(entry.rise));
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
  fill(byId("wholes"), "Each review counts once for an aspect.",
    !view.product && viewsBy("product").length > 1 && " Over several products, a rise may only mean that other products were reviewed.",
    wholes && ` Opinions of the thing as a whole or of its maker (${wholes}) are not listed.`);
}

function riseBadge(rise) {
  if (!rise) return make("span.when.quiet");
  return rise.clear
    ? make("span.when.quiet", make("span.toned", `▲ grew ${rise.first}`))
    : make("span.when.quiet", `△ maybe ${rise.first}`);
}

function riseText({ first, last, before, during, clear }) {
  const when = first === last ? `in ${first}` : `from ${first} to ${last}`;
  return make("p", make(clear ? "b" : "span", `${clear ? "Grew" : "Rose most"} ${when}`),
    `: ${percent(during)} of reviews, against ${percent(before)} before.`,
    !clear && make("span.quiet", " That could be chance."));
}

function showDetail(row, view, list, entry) {
  const { sign, verb } = LISTS[list];
  const among = list === "hidden" ? count(view.positiveReviews, "positive review") : count(view.reviews, "review");
  const holder = entry.series && view.points.length > 1 && make("div.chart");
  const quotes = entry.examples.map(([at, ...span]) => {
    const sentence = sentenceAt.get(at);
    return make("li", sentenceElement(sentence, [span]),
      make("span.quiet", dotted(starsOf(sentence.review), sentence.review.date)));
  });
  const browse = make("button", "Read these reviews");
  browse.onclick = () => browseAspect(entry.aspect, sign, list === "hidden" ? "45" : "");
  const detail = make("div",
    make("h3", entry.aspect, " ", entry.forms.length > 1 && make("span.quiet", `also: ${entry.forms.slice(1, 6).join(", ")}`)),
    make("p", `${count(entry.reviews)} of ${among} ${verb} it, with a mean strength of `, toned(entry.strength),
      `; ${count(entry.opposed)} ${sign < 0 ? "praise" : "criticise"} it.`),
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
