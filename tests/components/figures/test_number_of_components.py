import numpy as np
import pytest

from spectral_pca.components.figures.number_of_components import component_curve


@pytest.mark.parametrize("suggested", [1, 10, 11, 20])
def test_a_level_is_named_at_the_end_that_is_further_from_the_suggestion(suggested):
    figure = component_curve(np.ones(20), 1, suggested, "", {}, [(2, "Noise")], "components", 20)
    level = figure["data"][0]
    (named_at,) = (x for x, text in zip(level["x"], level["text"], strict=True) if text)
    assert abs(named_at - suggested) >= 10
