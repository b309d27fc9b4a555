"""All that the library knows about the pickles of earlier releases.

Most of them open as they are: an object finds that its pickle is old, and asks :func:`modernize`.
A pickle that names a class which has since moved opens through :func:`unpickle`, which is what
``python -m dputil upgrade OLD NEW`` calls.

Format 1 wrote no number and no guarantees. A class that had no number until format 4 counts as
format 1 too.
"""

from __future__ import annotations

import math
import os
import pickle
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dputil.core import saving
from dputil.core.codec import NotSaveable
from dputil.core.guarantee import Guarantee
from dputil.core.ledger_file import new_identifier
from dputil.core.storage import write_new

Fields = dict[str, Any]

# A name or a whole module, and where it is now.
_MOVED = {
    "dputil.stats.release": "dputil.stats.group_means",
    "dputil.local.layouts:CalmLayout": "dputil.marginals.calm:CalmLayout",
    "dputil.marginals.schema:Schema": "types:SimpleNamespace",
    "dputil.stats.fit": "dputil.stats.regression_table",
    "dputil.stats.independence": "dputil.stats.chi_squared",
    "dputil.stats.reliability": "dputil.stats.covariances",
    "dputil.core.guarantee:_restore_array": "dputil.core.results:restore_array",
    "dputil.core.guarantee:PrivateArray": "dputil.core.results:PrivateArray",
    "dputil.events.estimates:Estimates": "dputil.core.results:PrivateFrame",
}


def upgrade(old: str | os.PathLike[str], new: str | os.PathLike[str]) -> bool:
    """Write an old pickle to a new file, and say whether ``dputil.load`` opens that.

    **Opening a pickle runs any code that it holds**, so upgrade only one that you trust. A result,
    or a list or dict of them, is saved as ``save`` would. What has no such format, such as a fitted
    estimator, is pickled again for this release.
    """
    thing = unpickle(old)
    try:
        thing.save(new) if hasattr(thing, "save") else saving.save(thing, new)
    except NotSaveable:
        write_new(new, pickle.dumps(thing))
        return False
    return True


def unpickle(path: str | os.PathLike[str]) -> Any:
    """Open a trusted pickle of any release."""
    with Path(path).expanduser().open("rb") as file:
        try:
            return _Unpickler(file).load()
        except (pickle.PickleError, EOFError, ImportError, AttributeError, LookupError) as error:
            raise ValueError(f"{path} is damaged, or is not a pickle ({error!r})") from error


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        moved = _MOVED.get(f"{module}:{name}", f"{_MOVED.get(module, module)}:{name}")
        return super().find_class(*moved.split(":"))


def modernize(thing: Any, fields: Fields, version: int) -> Fields:
    """Return an old object's attributes as this release has them."""
    for kind in type(thing).__mro__:
        if change := _CHANGES.get(kind.__name__):
            fields = change(fields, version)
    return fields


def _guarantee(fields: Fields, version: int) -> Fields:
    """Every central release said "student", though only those from a log checked identifiers."""
    from_a_log = all("the cap" in part for part in fields["public"].split("; "))
    if (fields["model"], fields["unit"]) == ("central", "student") and not from_a_log:
        fields["unit"] = "row"
    return {"caps": "", "is_limit": False} | fields


def _implied(find: Callable[[Fields], Guarantee | None]) -> Callable[[Fields, int], Fields]:
    """Give a result of format 1 the guarantee that its fields show."""
    return lambda fields, _: fields | {"guarantee": fields.get("guarantee") or find(fields)}


def _of_tally(fields: Fields) -> Guarantee | None:
    named = re.match(r"(\w+)\(epsilon=([^,]+),", fields["protocol"])
    unit = "student" if named and named[1] == "Calm" else "value"
    return Guarantee(float(named[2]), 0.0, unit, "replace", "local", None) if named else None


def _of_tree(fields: Fields) -> Guarantee | None:
    spent = fields["spent"]
    return Guarantee(sum(spent.values()), unit="row", seeded=None) if "columns" in spent else None


def _of_federated(fields: Fields) -> Guarantee:
    if fields["delta"]:
        return Guarantee(fields["epsilon"], fields["delta"], "row", "replace", seeded=None)
    return Guarantee(fields["epsilon"], neighbors="replace", model="local", seeded=None)


def _classifier(fields: Fields, version: int) -> Fields:
    added: Fields = dict.fromkeys(["ledger", "columns", "bounds", "student", "max_rows"])
    added |= {"unlisted": "stop", "outside": "stop"}
    if "classes_" in fields:  # It is fitted, and so must not keep its seed.
        added |= dict.fromkeys(["encoding_", "bounds_"])
        fields["random_state"] = None
    return added | fields


def _forest(fields: Fields, version: int) -> Fields:
    if version == 1 and "classes_" in fields:
        epsilon = math.inf if fields["leaf_rule"] == "smooth" else fields["epsilon"]
        seeded = fields["random_state"] is not None
        fields["guarantee_"] = Guarantee(epsilon, unit="row", seeded=seeded)
    return fields


def _network(fields: Fields, version: int) -> Fields:
    if version == 1 and "classes_" in fields:
        seeded = fields["random_state"] is not None
        fields["guarantee_"] = Guarantee(fields["epsilon_"], fields["delta"], "row", seeded=seeded)
    return {"average": 0.0} | fields


def _adding(**added: Any) -> Callable[[Fields, int], Fields]:
    return lambda fields, _: added | fields


def _calm(fields: Fields, version: int) -> Fields:
    fields["_domains"] = fields.pop("_schema").domains
    return fields


def _synopsis(fields: Fields, version: int) -> Fields:
    """Before format 3 it has no measurements, and can give no intervals."""
    return {"_measurements": [], "_mark": None} | _calm(fields, version)


def _bounds(fields: Fields, version: int) -> Fields:
    return {"limits": (-math.inf, math.inf), "identifier": new_identifier()} | fields


def _release(fields: Fields, version: int) -> Fields:
    """Both ``tables`` and ``report`` have one. A report kept only its frames, and counted rows."""
    from dputil.report.mechanism import assemble

    if "noisy" in fields:
        return {"plan": fields["plan"], "_noisy": fields["noisy"], "guarantee": fields["guarantee"]}
    plan = fields["plan"]
    own = fields.get("claim") or replace(plan.guarantee, unit="row", seeded=fields["seeded"])
    rows = {part: fields[part].to_numpy() for part in ("histogram", "means", "sections")}
    kept = {name: fields[name] for name in {"date", "spent", "pooled", "rehearsal"} & set(fields)}
    return vars(assemble(plan, rows, own, **{"pooled": False} | kept))


# By the name of the class. A subclass's change comes before that of its base.
_CHANGES: dict[str, Callable[[Fields, int], Fields]] = {
    "Guarantee": _guarantee,
    "Bounds": _bounds,
    "Plan": _adding(max_rows=1),
    "Release": _release,
    "Tally": _implied(_of_tally),
    "Model": _implied(_of_tree),
    "FederatedModel": _implied(_of_federated),
    "PrivateClassifier": _classifier,
    "RandomTrees": _forest,
    "DPSGDClassifier": _network,
    "Calm": _calm,
    "Synopsis": _synopsis,
    "Responses": _adding(headings=(), _invented=()),
    "RapporClient": _adding(_seeded=None),
}
