// What the theme lacks: notebooks that download, a cue for wide output, and a legible printout.
"use strict";

/** Called by the script that stands beside each notebook. */
function saveNotebook(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  link.download = name;
  link.click();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link) return;
  // A page opened from disk may neither fetch nor download its neighbors, but may load a script.
  if (link.pathname.endsWith(".ipynb") && link.host === location.host) {
    event.preventDefault();
    document.head.appendChild(document.createElement("script")).src = `${link.href}.js`;
  }
  if (link.hash && link.pathname === location.pathname) link.closest("dialog")?.close();
});

// Anything that is wider than its box says so, until it has been scrolled to its end.
const WIDE = "article :is(pre, div.math, .output.text_html, .pst-scrollable-table-container)";

function markHidden(box) {
  let cue = box.previousElementSibling;
  const isWide = box.scrollWidth > box.clientWidth + 2;
  if (!cue?.matches(".scroll-cue")) {
    if (!isWide) return;
    cue = document.createElement("div");
    cue.className = "scroll-cue";
    box.before(cue);
  }
  const more = box.scrollLeft + box.clientWidth < box.scrollWidth - 2;
  cue.hidden = !isWide;
  cue.textContent = more ? _("Scroll sideways for more →") : _("← Scroll back");
}

// A formula in a line can't wrap. One that is wider than its line gets its own, which scrolls.
function fitFormula(formula) {
  const line = formula.closest("p, li, td, th, dd") ?? formula.parentElement;
  const isWide = formula.firstElementChild?.offsetWidth > line.clientWidth;
  formula.classList.toggle("too-wide", isWide);
  if (isWide) formula.tabIndex = 0;
  else formula.removeAttribute("tabindex");
}

window.addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const sizes = new ResizeObserver((changes) =>
    requestAnimationFrame(() => changes.forEach((change) => markHidden(change.target))),
  );
  const formulas = document.querySelectorAll("article span.math");
  const page = new ResizeObserver(() => requestAnimationFrame(() => formulas.forEach(fitFormula)));
  document.querySelectorAll("article").forEach((article) => page.observe(article));
  for (const box of document.querySelectorAll(WIDE)) {
    sizes.observe(box);
    box.addEventListener("scroll", () => markHidden(box), { passive: true });
  }
});

// Paper is white and can't be unfolded. Answers are opened, and the machinery stays folded.
const ANSWERS = "article details:not(.hide), article .tag_hide-cell:not(.tag_setup) details";

window.addEventListener("beforeprint", () => {
  const theme = document.documentElement.dataset.theme;
  const closed = [...document.querySelectorAll(ANSWERS)].filter((fold) => !fold.open);
  document.documentElement.dataset.theme = "light";
  closed.forEach((fold) => (fold.open = true));
  const restore = () => {
    document.documentElement.dataset.theme = theme;
    closed.forEach((fold) => (fold.open = false));
  };
  window.addEventListener("afterprint", restore, { once: true });
});
