"""The functions that take values, set up for scores that are clipped to between 0 and 100."""

from functools import partial

from dputil import stats

anova, effect_size, mean_interval, summarize, t_test = (
    partial(function, bounds=(0, 100), outside="clip")
    for function in (
        stats.anova,
        stats.effect_size,
        stats.mean_interval,
        stats.summarize,
        stats.t_test,
    )
)
