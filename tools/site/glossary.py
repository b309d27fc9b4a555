"""Link a chapter's terms to their entries in the glossary."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass

from docutils import nodes
from sphinx.application import Sphinx

from tools.address import ROOT

PAGE = "book/glossary"
# These are also everyday words, so they are linked only where a chapter sets them in bold.
EVERYDAY = {
    "accuracy", "association", "audit", "baseline", "batch", "bias", "bounds", "candidate",
    "cohort", "consistency", "coverage", "delta", "domain", "epsilon", "feature", "guarantee",
    "histogram", "item", "label", "leaf", "loss", "marginal", "mechanism", "neighbors", "noise",
    "odds", "population", "power", "prefix", "query", "recall", "reliability", "report",
    "running total", "seed", "slack", "support", "utility", "variance", "view",
}  # fmt: skip
_NO_LINKS_IN = (nodes.title, nodes.reference, nodes.literal, nodes.FixedTextElement, nodes.math)


@dataclass(frozen=True)
class Entry:
    """One term of the glossary."""

    heading: str
    twin: str
    meaning: str

    @property
    def japanese(self) -> list[str]:
        """The Japanese term, and any other name that follows it in brackets."""
        return [name for name in re.split("<[^>]*>|[（）]", self.twin) if name]

    @property
    def name(self) -> str:
        """The term as a sentence has it: "Composition, parallel" is "parallel composition"."""
        words = re.sub(r" \(.*\)", "", self.heading).split(", ")
        return " ".join(reversed(words)).casefold()

    @property
    def anchor(self) -> str:
        """Its address within the glossary's page."""
        return f"term-{nodes.make_id(self.name)}"

    @property
    def chapter(self) -> str:
        """The name of the chapter that defines it, which the meaning links to last."""
        return re.findall(r"notebooks/(\w+)\.ipynb", self.meaning)[-1]

    @functools.cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches the term, in the singular or the plural, on one line or across two."""
        words = re.escape(self.name.removesuffix("s"))
        words = words.replace(r"\ ", r"\s+").replace("'", "['’]")
        return re.compile(rf"(?<![\w/-]){words}(?:e?s)?(?![\w/-])", re.IGNORECASE)


@functools.cache
def entries() -> list[Entry]:
    """Return the glossary's entries, in its order."""
    text = (ROOT / f"{PAGE}.md").read_text(encoding="utf-8")
    return [Entry(*entry) for entry in re.findall(r"(?m)^(.+?)(?: · (.*))?\n: (.*)", text)]


def name_entries(app: Sphinx, doctree: nodes.document) -> None:
    """Give each entry of the glossary its address."""
    if app.env.docname == PAGE:
        for term, entry in zip(doctree.findall(nodes.term), entries(), strict=True):
            term["ids"].append(entry.anchor)


def link_terms(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Link a term's first use in a chapter to the glossary, and the glossary to its definition."""
    if docname == PAGE:
        for meaning, entry in zip(doctree.findall(nodes.definition), entries(), strict=True):
            *_, link = meaning.findall(nodes.reference)
            link["refuri"] += f"#{entry.anchor}"
    if not docname.startswith("notebooks/"):
        return
    page = app.builder.get_relative_uri(docname, PAGE)
    for bold in doctree.findall(nodes.strong):
        # A break in the source's line divides a term into several pieces of text.
        if all(isinstance(piece, nodes.Text) for piece in bold.children):
            bold[:] = [nodes.Text(bold.astext())]
    # Longer terms go first, so that "local sensitivity" is not linked as "sensitivity".
    for entry in sorted(entries(), key=lambda entry: -len(entry.name)):
        texts = [text for text in doctree.findall(nodes.Text) if entry.pattern.search(text)]
        texts = list(filter(_may_link, texts))
        defining = [text for text in texts if _defines(text, entry)]
        is_home = docname.endswith(entry.chapter)
        # In its own chapter a term is linked where it is defined, since it means nothing before.
        uses = texts if entry.name not in EVERYDAY and not is_home else defining
        for text in uses[:1]:
            link = _link(text, entry, f"{page}#{entry.anchor}")
            link["ids"] += [entry.anchor] * is_home


def is_term(bold: str, entry: Entry) -> bool:
    """Say whether some bold words are the term alone, as a definition has it."""
    return bool(entry.pattern.fullmatch(re.sub(r"^(Definition|Theorem): (the )?|\.$", "", bold)))


def _defines(text: nodes.Text, entry: Entry) -> bool:
    return isinstance(text.parent, nodes.strong) and is_term(text, entry)


def _may_link(node: nodes.Node) -> bool:
    while (node := node.parent) is not None:
        if isinstance(node, _NO_LINKS_IN) or "references" in node["ids"]:
            return False
    return True


def _link(text: nodes.Text, entry: Entry, address: str) -> nodes.reference:
    found = entry.pattern.search(text)
    assert found
    link = nodes.reference("", found[0], refuri=address, internal=True, classes=["glossary-term"])
    before, after = nodes.Text(text[: found.start()]), nodes.Text(text[found.end() :])
    # By identity: the same words may stand twice in one paragraph.
    place = next(i for i, child in enumerate(text.parent.children) if child is text)
    text.parent[place : place + 1] = [before, link, after]
    return link
