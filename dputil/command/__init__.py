"""The ``dputil`` command: from a reviewed plan to a published folder. See ``docs/command.md``.

It adds no mechanism of its own. ``plan`` reads the public file, whose kind of release (``kind``)
calls the library. ``records`` opens the students' rows, ``once`` makes sure that a release is drawn
and charged one time, and ``folder`` writes what is published. ``main`` has the arguments.
"""
