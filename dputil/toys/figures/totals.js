// Lesson 1: each published total removes gradebooks of Ren's lab group.

// Mathematics

const GROUPS = [
  [1, 1, 1, 1, 1],
  [1, 1, 0, 0, 1],
  [0, 1, 1, 0, 1],
];
const TRUTH = [1, 0, 1, 1, 0];
const REN = 4;
const GRADEBOOKS = range(32).map((book) => range(5).map((i) => (book >> (4 - i)) & 1));

const passes = (book, group) => sum(book.map((passed, i) => passed * group[i]));
const publish = (noise) => GROUPS.map((group, i) => passes(TRUTH, group) + noise[i]);
const drawNoise = () => GROUPS.map(() => Math.floor(3 * Math.random()) - 1);

/** The gradebooks that are within `miss` of every total that is used. */
function possible(report, used, miss) {
  const fits = (book, i) => !used[i] || Math.abs(passes(book, GROUPS[i]) - report[i]) <= miss;
  return GRADEBOOKS.filter((book) => GROUPS.every((_, i) => fits(book, i)));
}

// Drawing

function build(toy, WORDS) {
  // The first noise is the lesson's.
  const state = Object.assign(toy.state, { used: [0, 0, 0], noisy: false, noise: [0, 1, 0] });
  const report = () => publish(state.noisy ? state.noise : [0, 0, 0]);
  const left = () => possible(report(), state.used, state.noisy ? 1 : 0);
  let sizes = GRADEBOOKS.map(() => 1);

  function sift() {
    const [before, kept] = [sizes, left()];
    toy.play(450, (share) => {
      sizes = GRADEBOOKS.map((book, i) => mix(before[i], Number(kept.includes(book)), share));
    });
  }

  const totals = GROUPS.map((_, i) => {
    const press = () => {
      state.used[i] = 1 - state.used[i];
      sift();
    };
    const words = html("b");
    const button = toy.button(words, press, { pressed: () => state.used[i] === 1 });
    toy.views.push(() => {
      words.textContent = fill(state.noisy ? WORDS.noisyTotal : WORDS.total, {
        count: report()[i],
      });
    });
    button.prepend(html("small", {}, WORDS.groups[i]));
    return filled(button, {}, html("small", {}, WORDS.members[i]));
  });

  const books = toy.plot(WORDS.alt, 244, (pen, width) => {
    const y = (half, row) => 10 + 97 * half + 17 * row;
    const names = [0, 1].flatMap((half) =>
      WORDS.students.map((name, row) =>
        pen.text(0, y(half, row), name, { anchor: "end", size: 12, bold: row === REN }),
      ),
    );
    // The columns start after the longest name.
    const start = 4 + Math.max(26, ...names.map((name) => name.getComputedTextLength()));
    const across = (width - start) / 16;
    names.forEach((name) => name.setAttribute("x", start - 4));
    GRADEBOOKS.forEach((book, i) => {
      const [x, scale] = [start + across * ((i % 16) + 0.5), mix(0.25, 1, sizes[i])];
      const [wide, high] = [0.82 * across * scale, 16 * scale];
      book.forEach((passed, row) => {
        const middle = y(i >> 4, row);
        const color = { fill: passed ? "public" : "attack", tint: passed ? 0.22 : 0.5, round: 3 };
        pen.rect(x - wide / 2, middle - high / 2, wide, high, color);
        if (sizes[i] > 0.5) pen.text(x, middle, WORDS.letters[passed], { size: 12 * scale });
      });
    });
    const kept = left();
    WORDS.students.forEach((name, i) => {
      const [x, known] = [(width * (i + 0.5)) / 5, kept.every((book) => book[i] === TRUTH[i])];
      const look = known ? { fill: "secret", tint: 0.3, stroke: "secret" } : { fill: "panel" };
      pen.rect(x - width / 10 + 2, 198, width / 5 - 4, 44, { ...look, round: 8 });
      pen.text(x, 211, name, { bold: true });
      pen.text(x, 229, known ? WORDS.results[TRUTH[i]] : WORDS.unknown);
    });
  });

  const status = toy.status(() => {
    const kept = left();
    const values = { left: kept.length, passed: sum(kept.map((book) => book[REN])) };
    if (!sum(state.used)) return [WORDS.start];
    if (values.passed === 0) {
      const found = fill(kept.length === 1 ? WORDS.solved : WORDS.exposed, values);
      return [`${found} ${state.noisy ? WORDS.unlucky : WORDS.tryNoise}`, "attack"];
    }
    const unsure = fill(WORDS.unsure, values);
    return sum(state.used) === 3 ? [`${unsure} ${WORDS.stuck}`, "good"] : [unsure];
  });

  const redraw = () => {
    state.noise = drawNoise();
    sift();
  };
  toy.show(
    WORDS.prompt,
    totals,
    books,
    [
      toy.checkbox(WORDS.noise, "noisy", sift),
      toy.button(WORDS.again, redraw, { enabled: () => state.noisy }),
    ],
    status,
  );
}
