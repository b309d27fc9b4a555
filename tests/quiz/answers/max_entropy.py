import pandas as pd
from scipy import stats

from dputil.marginals import max_entropy


def entropy_of_a_table(first, second, third):
    return stats.entropy([first, second, third, 0])


def cell_from_two_tables(day, evening, day_jobs, evening_jobs, day_passes, evening_passes):
    def table(name, by_day, by_evening):
        index = pd.MultiIndex.from_product([["day", "evening"], [1, 0]], names=["time", name])
        return pd.Series([by_day, day - by_day, by_evening, evening - by_evening], index)

    tables = [table("job", day_jobs, evening_jobs), table("passed", day_passes, evening_passes)]
    joint = max_entropy(tables, solver="ipf")
    return (day + evening) * joint.groupby(["job", "passed"]).sum()[1, 1]
