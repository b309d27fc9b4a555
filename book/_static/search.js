// Answers the search page from the index that tools/site/search.py writes.
// The order is: a definition, the sections that teach it, other text, and the library last,
// unless the query is one of the library's names.
"use strict";

/** Small letters, and the book's spelling. Greek keeps its case, since Δ is not δ. */
const plain = (text) =>
  Object.entries(SPELLINGS)
    .reduce((rest, [ours, others]) => rest.replace(new RegExp(others.join("|"), "g"), ours), text.normalize("NFKC"))
    .replace(/\p{Script=Latin}+/gu, (word) => word.toLowerCase())
    .replace(/(neighbo|behavio|colo|favo)ur/g, "$1r")
    .replace(/(\w{3})is(e|ing|ation)/g, "$1iz$2");

// Japanese sets no spaces, so a change of script divides its words. Hiragana is mostly grammar
// ("感度とは" asks for 感度), and counts only where there is nothing else.
const WORDS = /[\p{Script=Latin}\d_]+|[\p{Script=Katakana}ー]+|[^\P{L}\p{Script=Latin}\p{Script=Katakana}\p{Script=Hiragana}ー]+/gu;
const tokens = (text) => plain(text).match(WORDS) ?? plain(text).match(/\p{L}+/gu) ?? [];
const spelled = (text) => tokens(text).map((word) => word.replace(/s$/, "")).sort().join(" ");

/** The start that a word shares with its stem, so that "clipping" also finds "clipped". */
function root(word) {
  const stem = new Stemmer().stemWord(word);
  let shared = 0;
  while (shared < stem.length && stem[shared] === word[shared]) shared += 1;
  return shared >= 4 ? word.slice(0, shared) : word;
}

/** The ways to name a glossary entry: "Epsilon (ε) · イプシロン" has three. */
const names = (entry) =>
  [...entry.title.split(/[·()（）]/), entry.title.split("·")[0]].map(spelled).filter(Boolean);

function rank(query) {
  // An English word must match from its start. Japanese has no spaces, so it matches anywhere.
  const patterns = tokens(query).map(
    (word) => new RegExp(/^[a-z0-9]/.test(word) ? `(?<![a-z0-9])${root(word)}` : word, "g"),
  );
  const counts = (text) => patterns.map((pattern) => plain(text).match(pattern)?.length ?? 0);
  const holds = (text) => patterns.length > 0 && counts(text).every(Boolean);
  const term = SECTIONS.find((one) => one.kind === "term" && names(one).includes(spelled(query)));
  const isQuery = (bold) => bold.split(/[：（）]/).some((name) => spelled(name) === spelled(query));
  const firstBold = spelled(query) && SECTIONS.find((one) => one.bold?.some(isQuery) && one.url.startsWith("notebooks"));
  const defines = (entry) => entry === firstBold || entry.defines?.includes(term?.url.split("#")[1]);
  const isNamed = (entry) => `.${plain(entry.title)}`.endsWith(`.${plain(query).trim()}`);
  const score = (entry) =>
    (entry === term ? 1000 : 0) +
    (entry.kind === "api" ? (isNamed(entry) && !term ? 2000 : -1000) : 0) +
    (term && entry.url.startsWith(term.chapter) ? 40 : 0) +
    (defines(entry) ? 100 : 0) +
    (holds(entry.title) ? 30 : 0) +
    (holds(entry.page) ? 10 : 0) +
    (plain(entry.text).includes(plain(query).trim()) ? 10 : 0) +
    Math.min(...counts(entry.text), 9);
  const found = SECTIONS.filter(
    (entry) => entry === term || defines(entry) || holds(`${entry.title} ${entry.text}`),
  );
  const scores = new Map(found.map((entry) => [entry, score(entry)]));
  return [found.sort((a, b) => scores.get(b) - scores.get(a)), patterns];
}

function excerpt(entry, patterns) {
  const start = entry.kind === "term" ? 0 : Math.max(plain(entry.text).search(patterns[0]) - 60, 0);
  const words = entry.text.slice(start, start + 220);
  return (start ? "…" : "") + words + (start + 220 < entry.text.length ? "…" : "");
}

Search.query = (query) => {
  const [found, patterns] = rank(query);
  for (const entry of found) {
    const item = Search.output.appendChild(document.createElement("li"));
    const link = item.appendChild(document.createElement("a"));
    link.href = entry.url;
    link.textContent = entry.title === entry.page ? entry.page : `${entry.page} › ${entry.title}`;
    const context = item.appendChild(document.createElement("p"));
    context.className = "context";
    context.textContent = excerpt(entry, patterns);
  }
  Search.stopPulse();
  document.getElementById("search-progress")?.remove();
  Search.title.textContent = _("Search results");
  Search.status.textContent = found.length
    ? _("Places found: {count}").replace("{count}", found.length)
    : _("Nothing was found. Try fewer words, or look in the glossary.");
};
