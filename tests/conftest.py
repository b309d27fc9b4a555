import os
import sys

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("Agg")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")

# Files and tests that `make check` leaves out, as if they had `@pytest.mark.slow`.
SLOW = (
    "events/test_audits.py",
    "test_a_row_is_read_as_it_would_be_beside_any_other",
    "test_defaults_reach_shimizus_accuracy",
    "test_one_download_serves_an_archive_and_keeps_only_leading_rows",
    "test_packs_carry_credits_and_are_what_loaders_ask_for",
    "test_several_processes_share_one_budget",
)


class SkipAtTensorFlow:
    """An import hook, so that nobody has to keep a list of the tests that train a network."""

    def find_spec(self, name, path, target=None):
        if name == "tensorflow":
            pytest.skip("needs TensorFlow", allow_module_level=True)


def pytest_addoption(parser):
    parser.addoption("--without-tensorflow", action="store_true", help="skip what imports it")


def pytest_configure(config):
    if config.getoption("--without-tensorflow"):
        sys.meta_path.insert(0, SkipAtTensorFlow())


def pytest_collection_modifyitems(config, items):
    for item in items:
        if any(name in item.nodeid for name in SLOW):
            item.add_marker(pytest.mark.slow)
        # These also import it in other processes, which the hook can't reach.
        if config.getoption("--without-tensorflow") and item.path.name == "test_dp_sgd.py":
            item.add_marker(pytest.mark.skip("needs TensorFlow"))


@pytest.fixture(autouse=True, scope="session")
def no_downloads():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DPUTIL_OFFLINE", "1")
        yield


@pytest.fixture(scope="module")
def browser():
    from tools import browser as chromium  # The library's own tests run without Playwright.

    if not chromium.program():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(chromium.MISSING)
    with chromium.chromium() as started:
        yield started
