// Lesson 4: reload the dashboard until the mean of its answers gives Omar away.

// Mathematics

const EPSILON = 0.1;
const SCALE = 1 / EPSILON;
const COUNTS = [10, 11];
const MOST_LOADS = 10000;

const answer = () => COUNTS[1] + laplace(SCALE);
const spread = (k) => SCALE * Math.sqrt(2 / k);

function runningMeans(answers) {
  let total = 0;
  return answers.map((value, i) => (total += value) / (i + 1));
}

/**
 * The chance that the mean of k answers is on the true side of 10.5. A sum of k Laplace draws is
 * a difference of two gamma draws. It exceeds k/2 as often as a negative binomial count plus a
 * Poisson count stays below k.
 */
function rightShare(k) {
  const rate = k / 2 / SCALE;
  const atMost = [Math.exp(-rate)];
  for (let i = 1, term = atMost[0]; i < k; i++) atMost.push(atMost[i - 1] + (term *= rate / i));
  let [logChance, wrong] = [-k * Math.LN2, 0];
  for (let i = 0; i < k; i++) {
    wrong += Math.exp(logChance) * atMost[k - 1 - i];
    logChance += Math.log((k + i) / (i + 1) / 2);
  }
  return 1 - wrong;
}

// Drawing

function build(toy, WORDS) {
  const state = Object.assign(toy.state, { stored: false });
  const looks = [{ stroke: "released", dash: "6 4" }, { stroke: "secret" }];
  const draws = () => (state.stored ? 1 : state.answers.length);
  const restart = () => (state.answers = [answer()]);

  function reload(times) {
    const { answers } = state;
    const [from, to] = [answers.length, Math.min(answers.length + times, MOST_LOADS)];
    toy.play(times === 1 ? 1 : 900, (share) => {
      const wanted = Math.round(from * (to / from) ** share);
      while (answers.length < wanted) answers.push(state.stored ? answers[0] : answer());
    });
  }

  const plot = toy.plot(WORDS.alt, 290, (pen, width) => {
    const means = runningMeans(state.answers);
    const [loads, mean] = [means.length, means.at(-1)];
    const shown = [number(state.answers.at(-1), 1), number(mean, 2), number(draws() * EPSILON, 1)];
    shown.forEach((value, i) => {
      const middle = (width * (i + 0.5)) / 3;
      pen.rect(middle - width / 6 + 2, 0, width / 3 - 4, 52, { fill: "panel", round: 8 });
      pen.text(middle, 14, WORDS.tiles[i], { size: 12, fill: "muted" });
      pen.text(middle, 35, value, { size: 20, bold: true });
    });

    // The view closes in as the mean settles.
    const reach = Math.max(1 + 3 * spread(draws()), 1.15 * Math.abs(mean - 10.5));
    const [left, right] = [30, width - 22];
    const x = logarithmic(1, MOST_LOADS, left + 6, right);
    const y = linear(10.5 - reach, 10.5 + reach, 250, 66);
    pen.levels(y, ticks(10.5 - reach, 10.5 + reach), [left, right], 1);
    pen.bottom(x, [1, 10, 100, 1000, MOST_LOADS], 250, [left, right], WORDS.axis);
    const inside = pen.within(left, 66, width - left, 184);
    const grid = evenly(0, 1, 160).map((share) => MOST_LOADS ** share);
    COUNTS.forEach((count, world) => {
      const edge = (side) =>
        grid.map((k) => [x(k), y(count + side * 1.645 * spread(state.stored ? 1 : k))]);
      inside.path([...edge(1), ...edge(-1).reverse()], { fill: looks[world].stroke, tint: 0.2 });
      inside.line(x(1), y(count), right, y(count), looks[world]);
    });
    const steps = [...grid.map(Math.round).filter((k) => k < loads), loads];
    inside.path(
      steps.map((k) => [x(k), y(means[k - 1])]),
      { stroke: "ink" },
    );
    inside.circle(x(loads), y(mean), 5.5, { fill: "ink", stroke: "ground" });
  });

  const status = toy.status(() => {
    const loads = state.answers.length;
    const [mean, right] = [sum(state.answers) / loads, rightShare(draws())];
    const values = {
      loads: number(loads),
      mean: number(mean, loads === 1 ? 1 : 2),
      guess: WORDS.guesses[Number(mean > 10.5)],
      right: right > 0.999 ? number(100 * right, 2) : number(100 * right, 1),
    };
    if (loads === 1) return [fill(WORDS.first, values)];
    if (state.stored) return [fill(WORDS.stored, values), "good"];
    const fresh = fill(WORDS.fresh, values);
    return right > 0.95 && mean > 10.5 ? [`${fresh} ${WORDS.exposed}`, "attack"] : [fresh];
  });

  const enabled = () => state.answers.length < MOST_LOADS;
  const buttons = [1, 100, 1000].map((times, i) =>
    toy.button(WORDS.reload[i], () => reload(times), { main: true, enabled }),
  );
  const bands = WORDS.worlds.map((words, world) => [words, looks[world]]);
  const legend = toy.legend([WORDS.mean, { stroke: "ink" }], ...bands);
  const options = [toy.checkbox(WORDS.store, "stored", restart), toy.button(WORDS.again, restart)];
  restart();
  toy.show(WORDS.prompt, plot, legend, buttons, status, options, toy.note(WORDS.note));
}
