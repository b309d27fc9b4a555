// Lesson 5: the clipping bound trades bias for noise.

// Mathematics

const EPSILON = 1;
const OTHERS = [0, 2, 4, 4];
const MOST = 40;

const clippedMean = (outlier, hi) => sum([...OTHERS, outlier].map((x) => Math.min(x, hi))) / 5;

/** The lesson's release, from two Laplace draws of scale 1. */
function noisyMean(total, count, hi, [first, second]) {
  const half = EPSILON / 2;
  return (total + (first * hi) / half) / Math.max(count + second / half, 1);
}

/** The average of a power of the noisy count, by adding up over its density. */
function countMoment(n, power) {
  const noises = evenly(-40, 40, 801);
  const weights = noises.map((noise) => laplaceDensity(noise, 2 / EPSILON));
  return sum(noises.map((noise, i) => weights[i] * Math.max(n + noise, 1) ** power)) / sum(weights);
}

/** For each bound: the bias, and the RMSE around the clipped mean and around the true one. */
function errors(outlier, n) {
  const [first, second] = [countMoment(n, -1), countMoment(n, -2)];
  const mean = clippedMean(outlier, Infinity);
  return range(MOST).map((i) => {
    const hi = i + 1;
    const clipped = clippedMean(outlier, hi);
    const average = n * clipped * first;
    const square = ((n * clipped) ** 2 + 2 * ((2 * hi) / EPSILON) ** 2) * second;
    const around = (center) => Math.sqrt(square - 2 * center * average + center ** 2);
    return { hi, mean, clipped, bias: mean - clipped, noise: around(clipped), error: around(mean) };
  });
}

const best = (rows) => rows.reduce((a, b) => (b.error < a.error ? b : a));

// Drawing

function build(toy, WORDS) {
  const state = Object.assign(toy.state, { outlier: 30, hi: 15, n: 30 });
  // The same draws serve every setting, so the releases glide as the reader drags.
  const draws = range(60).map(() => [laplace(1), laplace(1)]);
  const across = (width) => linear(0, MOST, 24, width - 22);
  const looks = {
    bias: { stroke: "attack", dash: "6 4" },
    noise: { stroke: "noise", dash: "2 3", width: 2.5 },
    error: { stroke: "released", width: 3 },
  };

  const plot = toy.plot(WORDS.alt, 282, (pen, width) => {
    const { outlier, hi, n } = state;
    const [x, y, rows] = [across(width), linear(0, 10, 242, 122), errors(outlier, n)];
    const tag = (name, value, level) => {
      const words = fill(WORDS.tag, { name, value });
      pen.text(clamp(x(value), 40, width - 40), level, words, { bold: true, halo: true });
    };
    pen.rect(x(hi), 22, x(MOST) - x(hi), 38, { fill: "public", tint: 0.15 });
    pen.line(x(0), 52, x(MOST), 52, { stroke: "public", width: 1 });
    pen.levels(y, [0, 4, 8], [x(0), x(MOST)]);
    pen.line(x(hi), 22, x(hi), 242, { stroke: "public" });
    // The handle stands for the outlier, until she is clipped. Equal values stand in a pile.
    const values = (outlier > hi ? [...OTHERS, outlier] : OTHERS).map((v) => Math.min(v, hi));
    values.forEach((value, i) => {
      const [first, last] = [values.indexOf(value), values.lastIndexOf(value)];
      pen.student(x(value), 44 - (17 * (i - first)) / Math.max(last - first, 1), "secret");
    });
    if (outlier > hi) pen.arrow(x(outlier), 42, x(hi) + 8, 42, { stroke: "secret", dash: "4 3" });
    tag(WORDS.outlier, outlier, 10);
    tag(WORDS.bound, hi, 118);
    for (const [key, look] of Object.entries(looks)) {
      pen.path(
        rows.map((row) => [x(row.hi), y(row[key])]),
        look,
      );
    }
    pen.circle(x(hi), y(rows[hi - 1].error), 6, { fill: "released", stroke: "ground" });
    pen.bottom(x, ticks(0, MOST), 242, [x(0), x(MOST)], WORDS.axis);
  });
  for (const [key, label, color, level, low] of [
    ["outlier", WORDS.outlier, "secret", 42, 4],
    ["hi", WORDS.bound, "public", 87, 1],
  ]) {
    toy.handle(plot, {
      label,
      color,
      axes: [{ key, low, high: MOST, step: 1 }],
      place: (width, value) => [across(width)(value), level],
      describe: () => fill(WORDS.absences, { value: state[key] }),
    });
  }

  const releases = toy.plot(WORDS.releasesAlt, 96, (pen, width) => {
    const { outlier, hi, n } = state;
    const [x, mean] = [linear(-5, 20, 24, width - 22), clippedMean(outlier, Infinity)];
    draws.forEach((draw, i) => {
      const release = noisyMean(n * clippedMean(outlier, hi), n, hi, draw);
      pen.circle(x(clamp(release, -5, 20)), 24 + i / 2.2, 3, { fill: "released", tint: 0.6 });
    });
    pen.line(x(mean), 17, x(mean), 57, { stroke: "secret", width: 3 });
    pen.text(x(mean), 8, fill(WORDS.truth, { mean: number(mean, 1) }));
    pen.bottom(x, ticks(-5, 20), 57, [x(-5), x(20)], WORDS.releases);
  });

  const status = toy.status(() => {
    const rows = errors(state.outlier, state.n);
    const [row, { hi }] = [rows[state.hi - 1], best(rows)];
    const digits = (key) => (key === "mean" || key === "clipped" || key === "bias" ? 1 : 2);
    const values = Object.entries(row).map(([key, value]) => [key, number(value, digits(key))]);
    const seen = fill(row.bias > 0 ? WORDS.clipped : WORDS.whole, Object.fromEntries(values));
    if (hi === row.hi) return [`${seen} ${WORDS.best}`, "good"];
    return [`${seen} ${hi > row.hi ? WORDS.higher : WORDS.lower}`];
  });

  const legend = toy.legend(...Object.values(looks).map((look, i) => [WORDS.curves[i], look]));
  const size = toy.choice(
    WORDS.size,
    "n",
    [30, 100, 600].map((n) => [n, number(n)]),
  );
  toy.show(WORDS.prompt, plot, legend, releases, status, size, toy.note(WORDS.note));
}
