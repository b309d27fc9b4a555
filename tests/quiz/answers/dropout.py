from scipy.stats import CensoredData, ecdf
from scipy.stats.contingency import odds_ratio


def still_there(n, first, censored, second):
    ended = [1] * censored + [2] * (n - first - censored - second)
    return 100 * ecdf(CensoredData([1] * first + [2] * second, right=ended)).sf.evaluate(2)


def odds_ratio_of_leaving(left, stayed, others_left, others_stayed):
    return odds_ratio([[left, stayed], [others_left, others_stayed]], kind="sample").statistic
