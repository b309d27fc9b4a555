// What the figures share: numbers, random draws, a pen for SVG, and controls. It has no words.

// Numbers

const range = (length) => Array.from({ length }, (_, i) => i);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const mix = (from, to, share) => from + (to - from) * share;
const evenly = (low, high, count) => range(count).map((i) => mix(low, high, i / (count - 1)));
const linear = (low, high, from, to) => (value) => mix(from, to, (value - low) / (high - low));
const logarithmic = (low, high, from, to) => (value) =>
  mix(from, to, Math.log(value / low) / Math.log(high / low));

/** Round up, as every limit on privacy must be, but not for an error of floating point. */
const roundUp = (value, digits = 0) => Math.ceil(value * 10 ** digits - 1e-9) / 10 ** digits;

function number(value, digits = 0) {
  const places = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return (Number(value.toFixed(digits)) || 0).toLocaleString("en", places).replace("-", "−");
}

/** Put values into the {gaps} of a sentence, and keep each equation on one line. */
const fill = (words, values) =>
  words.replace(/\{(\w+)\}/g, (_, key) => values[key]).replaceAll(" = ", "\u00a0=\u00a0");

/** Return a few round numbers between two ends. */
function ticks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * [1, 2, 5, 10].find((size) => (high - low) / (size * power) <= 6);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map((i) => (first + i) * step);
}

const laplaceDensity = (noise, scale) => Math.exp(-Math.abs(noise) / scale) / (2 * scale);

/** The normal distribution function, from its power series. */
function normalBelow(x) {
  if (Math.abs(x) > 8) return x > 0 ? 1 : 0;
  let total = x;
  for (let k = 3, term = x; Math.abs(term) > 1e-17; k += 2) total += term *= (x * x) / k;
  return 0.5 + (total * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}

// Random draws. They hide only invented students, and are not fit for a real release.

const coin = (chance) => Math.random() < chance;
const exponential = () => -Math.log(1 - Math.random());
const laplace = (scale) => scale * (exponential() - exponential());
const normal = () => Math.sqrt(2 * exponential()) * Math.cos(2 * Math.PI * Math.random());

function binomial(tosses, chance) {
  let heads = 0;
  for (let i = 0; i < tosses; i++) heads += coin(chance);
  return heads;
}

// Drawing

function filled(node, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
const svg = (tag, ...rest) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

/** Draws in pixels. A look's `fill` and `stroke` name colors of toolkit.css, such as "secret". */
class Pen {
  constructor(node) {
    this.node = node;
  }

  shape(tag, attributes, { fill, stroke, tint = 1, opacity = 1, width = 2, dash = "none" }) {
    const node = this.node.appendChild(svg(tag, attributes));
    Object.assign(node.style, {
      fill: fill ? `var(--${fill})` : "none",
      stroke: stroke ? `var(--${stroke})` : "none",
      fillOpacity: tint,
      opacity,
      strokeWidth: width,
      strokeDasharray: dash,
      strokeLinejoin: "round",
    });
    return node;
  }

  path(points, look) {
    this.shape("polyline", { points: points.join(" ") }, look);
  }

  line(x1, y1, x2, y2, look) {
    this.shape("line", { x1, y1, x2, y2 }, look);
  }

  rect(x, y, width, height, look) {
    this.shape("rect", { x, y, width, height, rx: look.round ?? 0 }, look);
  }

  circle(cx, cy, r, look) {
    this.shape("circle", { cx, cy, r }, look);
  }

  /** With `halo`, the text can be read on top of lines. */
  text(x, y, words, { anchor = "middle", size = 13, bold, halo, fill = "ink" } = {}) {
    const place = { x, y, dy: "0.35em", "text-anchor": anchor, "paint-order": "stroke" };
    const font = { "font-size": size, "font-weight": bold ? 650 : 400 };
    const look = { fill, stroke: halo && "ground", width: 4 };
    return filled(this.shape("text", { ...place, ...font }, look), {}, words);
  }

  arrow(x1, y1, x2, y2, look) {
    const angle = Math.atan2(y2 - y1, x2 - x1);
    const head = Math.min(10, Math.hypot(x2 - x1, y2 - y1));
    const back = (turn) => [x2 - head * Math.cos(angle + turn), y2 - head * Math.sin(angle + turn)];
    this.line(x1, y1, mix(x2, back(0)[0], 0.8), mix(y2, back(0)[1], 0.8), look);
    this.path([back(0.45), [x2, y2], back(-0.45)], { fill: look.stroke });
  }

  student(x, y, fill) {
    this.circle(x, y - 5, 3.8, { fill });
    this.shape("path", { d: `M${x - 6.5} ${y + 7}a6.5 7 0 0 1 13 0z` }, { fill });
  }

  /** An axis along the bottom of a plot. `x` turns each of `values` into pixels. */
  bottom(x, values, y, [left, right], title, digits = 0) {
    this.line(left, y, right, y, { stroke: "public", width: 1 });
    for (const value of values) {
      this.line(x(value), y, x(value), y + 4, { stroke: "public", width: 1 });
      this.text(x(value), y + 13, number(value, digits), { size: 12, fill: "muted" });
    }
    if (title) this.text((left + right) / 2, y + 30, title, { fill: "muted" });
  }

  /** Level lines across a plot, with their values at the left. */
  levels(y, values, [left, right], digits = 0) {
    for (const value of values) {
      const label = number(value, Number.isInteger(value) ? 0 : digits);
      this.line(left, y(value), right, y(value), { stroke: "rule", width: 1 });
      this.text(left - 5, y(value), label, { anchor: "end", size: 12, fill: "muted" });
    }
  }

  /** Return a pen that draws nothing outside a box. */
  within(x, y, width, height) {
    const box = { x, y, width, height, viewBox: [x, y, width, height].join(" ") };
    return new Pen(this.node.appendChild(svg("svg", box)));
  }
}

// Controls

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

/** One live figure. A control changes `state`, and then every view is drawn again from it. */
class Toy {
  constructor() {
    this.root = html("div", { class: "toy", role: "group" });
    this.state = {};
    this.views = [];
    this.finish = null;
  }

  /** Lay out the prompt and the parts, from top to bottom. An array of parts is a row. */
  show(prompt, ...parts) {
    const row = (part) => (Array.isArray(part) ? html("div", { class: "row" }, ...part) : part);
    const first = html("p", { class: "prompt" }, prompt);
    filled(this.root, { "aria-label": prompt }, first, ...parts.map(row));
  }

  update() {
    this.views.forEach((view) => view());
  }

  act(action) {
    this.finish?.();
    action();
    this.update();
  }

  set(key, value, changed) {
    if (this.state[key] === value) return;
    this.act(() => {
      this.state[key] = value;
      changed?.();
    });
  }

  /** Call `step` with a share that grows to 1. The reader's next action skips to the end. */
  play(milliseconds, step) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return step(1);
    const start = performance.now();
    const finish = (this.finish = () => {
      this.finish = null;
      step(1);
    });
    const frame = () => {
      if (this.finish !== finish) return;
      const share = (performance.now() - start) / milliseconds;
      if (share < 1) step(share);
      else finish();
      this.update();
      requestAnimationFrame(frame);
    };
    step(0);
    requestAnimationFrame(frame);
  }

  /** The live sentence. `describe` returns its words, and "attack" or "good" to color it. */
  status(describe) {
    const node = html("p", { role: "status" });
    this.views.push(() => {
      const [sentences, tone = ""] = describe();
      // Japanese puts no space between two sentences.
      const words = sentences.replaceAll("\u3002 ", "\u3002");
      // A screen reader waits for the end of an animation.
      filled(node, { "aria-busy": Boolean(this.finish), "data-tone": tone });
      if (node.textContent !== words) node.textContent = words;
    });
    return node;
  }

  note(words) {
    return html("p", { class: "note" }, words);
  }

  /** Each entry is a label, and the look of a line or, if it has a fill, of a dot. */
  legend(...entries) {
    const items = entries.map(([words, look]) => {
      const pen = new Pen(svg("svg", { width: 20, height: 10, "aria-hidden": true }));
      if (look.fill) pen.circle(14, 5, 4, look);
      else pen.line(0, 5, 20, 5, look);
      return html("span", {}, pen.node, words);
    });
    return html("div", { class: "legend" }, ...items);
  }

  /** A button that is not `enabled` keeps the keyboard's focus, and does nothing. */
  button(words, action, { main, pressed, enabled = () => true } = {}) {
    const node = html("button", { type: "button", class: main ? "main" : "" }, words);
    node.addEventListener("click", () => this.act(() => enabled() && action()));
    this.views.push(() => {
      node.setAttribute("aria-disabled", !enabled());
      if (pressed) node.setAttribute("aria-pressed", pressed());
    });
    return node;
  }

  /** One of several `[value, words]`. */
  choice(label, key, options, changed) {
    const buttons = options.map(([value, words]) => {
      const pressed = () => this.state[key] === value;
      return this.button(words, () => this.set(key, value, changed), { pressed });
    });
    const group = { class: "choice", role: "group", "aria-label": label };
    return html("div", group, html("span", {}, label), ...buttons);
  }

  checkbox(label, key, changed) {
    const input = html("input", { type: "checkbox" });
    input.addEventListener("change", () => this.set(key, input.checked, changed));
    this.views.push(() => (input.checked = this.state[key]));
    return html("label", { class: "switch" }, input, label);
  }

  slider(label, key, values, format, changed) {
    const input = html("input", { type: "range", max: values.length - 1, "aria-label": label });
    const shown = html("b");
    input.addEventListener("input", () => this.set(key, values[input.value], changed));
    this.views.push(() => {
      input.value = values.indexOf(this.state[key]);
      shown.textContent = format(this.state[key]);
      input.setAttribute("aria-valuetext", shown.textContent);
    });
    return html("label", { class: "slider" }, label, " = ", shown, input);
  }

  /** `draw(pen, width)` works in the screen's pixels, so text keeps its size on a phone. */
  plot(alt, height, draw) {
    const picture = svg("svg", { height, role: "img", "aria-label": alt });
    const box = html("div", { class: "plot" }, picture);
    this.views.push(() => {
      picture.replaceChildren();
      if (box.clientWidth > 100) draw(new Pen(picture), box.clientWidth);
    });
    return box;
  }

  /**
   * Put something to drag on a plot. Each of its one or two `axes` has the `key` that it sets, and
   * `low`, `high` and `step`. `place(width, ...values)` gives its pixels, and is linear in each.
   * A tap level with it, within `reach` pixels, moves it too.
   */
  handle(box, { label, color, axes, place, describe, reach = 22, changed }) {
    const node = html("div", { class: "handle", role: "slider", tabindex: 0, "aria-label": label });
    node.style.setProperty("--color", `var(--${color})`);
    box.append(node);
    const values = () => axes.map(({ key }) => this.state[key]);
    const pixels = (at) => place(box.clientWidth, ...at);
    const move = (wanted) =>
      this.act(() => {
        axes.forEach(({ key, low, high, step }, i) => {
          const snapped = Number((Math.round(wanted[i] / step) * step).toFixed(6));
          this.state[key] = clamp(snapped, low, high);
        });
        changed?.();
      });
    const pointer = (event) => {
      const { left, top } = box.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    const moveTo = (point) => {
      const [from, to] = ["low", "high"].map((end) => pixels(axes.map((axis) => axis[end])));
      move(axes.map(({ low, high }, i) => linear(from[i], to[i], low, high)(point[i])));
    };

    let grip;
    node.addEventListener("pointerdown", (event) => {
      grip = pointer(event).map((at, i) => at - pixels(values())[i]);
      node.setPointerCapture(event.pointerId);
    });
    node.addEventListener("pointermove", (event) => {
      if (node.hasPointerCapture(event.pointerId)) {
        moveTo(pointer(event).map((at, i) => at - grip[i]));
      }
    });
    box.addEventListener("click", (event) => {
      const near = Math.abs(pointer(event)[1] - pixels(values())[1]) <= reach;
      if (near && !event.target.matches(".handle")) moveTo(pointer(event));
    });
    node.addEventListener("keydown", (event) => {
      const end = { Home: "low", End: "high" }[event.key];
      const arrow = ARROWS[event.key];
      if (!(end || arrow) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      if (end) return move(axes.map((axis) => axis[end]));
      const steps = axes.length === 1 ? [sum(arrow)] : arrow;
      move(values().map((value, i) => value + steps[i] * axes[i].step));
    });
    this.views.push(() => {
      const [x, y] = pixels(values());
      Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
      filled(node, {
        "aria-valuemin": axes[0].low,
        "aria-valuemax": axes[0].high,
        "aria-valuenow": values()[0],
        "aria-valuetext": describe(),
      });
    });
  }
}

// Starting

/** Follow the theme of the site, Colab or JupyterLab, and elsewhere that of the device. */
function followTheme(root) {
  const device = matchMedia("(prefers-color-scheme: dark)");
  const page = document.documentElement;
  const follow = () => {
    const jupyter = { true: "light", false: "dark" }[document.body.dataset.jpThemeLight];
    const named = [page.dataset.theme, page.getAttribute("theme"), jupyter];
    const theme = named.find((name) => name === "light" || name === "dark");
    root.classList.toggle("dark", theme ? theme === "dark" : device.matches);
  };
  const observer = new MutationObserver(follow);
  for (const node of [page, document.body]) observer.observe(node, { attributes: true });
  device.addEventListener("change", follow);
  follow();
}

/** Start every figure of this name that is still an image. The image stays, for print. */
function mount(name, style, build) {
  for (const host of document.querySelectorAll(`.dputil-toy[data-toy="${name}"]`)) {
    if (host.shadowRoot) continue;
    const toy = new Toy();
    build(toy, JSON.parse(host.dataset.words));
    followTheme(toy.root);
    host.attachShadow({ mode: "open" }).append(html("style", {}, style), toy.root, html("slot"));
    // The arrow keys would otherwise also turn the site's page, or leave JupyterLab's cell.
    host.dataset.lmSuppressShortcuts = true;
    host.addEventListener("keydown", (event) => event.key in ARROWS && event.stopPropagation());
    toy.update();
    new ResizeObserver(() => requestAnimationFrame(() => toy.update())).observe(host);
  }
}
