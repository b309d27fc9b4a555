// What the reader has typed and finished. It is kept in her browser, and sent nowhere.
"use strict";

const reader = (() => {
  const PREFIX = "dp-for-education/1/";

  /** A browser may refuse to store anything. The page then works, and forgets. */
  const saved = {
    get(key) {
      try {
        return localStorage.getItem(PREFIX + key);
      } catch {
        return null;
      }
    },
    set(key, text) {
      try {
        localStorage.setItem(PREFIX + key, text);
      } catch {}
    },
  };

  /** Make an element. Its children, if they are strings, stay text. */
  function make(tag, properties = {}, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  /** A chapter is known by the name after its number, which stays when the numbers change. */
  const chapterAt = (place) => place.pathname.match(/\/notebooks\/\d\d_(\w+)\.html$/)?.[1];
  const chapter = chapterAt(location);
  const isFinished = (name) => saved.get(`finished/${name}`) === "yes";
  const tick = make("input", { type: "checkbox", onchange: () => finish(tick.checked) });

  function showFinished() {
    tick.checked = isFinished(chapter);
    for (const link of document.querySelectorAll(".bd-docs-nav a, .chapter-list a")) {
      link.querySelector(".finished")?.remove();
      if (isFinished(chapterAt(link))) {
        link.append(make("span", { className: "finished", role: "img", ariaLabel: _("finished") }, "✓"));
      }
    }
  }

  function finish(done) {
    saved.set(`finished/${chapter}`, done ? "yes" : "no");
    showFinished();
  }

  /** Passing the last of a chapter's labs finishes it. */
  function recordPass(lab, allLabs) {
    saved.set(`passed/${lab}`, "yes");
    if (allLabs.every((name) => saved.get(`passed/${name}`))) finish(true);
  }

  if (chapter) {
    const words = _("I have finished this chapter. (Only your browser remembers this.)");
    document.querySelector("#exercises")?.append(make("label", { className: "finish" }, tick, words));
  }
  showFinished();
  addEventListener("storage", showFinished);
  addEventListener("pageshow", showFinished);
  return { saved, make, recordPass };
})();
