"""Numeric questions for *Frequency oracles*."""

from math import log, sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    16, decimals=2, safe="up", size=range(5, 41), p=steps(0.5, 0.85, 0.05), q=steps(0.1, 0.4, 0.01)
)
def epsilon_of_unary_encoding(size: int, p: float, q: float) -> Problem:
    return Problem(
        f"Unary encoding has a domain of {size} values. A bit that is 1 is sent as 1 with "
        f"probability {p:g}. A bit that is 0 is sent as 1 with probability {q:g}. What is ε, for "
        "replacing a student's value?",
        (
            log(p * (1 - q) / (q * (1 - p))),
            "Two values differ in two bits. One gives the ratio "
            "p/q, and the other (1 − q)/(1 − p). ε is the logarithm of their product.",
        ),
        [
            (log(p / q), "This counts only one of the two bits that differ."),
            (size * log(p / q), "The bits on which two values agree cancel in the ratio."),
            (p * (1 - q) / (q * (1 - p)), "This is the ratio. ε is its natural logarithm."),
        ],
    )


@numeric(
    16,
    decimals=1,
    buckets=range(3, 9),
    p=steps(0.45, 0.7, 0.05),
    n=range(1000, 5001, 200),
    extra=range(30, 201),
)
def estimate_from_hashing(buckets: int, p: float, n: int, extra: int) -> Problem | None:
    support, q, other = n // buckets + extra, 1 / buckets, (1 - p) / (buckets - 1)
    if extra > n * (p - q) / 2:
        return None
    return Problem(
        f"In local hashing with {buckets} buckets, each device draws its own hash function, and "
        f"reports its true bucket with probability {p:g}. Of {n:,} reports, {support:,} support "
        "the value “forum”. What is the unbiased estimate of its count?",
        (
            (support - n * q) / (p - q),
            "A report from any other value supports it with probability "
            f"q = 1/{buckets}. The estimate is (support − nq)/(p − q).",
        ),
        [
            (
                (support - n * other) / (p - other),
                "This q is for plain randomized response. It forgets the collisions.",
            ),
            (support - n * q, "After subtracting nq, divide by p − q."),
            (support, "Much of the support comes from other values, by chance."),
        ],
    )


@numeric(16, decimals=1, n=range(10_000, 90_001, 1000), ratio=range(3, 10))
def error_of_a_rare_value(n: int, ratio: int) -> Problem:
    q = 1 / (ratio + 1)
    raw = sqrt(n * q * (1 - q))
    return Problem(
        f"{n:,} students report by optimized unary encoding, with p = 1/2 and q = 1/{ratio + 1}. "
        "What is the standard error of the estimated count for a value that nobody holds?",
        (raw / (0.5 - q), "Its support has the variance nq(1 − q). Divide the root by p − q."),
        [
            (raw, "This is the error of the support. The estimate divides it by p − q."),
            (raw / (1 - 2 * q), "This takes p to be 1 − q, but here p is 1/2."),
            (
                sqrt(n) / 2 / (0.5 - q),
                "This uses p(1 − p), the variance for a student who holds it.",
            ),
        ],
    )
