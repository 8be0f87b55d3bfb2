// Opinion over time.

const charts = new Map();

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** A line with its interval as a band, over bars for the number of reviews. */
function drawSeries(holder, slot, view, { values, lows, highs, tone, format, floor, marks = [] }) {
  const places = view.points.map(([place]) => place);
  const labels = new Map(view.points.map(([place, label]) => [place, label]));
  const sizes = view.points.map(([, , size]) => size);
  const points = (ys) => ys.map((y, at) => ({ x: places[at], y }));
  const band = { type: "line", borderWidth: 0, pointRadius: 0, pointHoverRadius: 0 };
  const ink = colour(tone);
  Chart.defaults.color = colour("quiet");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  charts.get(slot)?.destroy();
  const canvas = make("canvas");
  canvas.setAttribute("role", "img");
  const spoken = values.map((y, at) => `${labels.get(places[at])}: ${y === null ? "none" : format(y)}`);
  canvas.setAttribute("aria-label", spoken.join(", "));
  fill(holder, canvas);
  const datasets = [
    {
      type: "line", data: points(values), borderColor: ink, borderWidth: 2, spanGaps: true,
      pointBackgroundColor: values.map((_, at) => (marks[at] ? ink : colour("card"))),
      pointRadius: values.map((_, at) => (marks[at] ? 4.5 : 2.5)),
    },
    { ...band, data: points(lows) },
    { ...band, data: points(highs), fill: "-1", backgroundColor: `${ink}22` },
    { type: "bar", data: points(sizes), yAxisID: "reviews", backgroundColor: `${colour("other")}66` },
  ];
  // The wide intervals of thin periods may leave the chart, or they would flatten the line.
  const known = values.filter((value) => value !== null);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const margins = highs.flatMap((high, at) => (high === null ? [] : (high - lows[at]) / 2)).sort((a, b) => a - b);
  const room = Math.max(0.25 * (most - least), 1.2 * (margins[margins.length >> 1] ?? 0), 0.02);
  const options = {
    animation: false,
    maintainAspectRatio: false,
    interaction: { mode: "index", intersect: false },
    scales: {
      x: {
        type: "linear", offset: true, min: places[0], max: places.at(-1), grid: { display: false },
        afterBuildTicks: (axis) => (axis.ticks = spacedTicks(places, axis.chart.width / 90)),
        ticks: { callback: (place) => labels.get(place), maxRotation: 0, autoSkip: false },
      },
      y: {
        min: floor ?? least - room - (most - least + 2 * room) / 4, max: floor === 0 ? Math.min(most + room, 1) : most + room,
        grid: { color: colour("line") },
        ticks: { callback: format, maxTicksLimit: 6, includeBounds: false },
      },
      reviews: { display: false, min: 0, max: 5 * Math.max(...sizes) },
    },
    plugins: {
      legend: { display: false },
      tooltip: {
        displayColors: false,
        filter: (item) => item.datasetIndex === 0 && item.raw.y !== null,
        callbacks: {
          title: (items) => items.map((item) => labels.get(item.raw.x)),
          label: ({ dataIndex: at }) => [
            format(values[at]) + (lows[at] === null ? "" : ` (${format(lows[at])} to ${format(highs[at])})`),
            count(sizes[at], "review"),
          ],
        },
      },
    },
  };
  charts.set(slot, new Chart(canvas, { data: { datasets }, options }));
}

function spacedTicks(places, most) {
  const gap = (places.at(-1) - places[0]) / Math.max(most - 1, 1);
  const ticks = [];
  for (const value of places) if (!ticks.length || value - ticks.at(-1).value >= gap) ticks.push({ value });
  return ticks;
}

function showTrends(view) {
  if (view.points.length < 2) {
    const cause = view.points.length ? "All these reviews fall in one period" : "These reviews have no dates";
    fill(byId("trend"), make("p.quiet", `${cause}, so there is no trend to show.`));
    return;
  }
  const holder = make("div.chart");
  const rows = view.points.map(([, label, size, rating, interval]) =>
    [label, count(size), rating === null ? "–" : signed(rating), interval?.map(signed).join(" to ") ?? "–"]);
  fill(
    byId("trend"),
    make("div", make("h3", `Mean sentence rating by ${view.period}`), holder,
      make("p.quiet", "The band is a 95% interval. The grey bars show how many reviews there are.")),
    make("div", make("h3", "Largest changes"), view.changes.map(changeElement)),
    make("details", make("summary.quiet", "The figures"), make("table",
      make("tr", ["Period", "Reviews", "Rating", "95% interval"].map((name) => make("th", name))),
      rows.map((row) => make("tr", row.map((cell) => make("td", cell)))))),
  );
  drawSeries(holder, "trend", view, {
    values: view.points.map((point) => point[3]),
    lows: view.points.map((point) => point[4]?.[0] ?? null),
    highs: view.points.map((point) => point[4]?.[1] ?? null),
    tone: "ink",
    format: signed,
  });
}

function changeElement({ periods, ratings, clear, drivers }) {
  const step = ratings[1] - ratings[0];
  const reasons = drivers.map(({ aspect, criticised, praised }) => {
    const byComplaints = (criticised[0] - criticised[1]) * step >= (praised[1] - praised[0]) * step;
    const [kind, shares] = byComplaints ? ["complaints", criticised] : ["praise", praised];
    return make("div.quiet", make("b", aspect), `: ${kind} ${shares.map(percent).join(" → ")}`);
  });
  return make("div.change", toned(step), ` ${periods.join(" to ")} `,
    !clear && make("span.quiet", "(could be chance)"), reasons);
}
