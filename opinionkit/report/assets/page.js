// The data, and the few tools that every part of the page uses.

const data = JSON.parse(document.getElementById("data").textContent);
const POLARITIES = ["negative", "other", "positive"];
const sentenceAt = new Map();

const reviews = data.reviews.map(([id, title, product, topic, date, stars, firstRow, length, packed]) => {
  const review = { id, title, product, topic, date, stars, firstRow, whole: packed.length === length };
  review.sentences = packed.map(([row, text, sign, reason, percents, parts, request, mentions, findings]) => {
    const rating = sum(parts) / 100;
    const sentence = { review, row, text, sign, reason, percents, parts, request, mentions, findings, rating };
    sentenceAt.set(row, sentence);
    return sentence;
  });
  review.rating = sum(review.sentences.map((sentence) => sentence.rating)) / packed.length;
  return review;
});

function byId(id) {
  return document.getElementById(id);
}

/** An element. Strings become text nodes, so nothing that a reviewer typed is ever markup. */
function make(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function sum(numbers) {
  return numbers.reduce((total, each) => total + each, 0);
}

function count(number, noun) {
  const figure = number.toLocaleString("en");
  return noun ? `${figure} ${noun}${number === 1 ? "" : "s"}` : figure;
}

function percent(share) {
  return `${+(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

function signed(rating) {
  const figure = Math.abs(rating).toFixed(2);
  return figure === "0.00" ? figure : (rating < 0 ? "−" : "+") + figure;
}

function toned(rating) {
  return make(`span.toned.${POLARITIES[Math.sign(rating) + 1]}`, signed(rating));
}

function starsOf(review) {
  return review.stars === null ? "" : `${+review.stars.toFixed(1)}★`;
}

function dotted(...parts) {
  return parts.filter(Boolean).flatMap((part, at) => [at ? " · " : "", make("bdi", part)]);
}

/** Offsets count code points, as Python's do, and not UTF-16 units. */
function slice(text, start, end) {
  return Array.from(text).slice(start, end).join("");
}

function marked(text, spans) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of spans) {
    if (start < done) continue;
    pieces.push(slice(text, done, start), make("mark", slice(text, start, end)));
    done = end;
  }
  return [pieces, slice(text, done)];
}

function sentenceElement(sentence, spans = []) {
  const polarity = POLARITIES[sentence.sign + 1];
  const element = make(`span.sentence.${polarity}`, marked(sentence.text, spans));
  element.style.setProperty("--strength", Math.abs(sentence.rating) / 2);
  element.setAttribute("role", "button");
  element.title = `${signed(sentence.rating)} ${polarity}`;
  element.tabIndex = 0;
  element.onclick = () => explain(sentence);
  element.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    explain(sentence);
  };
  return element;
}
