// Lesson 8: Mateo's page becomes a report, evening after evening.

// Mathematics

const BITS = 16;
const HASHES = 2;
const Q = 1 / 4;
const EVENINGS = 100;
const POSITIONS = [
  [3, 11],
  [5, 12],
];

const bloom = (page) => range(BITS).map((bit) => Number(POSITIONS[page].includes(bit)));
const flipBits = (bits) => bits.map((bit) => (coin(Q) ? 1 - bit : bit));
const totalEpsilon = (draws) => draws * 2 * HASHES * Math.log((1 - Q) / Q);
const ones = (reports) => range(BITS).map((bit) => sum(reports.map((report) => report[bit])));

/** Return a device: a function from a page to its report. */
function device(memoize) {
  const saved = [];
  return (page) => (memoize ? (saved[page] ??= flipBits(bloom(page))) : flipBits(bloom(page)));
}

/** Whether a page's bits were 1 more often than every other bit. */
function standsOut(reports, page) {
  const counts = ones(reports);
  const least = Math.min(...POSITIONS[page].map((bit) => counts[bit]));
  return counts.filter((count) => count >= least).length === HASHES;
}

// Drawing

function build(toy, WORDS) {
  const state = Object.assign(toy.state, { page: 0, memoize: false });
  const restart = () =>
    Object.assign(state, { send: device(state.memoize), reports: [], pages: [] });
  const current = () => state.pages.at(-1) === state.page;

  function sendUntil(evenings) {
    while (state.reports.length < evenings) {
      state.reports.push(state.send(state.page));
      state.pages.push(state.page);
    }
  }

  const plot = toy.plot(WORDS.alt, 372, (pen, width) => {
    const { reports, page } = state;
    const [across, filter] = [width / BITS, bloom(page)];
    const x = (bit) => across * (bit + 0.5);
    const title = (y, words) => pen.text(0, y, words, { anchor: "start", fill: "muted" });
    const cell = (bit, y, value, color) => {
      const look = value ? { fill: color, tint: 0.45, stroke: color } : { fill: "panel" };
      pen.rect(across * bit + 1.5, y, across - 3, 24, { ...look, round: 4, width: 1.5 });
      pen.text(x(bit), y + 12, value ?? "", { bold: value === 1 });
    };
    title(8, WORDS.filter);
    filter.forEach((value, bit) => {
      const sent = current() ? reports.at(-1)[bit] : null;
      cell(bit, 19, value, "secret");
      cell(bit, 66, sent, "released");
      if (current() && sent !== value)
        pen.arrow(x(bit), 45, x(bit), 64, { stroke: "noise", width: 3 });
    });
    title(101, WORDS.report);

    title(128, fill(WORDS.evenings, { evenings: reports.length }));
    pen.rect(0, 139, width, 130, { fill: "panel" });
    const high = 130 / Math.max(reports.length, 13);
    const mark = (bit, row) =>
      `M${across * bit + 1.5} ${139 + high * row}h${across - 3}v${high}h${3 - across}z`;
    const marks = reports.flatMap((report, row) =>
      report.map((one, bit) => (one ? mark(bit, row) : "")),
    );
    pen.shape("path", { d: marks.join("") }, { fill: "released" });

    title(284, WORDS.shares);
    const exposed = !state.memoize && reports.length > 1 && standsOut(reports, state.pages.at(-1));
    ones(reports).forEach((count, bit) => {
      const tall = (58 * count) / Math.max(reports.length, 1);
      const found = exposed && POSITIONS[state.pages.at(-1)].includes(bit);
      pen.rect(across * bit + 1.5, 296, across - 3, 58, { fill: "panel" });
      pen.rect(across * bit + 1.5, 354 - tall, across - 3, tall, {
        fill: found ? "attack" : "released",
      });
      pen.text(x(bit), 364, bit, { size: 11, bold: found, fill: found ? "ink" : "muted" });
    });
  });

  const status = toy.status(() => {
    const { reports, pages, memoize } = state;
    const evenings = reports.length;
    const page = pages.at(-1) ?? state.page;
    const [first, second] = POSITIONS[page];
    const epsilon = number(roundUp(totalEpsilon(memoize ? 1 : evenings), 1), 1);
    const values = { evenings, epsilon, first, second, page: WORDS.pages[page] };
    const change = pages.findIndex((other) => other !== pages[0]);
    if (evenings === 0) return [fill(WORDS.start, values)];
    if (evenings === 1) {
      const flips = sum(bloom(page).map((value, bit) => value ^ reports[0][bit]));
      return [fill(WORDS.one, { flips, epsilon })];
    }
    if (memoize && change > 0) return [fill(WORDS.changed, { evening: change + 1 }), "attack"];
    if (memoize) return [fill(WORDS.memoized, values), "good"];
    return standsOut(reports, page)
      ? [fill(`${WORDS.fresh} ${WORDS.exposed}`, values), "attack"]
      : [fill(`${WORDS.fresh} ${WORDS.hidden}`, values)];
  });

  // After the hundredth evening, either button starts a new term.
  const sent = () => (state.reports.length === EVENINGS ? restart() : state).reports.length;
  const playOn = () => {
    const from = sent();
    toy.play(35 * (EVENINGS - from), (share) => sendUntil(mix(from, EVENINGS, share ** 2)));
  };
  const buttons = [
    toy.button(WORDS.send, () => sendUntil(sent() + 1), { main: true }),
    toy.button(WORDS.play, playOn, { main: true }),
  ];
  restart();
  toy.show(WORDS.prompt, plot, buttons, status, [
    toy.checkbox(WORDS.memoize, "memoize", restart),
    toy.button(WORDS.again, restart),
    toy.choice(
      WORDS.page,
      "page",
      WORDS.pages.map((words, page) => [page, words]),
    ),
  ]);
}
