"""Reports as lines of text, and settings as JSON."""

import io
import itertools
import json
import math
import string
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil import local
from dputil.core import AssumptionWarning
from dputil.local import codes
from dputil.marginals import Calm
from tests.released.samples import CLICKS, DOMAINS, PAGES, STUDENTS, protocols, reports

PROTOCOLS = protocols() | {
    "one value": local.RandomizedResponse(1.0, ["video"]),
    "symmetric": local.UnaryEncoding(0.5, PAGES, optimized=False),
    "no noise": local.LocalHashing(math.inf, PAGES),
    "wide sketch": local.CountMeanSketch(2.0, PAGES, hash_seed=3),
    "mixed calm": Calm(1.0, DOMAINS, 10, views=[("year", "tutored"), ("tutored", "grade")]),
}
each_protocol = pytest.mark.parametrize("own", PROTOCOLS.values(), ids=PROTOCOLS)
ORACLE = PROTOCOLS["response"]
# Stored codes and settings hold these, so they must never change.
FINGERPRINTS = {
    "response": "L4RQUN",
    "unary": "NUPAW4",
    "hashing": "8NVQP6",
    "sketch": "CPFJCD",
    "rappor": "3HDFHC",
    "calm": "AHF7KH",
    "hitters": "7522HR",
}


def batch_of(own):
    return own.randomize(["video"] * 9, rng=1) if own is PROTOCOLS["one value"] else reports(own)


def resealed(body):
    """A code with a right check, worked out as the manual describes it."""
    number = 0
    for character in body + "2222":
        number = 32 * number + codes.ALPHABET.index(character)
    check = (1 - number) % 1_048_573
    return "DP1" + body + "".join(codes.ALPHABET[check // 32**i % 32] for i in (3, 2, 1, 0))


@each_protocol
def test_reports_come_back_as_they_left(own):
    batch = batch_of(own)
    lines = own.to_text(batch)
    back = own.from_text(lines)
    assert back.dtype == batch.dtype and np.array_equal(back, batch)
    assert (back.protocol, back.guarantee) == (batch.protocol, batch.guarantee)
    assert len({tuple(map(len, line.split("-"))) for line in lines}) == 1
    assert own.to_text(batch[:0]) == [] and own.from_text([]).shape == batch[:0].shape


@given(st.integers(1, 300), st.integers(2, 2**62), st.integers(0, 99))
def test_any_size_of_number_comes_back(size, buckets, seed):
    oracle = local.LocalHashing(50.0, range(size), buckets=buckets)
    batch = oracle.randomize(np.arange(size), rng=seed)
    assert np.array_equal(oracle.from_text(oracle.to_text(batch)), batch)


def test_the_format_is_the_documented_one():
    assert ORACLE.to_text(ORACLE.label([2])) == ["DP1-L4RQ-UNUJ-FAUM"]
    # Position 2 is the bits 10, and three zeros fill the character: 16 is J.
    assert codes.plain(ORACLE.to_text(ORACLE.label([2]))[0]) == resealed(ORACLE.fingerprint + "UJ")
    assert {name: own.fingerprint for name, own in protocols().items()} == FINGERPRINTS


@each_protocol
def test_lines_survive_a_spreadsheet_and_a_keyboard(own):
    batch = batch_of(own)[:6]
    lines = own.to_text(batch)
    wide = "".join(chr(ord(character) + 0xFEE0) for character in lines[2])
    typed = [f" {lines[0].lower()}\r\n", lines[1].replace("-", " "), "", wide, None]
    typed += [lines[3].replace("-", "–"), "\ufeff" + lines[4] + "\xa0", lines[5].replace("-", "")]
    assert np.array_equal(own.from_text(typed), batch)
    sheet = pd.read_csv(io.StringIO(pd.DataFrame({"code": lines}).to_csv()))
    for form in sheet["code"], "\n".join(lines), io.StringIO("\n".join(lines)):
        assert np.array_equal(own.from_text(form), batch)


@pytest.mark.parametrize("name", ["response", "calm", "rappor", "hitters"])
def test_every_typing_error_and_swap_is_caught(name):
    own = PROTOCOLS[name]
    code = codes.plain(own.to_text(reports(own))[0])
    keys, places = string.ascii_uppercase + string.digits, range(len(code))
    wrong = {code[:i] + key + code[i + 1 :] for i in places for key in ["", *keys]}
    wrong |= {code[:i] + key + code[i:] for i in range(len(code) + 1) for key in keys}
    for i, j in itertools.combinations(places, 2):
        wrong.add(code[:i] + code[j] + code[i + 1 : j] + code[i] + code[j + 1 :])
    wrong.discard(code)
    assert len(own.bad_lines(sorted(wrong))) == len(wrong) > 900


def test_the_check_catches_swaps_at_any_distance_in_the_longest_code():
    assert all(codes.PRIME % divisor for divisor in range(2, 1025))
    assert all(pow(32, j, codes.PRIME) != 1 for j in range(1, codes.MAX_BITS // 5 + 12))


def test_a_protocol_refuses_the_lines_of_every_other():
    others = [local.RandomizedResponse(1.1, PAGES), local.RandomizedResponse(1.0, PAGES[::-1])]
    everyone = [*PROTOCOLS.values(), *others]
    lines = [own.to_text(batch_of(own)[:1])[0] for own in everyone]
    for number, own in enumerate(everyone, start=1):
        bad = own.bad_lines(lines)
        assert set(bad) == {"was made under other settings"}
        assert set(range(1, len(lines) + 1)) - set(bad.index) == {number}
    with pytest.raises(ValueError, match="these reports are from"):
        others[0].to_text(reports(ORACLE))


def test_bad_lines_are_named_and_can_be_set_aside():
    batch = reports(ORACLE)[:3]
    first, second, third = ORACLE.to_text(batch)
    lines = [first, "yes", "", second, third[:-1], third, "DP2" + third[3:], 7]
    with pytest.raises(ValueError, match="line 2 is not a code.*line 5 is too short.*newer"):
        ORACLE.from_text(lines)
    assert ORACLE.bad_lines(lines).index.tolist() == [2, 5, 7, 8]
    with pytest.warns(AssumptionWarning, match="left out 4 of 7"):
        assert np.array_equal(ORACLE.from_text(lines, skip_bad=True), batch)
    with pytest.raises(ValueError, match="can't read any line.*other settings"):
        PROTOCOLS["unary"].from_text([first, second], skip_bad=True)
    for wrong in pd.DataFrame({"code": lines}), None, [first.encode()]:
        with pytest.raises(ValueError, match="lines must be|bytes"):
            ORACLE.from_text(wrong)


def test_a_sound_code_with_an_impossible_report_is_refused():
    # Position 3 of three values, a stray bit after position 2, and an unknown mark.
    lines = [resealed(ORACLE.fingerprint + end) for end in ["RS", "RK", "AJ", "RJ"]]
    assert ORACLE.bad_lines(lines).index.tolist() == [1, 2, 3]
    for numbers in [3], [-1]:
        with pytest.raises(ValueError, match="report 0 is malformed"):
            ORACLE.to_text(ORACLE.label(numbers))
    calm = PROTOCOLS["mixed calm"]
    for field, value in ("view", 2), ("cell", 4), ("bits", 1):
        batch = reports(calm)
        batch = batch[batch["view"] == 0]
        batch[field][5] = value
        with pytest.raises(ValueError, match="report 5 is malformed"):
            calm.to_text(batch)


def test_a_seed_is_never_forgotten():
    seeded, real = ORACLE.randomize(CLICKS, rng=0), ORACLE.randomize(CLICKS)
    unknown = ORACLE.to_text(ORACLE.label([0, 1]))
    lines = ORACLE.to_text(real)
    assert ORACLE.from_text(lines).guarantee.seeded is False
    assert ORACLE.from_text(lines + unknown).guarantee.seeded is None
    assert ORACLE.from_text(lines + unknown + ORACLE.to_text(seeded[:1])).guarantee.seeded
    assert ORACLE.label(seeded).guarantee.seeded
    assert ORACLE.label(real).guarantee.seeded is False
    unary = PROTOCOLS["unary"]
    assert unary.label([*reports(unary)[:2], [0, 1, 0]]).guarantee.seeded


def test_a_rappor_client_sends_text():
    client = local.RapporClient(PROTOCOLS["rappor"])
    batch = client.randomize(["quiz", "quiz", "forum"], rng=0)
    back = client.oracle.from_text(client.oracle.to_text(batch))
    assert np.array_equal(back, batch) and back.guarantee.seeded


def test_a_report_too_long_for_a_cell_is_refused():
    with pytest.raises(ValueError, match="LocalHashing"):
        local.UnaryEncoding(1.0, range(10**9)).from_text([])


@each_protocol
def test_saved_settings_give_the_same_protocol(own, tmp_path):
    own.save(tmp_path / "settings.json")
    loaded = type(own).load(tmp_path / "settings.json")
    assert loaded.to_json() == own.to_json()
    with warnings.catch_warnings(action="error"):
        assert loaded.to_text(batch_of(own)) == own.to_text(batch_of(own))
    with pytest.raises(FileExistsError):
        own.save(tmp_path / "settings.json")


@pytest.mark.parametrize("domain", [range(10**9), [3, 1, "1"], [False, True], ["微分", 'a"\n']])
def test_saved_domains_keep_their_types(domain):
    oracle = local.RandomizedResponse(30.0, domain)
    assert local.FrequencyOracle.from_json(oracle.to_json()).domain.identical(oracle.domain)


def test_saved_settings_pin_the_views():
    calm = PROTOCOLS["mixed calm"]
    assert Calm(1.0, DOMAINS, 10).views != calm.views == Calm.from_json(calm.to_json()).views
    lines = calm.to_text(calm.randomize(STUDENTS))
    assert len(Calm.from_json(calm.to_json()).from_text(lines)) == len(STUDENTS)


@pytest.mark.parametrize(
    "change, message",
    [
        (lambda saved: saved["arguments"].update(epsilon=2.0), "changed after"),
        (lambda saved: saved["arguments"]["views"].reverse(), "changed after"),
        (lambda saved: saved["arguments"].pop("views"), "changed after"),
        (lambda saved: saved["arguments"].update(seed=1), "damaged"),
        (lambda saved: saved.pop("fingerprint"), "damaged"),
        (lambda saved: saved.update(version=2), "newer dputil"),
        (lambda saved: saved.update(protocol="Rappor"), "of a Rappor, not of a Calm"),
        (lambda saved: saved.pop("format"), "not the settings"),
    ],
)
def test_changed_settings_are_refused(change, message):
    saved = json.loads(PROTOCOLS["mixed calm"].to_json())
    change(saved)
    with pytest.raises(ValueError, match=message):
        Calm.from_json(json.dumps(saved))
