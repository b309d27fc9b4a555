"""Numeric questions for *RAPPOR*."""

from math import log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    8, decimals=2, safe="up", hashes=range(2, 6), f=steps(0.2, 0.85, 0.01), bits=(64, 128, 256)
)
def epsilon_for_good(hashes: int, f: float, bits: int) -> Problem:
    one_bit = log((1 - f / 2) / (f / 2))
    return Problem(
        f"RAPPOR uses {bits} bits and {hashes} hash functions. Once for each value, every bit is "
        f"redrawn by a fair coin with probability f = {f:g}, and the row is saved. What ε covers "
        "unlimited reports of one value, for replacing that value?",
        (
            2 * hashes * one_bit,
            f"A bit ends up flipped with probability f/2. Two filters differ in "
            f"at most {2 * hashes} bits, so ε = {2 * hashes} × ln((1 − f/2)/(f/2)).",
        ),
        [
            (
                hashes * one_bit,
                "Each of the two values sets its own bits, so twice as many differ.",
            ),
            (2 * hashes * log((1 - f) / f), "A redrawn bit is flipped only half of the time."),
            (bits * one_bit, "Only the bits in which two filters differ count."),
        ],
    )


@numeric(8, decimals=1, n=range(1000, 4001, 100), f=steps(0.2, 0.7, 0.05), extra=range(40, 301))
def filters_with_a_bit(n: int, f: float, extra: int) -> Problem:
    ones = round(n * f / 2) + extra
    return Problem(
        f"{n:,} RAPPOR devices each redraw every bit by a fair coin with probability f = {f:g}, "
        f"and add no other noise. One bit is 1 in {ones:,} of their reports. What is the unbiased "
        "estimate of the number of true Bloom filters that set this bit?",
        (
            (ones - n * f / 2) / (1 - f),
            f"Redrawing gives about nf/2 = {n * f / 2:g} ones. Subtract "
            "them, and divide by the share of the bits that were kept, 1 − f.",
        ),
        [
            (ones - n * f / 2, "Only a share 1 − f of the true ones were kept, so divide by it."),
            ((ones - n * f) / (1 - f), "Only half of the redrawn bits become 1."),
            (ones / (1 - f), "First subtract the ones that the coins made."),
        ],
    )


@numeric(8, decimals=3, safe="down", weeks=range(4, 16), cap=range(2, 7), budget=steps(3, 10, 0.5))
def epsilon_for_each_report(weeks: int, cap: int, budget: float) -> Problem:
    return Problem(
        f"A device sends exactly {cap} reports in each of {weeks} weeks, each with new noise. The "
        f"student's values may all differ. Her whole term must be protected with ε = {budget:g}, "
        "for replacing all her values. By sequential composition, what is the ε of each report?",
        (budget / (weeks * cap), f"She sends {weeks * cap} reports, and their ε's add up."),
        [
            (budget / cap, "This protects one week, and not the term."),
            (budget / weeks, "This is a whole week's share. Divide it among that week's reports."),
            (budget, "This protects one report, and not the student."),
        ],
    )
