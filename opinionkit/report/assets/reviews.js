// The reviews, with their search and filters.

const PAGE = 20;
const ASPECT_CHOICES = 60;
const ORDERS = {
  newest: (a, b) => (b.date ?? "").localeCompare(a.date ?? ""),
  oldest: (a, b) => (a.date ?? "9").localeCompare(b.date ?? "9"),
  worst: (a, b) => a.rating - b.rating,
  best: (a, b) => b.rating - a.rating,
};

function showReviews(view) {
  const own = reviews.filter((review) =>
    ["product", "topic"].every((by) => view[by] === null || review[by] === view[by]));
  const uses = new Map();
  for (const { sentences } of own)
    for (const { mentions } of sentences)
      for (const [, , , name] of mentions) if (name) uses.set(name, (uses.get(name) ?? 0) + 1);
  const commonest = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)).slice(0, ASPECT_CHOICES);
  const ranked = Object.keys(LISTS).flatMap((list) => view[list].map((entry) => entry.aspect));
  const names = [...new Set([...commonest, ...ranked])].sort();
  fill(byId("aspect"), new Option("Any theme", ""), names.map((name) => new Option(name, name)));
  byId("filters").oninput = () => listReviews(view, own, PAGE);
  listReviews(view, own, PAGE);
}

function browseAspect(aspect, polarity, stars) {
  const settings = { search: "", aspect, polarity, stars };
  for (const [id, value] of Object.entries(settings)) byId(id).value = value;
  byId("filters").oninput();
  byId("reviews").scrollIntoView();
}

function listReviews(view, own, limit) {
  const [search, aspect, polarity, stars, order] =
    ["search", "aspect", "polarity", "stars", "order"].map((id) => byId(id).value);
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const agrees = (sentence, sign) => (polarity === "request" ? sentence.request : !polarity || sign === Number(polarity));
  const hits = (sentence) => sentence.mentions.filter(([, , sign, name]) => aspect && name === aspect && agrees(sentence, sign));
  const found = own
    .filter((review) => !stars || (review.stars !== null && stars.includes(Math.round(review.stars))))
    .filter((review) => review.sentences.some((each) => (aspect ? hits(each).length : agrees(each, each.sign))))
    .filter((review) => words.every((word) => searchText(review).includes(word)))
    .sort(ORDERS[order]);
  const spans = (sentence) => [...hits(sentence), ...occurrences(sentence.text, words)].sort((a, b) => a[0] - b[0]);
  const whole = own.filter((review) => review.whole).length;
  fill(byId("found"), `${count(found.length, "review")} found.`, data.sampled &&
    ` This file holds a sample of the ${count(view.reviews, "review")}: ${count(whole)} in full and ${count(own.length - whole)} as excerpts.`);
  fill(byId("results"), found.slice(0, limit).map((review) => reviewElement(review, spans)));
  byId("more").hidden = found.length <= limit;
  byId("more").onclick = () => listReviews(view, own, limit + 2 * PAGE);
}

function searchText(review) {
  const { id, title, product, topic, sentences } = review;
  review.text ??= [id, title, product, topic, ...sentences.map(({ text }) => text)].join("\n").toLowerCase();
  return review.text;
}

function occurrences(text, words) {
  const lowered = text.toLowerCase();
  return words.filter((word) => lowered.includes(word)).map((word) => {
    const start = Array.from(lowered.slice(0, lowered.indexOf(word))).length;
    return [start, start + Array.from(word).length];
  });
}

function reviewElement(review, spans) {
  const text = review.sentences.map((sentence, at, all) => [
    at && (sentence.row - all[at - 1].row > 1 ? " … " : " "),
    sentenceElement(sentence, spans(sentence)),
  ]);
  return make("article.review.card",
    review.title && make("h3", review.title),
    make("div.quiet", dotted(starsOf(review), review.date, review.product, review.topic, review.id, !review.whole && "excerpt")),
    make("p", text));
}
