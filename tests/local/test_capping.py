import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from dputil.local import cap_events


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["a", "b", "佐藤"])), st.integers(1, 5))
def test_each_student_keeps_all_their_rows_or_the_cap(students, cap):
    events = pd.DataFrame({"student": students, "row": range(len(students))}, [0] * len(students))
    kept = cap_events(events, "student", cap, rng=0)
    wanted = events["student"].value_counts().clip(upper=cap)
    assert kept["student"].value_counts().to_dict() == wanted.to_dict()
    assert kept["row"].is_unique and kept["row"].is_monotonic_increasing


def test_every_event_is_equally_likely_to_be_kept():
    events = pd.MultiIndex.from_product([range(3000), range(5)], names=["student", "turn"])
    kept = cap_events(events.to_frame(index=False), "student", 2, rng=0)
    counts = kept["turn"].value_counts().reindex(range(5), fill_value=0)
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.parametrize(
    "column, cap, culprit", [("id", 1, "'id'"), ("student", 0, "cap"), ("student", 1, "row 1")]
)
def test_bad_input_is_refused(column, cap, culprit):
    with pytest.raises(ValueError, match=culprit):
        cap_events(pd.DataFrame({"student": ["a", None]}), column, cap)


def test_one_student_is_capped_once_however_she_is_spelled():
    events = pd.DataFrame({"student": [7, "007", 7.0, "A@x", "a@x ", "b@x"]})
    assert len(cap_events(events, "student", 1)) == 3
    with pytest.raises(ValueError, match="lost digits"):
        cap_events(pd.DataFrame({"student": ["1.23456E+11"] * 2}), "student", 1)
