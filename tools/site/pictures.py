"""The ``picture`` directive: the welcome page's drawings, made from code as the site is built."""

from __future__ import annotations

import base64
import io
from html import escape

import matplotlib.pyplot as plt
from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from dputil.drawing import Drawing


def idea() -> Drawing:
    """Two classes that differ by one student give results that look alike."""
    sheet = Drawing(height=80)
    classes = {26: ("With Hana", ["Aya", "Ben", "Hana"]), 74: ("Without Hana", ["Aya", "Ben"])}
    for (x, (title, names)), count in zip(classes.items(), [15, 14], strict=True):
        room = sheet.region(x, 14, 44, 25, title, "secret")
        for place, name in enumerate(names):
            sheet.student(x - 14 + 10 * place, 15, name)
        sheet.text(x + 16, 17, "…")
        exact = sheet.box(x, 37, f"{count} passed", "secret")
        noisy = sheet.box(x, 60, "may publish\n13, 14, 15, 16 …", "released")
        sheet.arrow(room, exact)
        sheet.arrow(exact, noisy, "add noise", "noise")
    sheet.text(50, 74, "Each result is almost equally likely\nfrom the two classes.", bold=True)
    return sheet


PICTURES = {"idea": idea}


class Picture(SphinxDirective):
    """Takes a picture's name. Its content is the alternative text."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        self.assert_has_content()
        figure, image = PICTURES[self.arguments[0]]().figure, io.BytesIO()
        figure.savefig(image, format="png", dpi=200)
        plt.close(figure)
        source = "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
        alt = escape(" ".join(self.content))
        return [
            nodes.raw("", f'<p><img alt="{alt}" src="{source}" width="520"></p>', format="html")
        ]
