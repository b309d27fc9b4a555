"""What a release is called in plain words. A ledger keeps the name of the function that made it."""

from __future__ import annotations

_RELEASES = {
    "models.DPSGDClassifier": "a neural network, trained with DP-SGD",
    "models.RandomTrees": "a classifier made of random trees",
    "models.leaf_votes": "the votes in the leaves of decision trees",
    "models.train_federated": "a model that several schools trained together",
    "models.train_local": "a model trained on reports that each device randomized",
    "stats.anova": "a test of the differences among several groups' means",
    "stats.chi_square": "a table of counts, with a test of association",
    "stats.choose_bounds": "the bounds chosen for a column of numbers",
    "stats.covariance": "the means, variances and correlations of some columns",
    "stats.effect_size": "the size of the difference between two groups' means",
    "stats.items": "the difficulties and reliability of a test's questions",
    "stats.logistic": "a logistic regression",
    "stats.mean_interval": "a mean, with its confidence interval",
    "stats.quantiles": "percentiles, such as a median",
    "stats.regression": "a linear regression",
    "stats.summarize": "the mean and variance of each group",
    "stats.survival": "the share of students who remain over time",
    "stats.t_test": "a test of the difference between two groups' means",
    "synthetic.fit_independent": "a model for synthetic records, with unrelated columns",
    "synthetic.fit_marginals": "a model for synthetic records, fitted to noisy tables",
    "synthetic.fit_tree": "a model for synthetic records, fitted to pairs of columns",
}


def in_words(what: str) -> str:
    """Return plain words for a ledger's entry. One that is in words already stays as it is.

    >>> in_words("stats.regression"), in_words("counts by club")
    ('a linear regression', 'counts by club')
    """
    return _RELEASES.get(what, what)
