"""What the explorers of chapters 6 to 9 say."""

import numpy as np
import pytest

from shiftlib import explorers
from tests.exploring import apply, check_promises

PROMISES = {
    "sensitivity": [
        {1: "the risk is 0.660", 1.25: "and 0.707", 1.5: "and 0.742"},
        {9: "outside", 11: "inside"},
        {np.inf: "between 0.000 and 1.000"},
    ],
    "beyond_the_table": [
        {0: "is 0.176. Weighting says 0.1[67]", 1: "is 0.279. Weighting says 0.1[67]"},
        {2: r"neither .* is 0\.[34].* BBSE 0\.27\d and EM 0\.27"},
        {1: r"BBSE 0\.27\d and EM 0\.27", 5: r"BBSE 0\.27\d and EM 0\.2[0-5]"},
    ],
    # With guess m and share w, the guess alone is 0.7 m + 0.24, the weights alone 0.8 - 0.2 w, and
    # both together 0.66 + (m - 0.6)(0.7 - w).
    "guess_then_correct": [
        {
            0: "0.240, the weights alone 0.660, and both together 0.660",
            100: "0.940, the weights alone 0.660, and both together 0.660",
        },
        {
            0: "0.660, the weights alone 0.800, and both together 0.660",
            100: "0.660, the weights alone 0.600, and both together 0.660",
        },
        {
            0: "0.240, the weights alone 0.760, and both together 0.360",
            100: "0.940, the weights alone 0.760, and both together 0.860",
        },
    ],
}


@pytest.mark.parametrize("name", PROMISES)
def test_one_control_reaches_what_each_thing_to_try_promises(name):
    check_promises(getattr(explorers, name)(), PROMISES[name])


@pytest.mark.parametrize(
    ("name", "settings", "said"),
    [
        ("sensitivity", {}, "between 0.500 and 0.792"),
        ("beyond_the_table", {"tilt": 1}, "label shift holds"),
    ],
)
def test_what_a_setting_says(name, settings, said):
    explorer = getattr(explorers, name)()
    apply(explorer, **settings)
    assert said in explorer.sentence
