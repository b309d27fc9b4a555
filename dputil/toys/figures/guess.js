// Lesson 2: guess whether Hana's record was behind each of 20 releases.

// Mathematics

const ROUNDS = 20;
const COUNTS = [10, 11];

function deal(epsilon) {
  const world = Number(coin(0.5));
  return { world, release: COUNTS[world] + laplace(1 / epsilon) };
}

const bestGuess = (release) => Number(release > 10.5);
/** The expected share of right guesses: the most for any mechanism, and the best for this one. */
const mostAllowed = (epsilon) => Math.exp(epsilon) / (1 + Math.exp(epsilon));
const bestShare = (epsilon) => 1 - Math.exp(-epsilon / 2) / 2;

/** The chance that the best rule scores above the limit in one game. */
function luck(epsilon) {
  const p = bestShare(epsilon);
  let [chance, total] = [(1 - p) ** ROUNDS, 0];
  for (let right = 1; right <= ROUNDS; right++) {
    chance *= ((ROUNDS - right + 1) / right) * (p / (1 - p));
    if (right > ROUNDS * mostAllowed(epsilon)) total += chance;
  }
  return total;
}

// Drawing

function build(toy, WORDS) {
  const state = Object.assign(toy.state, { epsilon: 0.5 });
  const looks = [
    { stroke: "released", dash: "6 4" },
    { stroke: "secret", width: 2.5 },
  ];
  const playing = () => state.guesses.length < ROUNDS;
  const hits = () => state.guesses.map((guess, i) => Number(guess === state.rounds[i].world));
  const limit = () => number(roundUp(ROUNDS * mostAllowed(state.epsilon), 1), 1);

  function restart() {
    state.rounds = range(ROUNDS).map(() => deal(state.epsilon));
    Object.assign(state, { guesses: [], fallen: 1 });
  }

  const worlds = toy.plot(WORDS.alt, 190, (pen, width) => {
    const scale = 1 / state.epsilon;
    const [low, high] = [10 - 3.5 * scale, 11 + 3.5 * scale];
    const [x, y] = [linear(low, high, 22, width - 22), linear(0, 0.5 / scale, 150, 40)];
    const grid = [...evenly(low, high, 120), ...COUNTS].sort((a, b) => a - b);
    COUNTS.forEach((count, world) => {
      const curve = grid.map((at) => [x(at), y(laplaceDensity(at - count, scale))]);
      pen.path([[x(low), 150], ...curve, [x(high), 150]], {
        fill: looks[world].stroke,
        tint: 0.14,
      });
      pen.path(curve, looks[world]);
    });
    const title = fill(WORDS.axis, { margin: number(3 * scale) });
    pen.bottom(x, ticks(low, high), 150, [x(low), x(high)], title);
    state.rounds.slice(0, state.guesses.length).forEach(({ world, release }) => {
      const dot = { fill: looks[world].stroke, stroke: "ground", width: 1 };
      pen.circle(x(clamp(release, low, high)), 144 - 8 * world, 4, dot);
    });
    if (!playing()) return;
    const { release } = state.rounds[state.guesses.length];
    const at = x(clamp(release, low, high));
    pen.arrow(at, 26, at, mix(40, 149, state.fallen), { stroke: "ink" });
    pen.rect(at - 22, 1, 44, 26, { fill: "ink", round: 8 });
    pen.text(at, 14, number(release, 1), { fill: "ground", bold: true, size: 14 });
  });

  // Right guesses fill the row from the left, and wrong ones from the right.
  const score = toy.plot(WORDS.scoreAlt, 72, (pen, width) => {
    const [right, played] = [sum(hits()), state.guesses.length];
    const x = linear(0, ROUNDS, 0, width);
    pen.text(0, 9, fill(WORDS.score, { right, played }), { anchor: "start", bold: true });
    for (const i of range(ROUNDS)) {
      const [won, lost] = [i < right, i >= ROUNDS - (played - right)];
      const look = won || lost ? { fill: won ? "good" : "attack", tint: 0.5 } : { fill: "panel" };
      pen.rect(x(i) + 1, 22, x(1) - 2, 24, { ...look, round: 4 });
      if (won || lost) pen.text(x(i + 0.5), 34, WORDS.marks[Number(won)], { size: 12 });
    }
    const at = x(ROUNDS * mostAllowed(state.epsilon));
    pen.line(at, 17, at, 55, { stroke: "ink" });
    const words = fill(WORDS.limit, { limit: limit() });
    pen.text(Math.min(at + 115, width), 63, words, { anchor: "end" });
  });

  const status = toy.status(() => {
    const { epsilon, guesses, rounds } = state;
    const played = guesses.length;
    const before = played
      ? fill(WORDS.verdicts[hits().at(-1)], { world: WORDS.was[rounds[played - 1].world] })
      : WORDS.first;
    if (playing()) {
      const values = { round: played + 1, release: number(rounds[played].release, 1) };
      return [`${before} ${fill(WORDS.next, values)}`];
    }
    const right = sum(hits());
    const chance = right > ROUNDS * mostAllowed(epsilon) ? WORDS.lucky : WORDS.luck;
    const values = {
      right,
      epsilon,
      limit: limit(),
      share: roundUp(100 * mostAllowed(epsilon)),
      best: number(ROUNDS * bestShare(epsilon), 1),
      rule: rounds.filter(({ world, release }) => bestGuess(release) === world).length,
      often: number(100 * luck(epsilon)),
    };
    return [fill([WORDS.end, chance, WORDS.often].join(" "), values), "good"];
  });

  const answers = WORDS.worlds.map((words, world) => {
    const guess = () => {
      state.guesses.push(world);
      toy.play(200, (share) => (state.fallen = share));
    };
    return toy.button(words, guess, { main: true, enabled: playing });
  });
  const epsilons = [0.1, 0.5, 1, 3].map((epsilon) => [epsilon, String(epsilon)]);
  const legend = toy.legend(...WORDS.curves.map((words, world) => [words, looks[world]]));
  restart();
  toy.show(WORDS.prompt, worlds, legend, answers, score, status, [
    toy.choice(WORDS.epsilon, "epsilon", epsilons, restart),
    toy.button(WORDS.again, restart),
  ]);
}
