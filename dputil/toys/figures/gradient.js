// Lesson 13: one step of DP-SGD, for the batch of Ben, Chen and Mei.

// Mathematics

const OTHERS = [
  [-0.5, 0],
  [-0.5, 0.5],
];

const length = (g) => Math.hypot(...g);
const clip = (g, C) => g.map((slope) => slope / Math.max(1, length(g) / C));
const clippedSum = (batch, C) => [0, 1].map((i) => sum(batch.map((g) => clip(g, C)[i])));
/** The noisy sum, from two normal draws of standard deviation 1. */
const noisySum = (total, z, C, draw) => total.map((slope, i) => slope + z * C * draw[i]);

/** How often the best guess tells apart two sums at this distance, from an even chance. */
const rightShare = (distance, sigma) => (distance ? normalBelow(distance / (2 * sigma)) : 0.5);

// Drawing

function build(toy, WORDS) {
  const state = Object.assign(toy.state, { first: 2, second: -1.5, C: 1, z: 0, clipping: true });
  // The same draws serve every setting, so the clouds glide as the reader drags.
  const draws = range(2).map(() => range(100).map(() => [normal(), normal()]));
  const looks = [
    { fill: "ground", tint: 0, stroke: "released", width: 1.5 },
    { fill: "secret", tint: 0.8 },
  ];
  const mei = () => [state.first, state.second];
  const norm = () => (state.clipping ? state.C : Infinity);
  const pair = (g) => fill(WORDS.pair, { first: number(g[0], 1), second: number(g[1], 1) });
  const unit = (width) => Math.min((width - 44) / 6, 40);
  const place = (width, first, second) => [
    width / 2 + unit(width) * first,
    102 - unit(width) * second,
  ];

  function frame(pen, width, height, title) {
    pen.rect(0, 0, width, height, { fill: "panel", round: 8 });
    pen.line(0, height / 2, width, height / 2, { stroke: "rule", width: 1 });
    pen.line(width / 2, 0, width / 2, height, { stroke: "rule", width: 1 });
    pen.text(8, 13, title, { anchor: "start", fill: "muted" });
  }

  const gradients = toy.plot(WORDS.gradientsAlt, 204, (pen, width) => {
    const center = place(width, 0, 0);
    frame(pen, width, 204, WORDS.gradients);
    if (state.clipping) {
      pen.circle(...center, unit(width) * state.C, {
        fill: "public",
        tint: 0.12,
        stroke: "public",
        width: 1.5,
      });
    }
    [...OTHERS, mei()].forEach((g, i) => {
      const [tip, kept] = [place(width, ...g), place(width, ...clip(g, norm()))];
      pen.line(...kept, ...tip, { stroke: "public", dash: "4 4" });
      pen.arrow(...center, ...kept, { stroke: "secret", width: i === 2 ? 4 : 2 });
      if (i < 2) pen.text(tip[0] - 3, tip[1] - 3 * i, WORDS.names[i], { anchor: "end", size: 12 });
      else pen.text(tip[0], tip[1] + (g[1] > 1 ? 27 : -27), WORDS.names[i], { bold: true });
    });
  });
  toy.handle(gradients, {
    label: WORDS.handle,
    color: "secret",
    axes: [
      { key: "first", low: -3, high: 3, step: 0.1 },
      { key: "second", low: -2, high: 2, step: 0.1 },
    ],
    place,
    describe: () => pair(mei()),
    reach: Infinity,
  });

  const sums = toy.plot(WORDS.sumsAlt, 204, (pen, width) => {
    const { z, C } = state;
    frame(pen, width, 204, WORDS.sums);
    // The view widens to hold the clouds.
    const scale = Math.min(unit(width) * 0.7, 85 / (1.5 + 2 * z * C));
    const at = ([first, second]) => [width / 2 + scale * first, 102 - scale * second];
    const totals = [OTHERS, [...OTHERS, mei()]].map((batch) => clippedSum(batch, norm()));
    const inside = pen.within(0, 24, width, 180);
    for (const i of range(z ? 100 : 0)) {
      totals.forEach((total, world) => {
        inside.circle(...at(noisySum(total, z, C, draws[world][i])), 2.8, looks[world]);
      });
    }
    pen.line(...at(totals[0]), ...at(totals[1]), { stroke: "ink" });
    pen.circle(...at(totals[0]), 6, { fill: "ground", stroke: "released", width: 3 });
    pen.circle(...at(totals[1]), 6, { fill: "secret", stroke: "ink", width: 1.5 });
  });

  const status = toy.status(() => {
    const [g, kept, sigma] = [mei(), clip(mei(), norm()), state.z * state.C];
    const values = {
      g: pair(g),
      kept: pair(kept),
      length: number(length(g), 2),
      sigma: Number(sigma.toFixed(3)),
      right: roundUp(100 * rightShare(length(kept), sigma)),
    };
    const clipping = length(g) > state.C + 1e-9 ? WORDS.clipped : WORDS.short;
    const noise = !length(g) ? WORDS.nothing : sigma ? WORDS.noisy : WORDS.exact;
    const words = fill(`${state.clipping ? clipping : WORDS.free} ${noise}`, values);
    return [words, state.clipping && sigma ? "" : "attack"];
  });

  const legend = toy.legend(...WORDS.worlds.map((words, world) => [words, looks[world]]));
  const sliders = [
    toy.slider(WORDS.multiplier, "z", [0, 0.1, 0.25, 0.5, 1, 2, 3, 4], String),
    toy.slider(WORDS.norm, "C", [0.25, 0.5, 1, 1.5, 2], String),
  ];
  const clipping = toy.checkbox(WORDS.clip, "clipping");
  toy.show(
    WORDS.prompt,
    [gradients, sums],
    legend,
    sliders,
    status,
    clipping,
    toy.note(WORDS.note),
  );
}
