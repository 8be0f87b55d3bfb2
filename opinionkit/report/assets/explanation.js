// Why one sentence got its rating.

function explain(sentence) {
  const { review, percents } = sentence;
  const polarity = POLARITIES[sentence.sign + 1];
  fill(
    byId("reasons"),
    make("blockquote", sentence.text),
    make("p", make(`span.toned.${polarity}`, `${signed(sentence.rating)} ${polarity} `),
      make("span.quiet", POLARITIES.map((name, at) => `${percents[at]}% ${name}`).join(", "))),
    make("p", data.reasons[sentence.reason]),
    make("p.quiet", dotted(starsOf(review), review.product, review.date, review.id,
      `sentence\u00a0${sentence.row - review.firstRow}`)),
    decidingWords(sentence),
    make("h3", "What the rating is made of"),
    contributionTable(sentence),
    make("details", make("summary", "What each expert found"),
      make("table", sentence.findings.map((finding) => findingRow(sentence, finding)))),
  );
  byId("explanation").showModal();
}

function decidingWords({ text, findings }) {
  const rated = findings.flatMap(([, , ...phrases]) => phrases).filter(([offsets, own]) => offsets.length && own);
  const distinct = new Map(rated.map(([offsets, own]) => [slice(text, offsets[0], offsets.at(-1)), own]));
  return distinct.size > 0 && make("div", make("h3", "The words that decided"),
    [...distinct].map(([words, own]) => make("div", `“${words}” `, verdictElement(own))));
}

function contributionTable({ parts, rating }) {
  const widest = Math.max(...parts.map(Math.abs), Math.abs(100 * rating), 1);
  const row = (name, value) => {
    const width = (50 * Math.abs(100 * value)) / widest;
    const bar = make(`div.${value < 0 ? "negative" : "positive"}`);
    bar.style.width = `${width}%`;
    bar.style.marginLeft = `${value < 0 ? 50 - width : 50}%`;
    return make("tr", make("th", name), make("td", toned(value)), make("td.pull", bar));
  };
  return make("table.parts",
    parts.map((part, at) => part && row(data.parts[at], part / 100)),
    row(make("b", "Rating"), rating));
}

function verdictElement(verdict) {
  if (verdict === null || verdict === undefined) return "";
  return typeof verdict === "number" ? toned(verdict) : make(`span.toned.${verdict}`, verdict);
}

function findingRow({ text }, [expert, verdict, ...phrases]) {
  const lines = phrases.map(([offsets, own, subjectivity, negators, intensifiers]) => {
    const words = offsets.flatMap((start, at) => (at % 2 ? [] : slice(text, start, offsets[at + 1])));
    const remarks = [
      negators && `negated by “${negators}”`,
      intensifiers && `modified by “${intensifiers}”`,
      Number.isFinite(subjectivity) && `subjectivity ${signed(subjectivity).slice(0, -1)}`,
    ];
    return make("div", words.length ? `“${words.join(" … ")}” ` : "the whole sentence ",
      verdictElement(own), " ", make("span.quiet", remarks.filter(Boolean).join(", ")));
  });
  return make("tr", make("th", `${expert} `, verdictElement(verdict)), make("td", lines));
}

byId("explanation").onclick = ({ target, clientX: x, clientY: y }) => {
  const box = target.getBoundingClientRect();
  const outside = x < box.left || x > box.right || y < box.top || y > box.bottom;
  if (target === byId("explanation") && outside) target.close();
};
