// Lesson 7: the margin of a yes-or-no survey, with a curator and without one.

// Mathematics

const SHARE = 0.2;
const GOAL = 0.05;
const [LOCAL, CENTRAL] = [0, 1];

const chances = (epsilon) => [1 / (1 + Math.exp(-epsilon)), 1 / (1 + Math.exp(epsilon))];

/** The 95% margin, as a share of the students. */
function margin(n, epsilon, model) {
  const [p, q] = chances(epsilon);
  return model === CENTRAL ? 3 / epsilon / n : (1.96 * Math.sqrt(n * p * q)) / (p - q) / n;
}

/** The fewest students whose margin meets the goal. */
const needed = (epsilon, model) =>
  roundUp((margin(1, epsilon, model) / GOAL) ** (model === CENTRAL ? 1 : 2));

/** Run one survey, and return its estimate of the share. */
function survey(n, epsilon, model) {
  const [cheated, [p, q]] = [Math.round(SHARE * n), chances(epsilon)];
  if (model === CENTRAL) return (cheated + laplace(1 / epsilon)) / n;
  const yes = binomial(cheated, p) + binomial(n - cheated, q);
  return (yes - n * q) / (p - q) / n;
}

// Drawing

function build(toy, WORDS) {
  const sizes = [10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 3000, 5000, 10000, 20000, 100000];
  const epsilons = [0.1, 0.25, 0.5, 1, Math.log(3), 2, 3];
  const state = Object.assign(toy.state, { n: 30, epsilon: Math.log(3), model: LOCAL });
  const looks = [
    { stroke: "noise", width: 3 },
    { stroke: "released", width: 3, dash: "6 4" },
  ];
  const points = () => 100 * margin(state.n, state.epsilon, state.model);
  const written = () => number(points(), points() < 0.1 ? 3 : 1);
  const run = () => range(50).map(() => 100 * survey(state.n, state.epsilon, state.model));
  let estimates = run();

  function repeat() {
    const [before, after] = [estimates, run()];
    toy.play(250, (share) => (estimates = after.map((to, i) => mix(before[i], to, share))));
  }

  const surveys = toy.plot(WORDS.surveysAlt, 190, (pen, width) => {
    const [x, color] = [linear(-30, 70, 12, width - 12), looks[state.model].stroke];
    const [from, to] = [-1, 1].map((side) => x(clamp(20 + side * points(), -30, 70)));
    pen.text(width / 2, 16, fill(WORDS.margin, { margin: written() }), { size: 24, bold: true });
    pen.text(x(20), 46, WORDS.truth);
    pen.rect(from, 58, to - from, 92, { fill: color, tint: 0.18 });
    pen.line(x(20), 55, x(20), 150, { stroke: "secret", width: 3 });
    estimates.forEach((estimate, i) => {
      const [at, y, side] = [x(clamp(estimate, -30, 70)), 64 + 1.65 * i, Math.sign(estimate)];
      // An arrowhead at the edge stands for an estimate beyond it.
      if (Math.abs(estimate - 20) > 50) pen.arrow(at, y, at + 7 * side, y, { stroke: color });
      else pen.circle(at, y, 3.2, { fill: color, tint: 0.85 });
    });
    pen.bottom(x, ticks(-30, 70), 150, [x(-30), x(70)], WORDS.surveys);
  });

  const curves = toy.plot(WORDS.curvesAlt, 190, (pen, width) => {
    const [left, right] = [34, width - 26];
    const [x, y] = [logarithmic(10, 100000, left, right), logarithmic(0.1, 100, 144, 30)];
    pen.text(0, 9, WORDS.margins, { anchor: "start", fill: "muted" });
    pen.levels(y, [0.1, 1, 100 * GOAL, 100], [left, right], 1);
    pen.rect(left, y(100 * GOAL), right - left, 150 - y(100 * GOAL), { fill: "good", tint: 0.12 });
    pen.bottom(x, [10, 1000, 100000], 150, [left, right], WORDS.size);
    const inside = pen.within(left, 22, right - left, 128);
    looks.forEach((look, model) => {
      inside.path(
        sizes.map((n) => [x(n), y(100 * margin(n, state.epsilon, model))]),
        look,
      );
    });
    const level = y(points());
    if (level === clamp(level, 22, 150))
      pen.circle(x(state.n), level, 6, { fill: "ink", stroke: "ground" });
  });

  const status = toy.status(() => {
    const least = needed(state.epsilon, state.model);
    const values = { n: number(state.n), margin: written(), needed: number(least) };
    const verdict = state.n >= least ? WORDS.enough : WORDS.few;
    return [fill(`${WORDS.seen[state.model]} ${verdict}`, values), state.n >= least ? "good" : ""];
  });

  const named = (epsilon) => (epsilon === Math.log(3) ? WORDS.twoCoins : String(epsilon));
  const sliders = [
    toy.slider(WORDS.students, "n", sizes, number, repeat),
    toy.slider(WORDS.epsilon, "epsilon", epsilons, named, repeat),
  ];
  const trust = toy.choice(WORDS.trust, "model", [...WORDS.models.entries()], repeat);
  const legend = toy.legend(...WORDS.curves.map((words, model) => [words, looks[model]]));
  toy.show(WORDS.prompt, surveys, sliders, trust, status, curves, legend, toy.note(WORDS.note));
}
