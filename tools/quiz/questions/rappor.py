"""Numeric questions for *RAPPOR*."""

from math import log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    8, decimals=2, safe="up", hashes=range(2, 6), q=steps(0.1, 0.42, 0.01), bits=(64, 128, 256)
)
def epsilon_for_good(hashes: int, q: float, bits: int) -> Problem:
    one_bit = log((1 - q) / q)
    return Problem(
        f"RAPPOR uses {bits} bits and {hashes} hash functions. A device flips each bit with "
        f"probability {q:g}, and memoizes the row. What ε covers unlimited reports of one "
        "unchanging value, for replacing that value?",
        (
            2 * hashes * one_bit,
            f"Two filters differ in at most {2 * hashes} bits, so ε = {2 * hashes} × "
            f"ln({1 - q:g}/{q:g}). Repeating the saved row costs nothing.",
        ),
        [
            (
                hashes * one_bit,
                "Each of the two values sets its own bits, so twice as many differ.",
            ),
            (one_bit, "This is the cost of one bit. Add up all the bits that can differ."),
            (bits * one_bit, "Only the bits in which two filters differ count."),
        ],
    )


@numeric(8, decimals=1, n=range(1000, 4001, 100), q=steps(0.1, 0.35, 0.05), extra=range(40, 301))
def filters_with_a_bit(n: int, q: float, extra: int) -> Problem:
    ones = round(n * q) + extra
    return Problem(
        f"{n:,} RAPPOR devices each send one report, with every bit flipped with probability "
        f"{q:g}. One bit is 1 in {ones:,} of the reports. What is the unbiased estimate of the "
        "number of true Bloom filters that set this bit?",
        (
            (ones - n * q) / (1 - 2 * q),
            f"The flips alone give about nq = {n * q:g} ones. Subtract them, and divide by "
            f"p − q = {1 - 2 * q:g}.",
        ),
        [
            (ones - n * q, "After subtracting nq, divide by p − q."),
            ((ones - n * q) / (1 - q), "A true 1 raises the chance from q to p, so it adds p − q."),
            (ones / (1 - 2 * q), "First subtract the ones that the flips made."),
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
