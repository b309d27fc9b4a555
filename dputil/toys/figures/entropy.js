// Lesson 9: move the 20 women between cells, with every total fixed.

// Mathematics

const candidate = (farah) => [
  [6 - farah, farah],
  [2 + farah, 12 - farah],
];

function entropy(table) {
  const counts = table.flat().filter((count) => count > 0);
  return -sum(counts.map((count) => (count / sum(counts)) * Math.log(count / sum(counts))));
}

const elderShares = (table) => table.map((row) => row[1] / sum(row));

// Drawing

function build(toy, WORDS) {
  const state = Object.assign(toy.state, { farah: 1, least: 1, most: 1 });
  const across = (width) => linear(0, 6, 36, width - 22);
  const up = linear(0.85, 1.32, 176, 22);
  const height = (farah) => up(entropy(candidate(farah)));
  const association = () => {
    const [married, unmarried] = elderShares(candidate(state.farah));
    return Math.abs(married - unmarried) < 1e-9 ? 0 : Math.sign(married - unmarried);
  };

  const table = toy.plot(WORDS.tableAlt, 216, (pen, width) => {
    const [cells, half] = [candidate(state.farah), width / 2];
    const tops = [44, 136];
    WORDS.columns.forEach((words, column) =>
      pen.text(half * (column + 0.5), 9, words, { bold: true }),
    );
    cells.forEach((counts, row) => {
      const share = number(100 * elderShares(cells)[row]);
      pen.text(2, tops[row] - 11, WORDS.rows[row], { anchor: "start", bold: true });
      pen.text(width - 2, tops[row] - 11, fill(WORDS.elders, { share }), {
        anchor: "end",
        fill: "muted",
      });
      counts.forEach((count, column) => {
        const hers = row === 0 && column === 1;
        const look = { fill: "panel", stroke: hers && (association() ? "ink" : "good"), round: 8 };
        pen.rect(half * column + 2, tops[row], half - 4, row ? 78 : 62, look);
        pen.text(half * column + 10, tops[row] + 16, number(count, 1), {
          anchor: "start",
          size: 17,
          bold: true,
        });
        // A part of a woman is drawn as a part of her figure.
        for (const i of range(roundUp(count))) {
          const x = half * column + 7 + ((half - 14) / 6) * ((i % 6) + 0.5);
          const y = tops[row] + 42 + 21 * Math.floor(i / 6);
          pen.student(x, y, "rule");
          pen.within(x - 7, y - 10, 14 * Math.min(count - i, 1), 20).student(x, y, "released");
        }
        if (hers) pen.text(width - 9, tops[row] + 16, WORDS.farah, { anchor: "end", size: 12 });
      });
    });
  });

  const curve = toy.plot(WORDS.curveAlt, 216, (pen, width) => {
    const x = across(width);
    pen.text(0, 9, WORDS.entropy, { anchor: "start", fill: "muted" });
    pen.levels(up, [0.9, 1.1, 1.3], [x(0), x(6)], 1);
    pen.bottom(x, range(7), 176, [x(0), x(6)], WORDS.handle);
    const tried = evenly(state.least, state.most, 80).map((farah) => [x(farah), height(farah)]);
    pen.path([[x(state.least), 176], ...tried, [x(state.most), 176]], {
      fill: "released",
      tint: 0.14,
    });
    pen.path(tried, { stroke: "released", width: 3 });
    const [at, level] = [x(state.farah), height(state.farah)];
    pen.line(at, level, at, 176, { stroke: "public", dash: "3 3", width: 1 });
    if (!association()) pen.circle(at, level, 22, { fill: "good", tint: 0.25, stroke: "good" });
  });
  toy.handle(curve, {
    label: WORDS.handle,
    color: "released",
    axes: [{ key: "farah", low: 0, high: 6, step: 0.2 }],
    place: (width, farah) => [across(width)(farah), height(farah)],
    describe: () => number(state.farah, 1),
    reach: Infinity,
    changed: () => {
      state.least = Math.min(state.least, state.farah);
      state.most = Math.max(state.most, state.farah);
    },
  });

  const status = toy.status(() => {
    const values = {
      farah: number(state.farah, 1),
      entropy: number(entropy(candidate(state.farah)), 3),
    };
    const claim = [WORDS.fewer, WORDS.top, WORDS.more][association() + 1];
    return [`${fill(WORDS.seen, values)} ${claim}`, association() ? "" : "good"];
  });
  toy.show(WORDS.prompt, [table, curve], status);
}
