"""Surveys and gradients from Python."""

import numpy as np
import pytest
from decks import varied
from matplotlib.text import Text
from survey_decks import B_SCAN, SHOTS, WAVE, gradient_of, misfit_of, observed

pytestmark = pytest.mark.filterwarnings("ignore:deck")


def test_misfit_gives_what_the_program_does_in_the_shape_that_it_was_given(spillway, package):
    deck = observed(spillway, varied(WAVE, grid={"origin": [-10, 0, 0], "shape": [42, 1, 31]}))
    expected = spillway.run(deck)
    z, x = np.mgrid[0:301:10, -10:401:10]
    for shape in [(31, 42), (31, 1, 42), (-1,)]:
        velocity = (1500 + z + x / 2).reshape(shape)
        value, gradient = package.misfit(velocity, deck, {"wave.velocity": 1000})
        assert value == misfit_of(expected) and gradient.dtype == np.float64
        assert (gradient == gradient_of(expected).reshape(shape)).all()
    without = {name: section for name, section in deck.items() if name != "wave"}
    assert package.misfit(velocity, without)[0] == value
    with pytest.raises(package.InputError, match=r"\[31, 1, 42\]"):
        package.misfit(np.full((42, 31), 1500), deck)
    with pytest.raises(package.InputError, match=r"gradient\.observed"):
        package.misfit(velocity, varied(WAVE, grid=deck["grid"]))


def test_a_result_knows_its_shots_and_draws_its_gradient(spillway, package):
    result = package.run(observed(spillway, WAVE), {"gradient.image": True})
    third = result.receivers.traces[result.receivers.shot == 2]
    assert third.shape[0] == 4 and (third.source_x == SHOTS[2][0]).all()
    assert third.offset.values == pytest.approx(third.x.values - SHOTS[2][0])
    assert result.gradient.velocity.dims == ("z", "y", "x") and result.gradient.x[-1] == 400
    texts = result.plot().findobj(Text)
    labels = {" ".join(text.get_text().split()) for text in texts}
    assert {"gradient by velocity", "image"} <= labels


def test_a_b_scan_is_drawn_whole(package):
    result = package.run(B_SCAN, {"survey.line.count": 12})
    (mesh,) = result.plot("receivers").axes[0].collections
    assert mesh.get_array().shape[1] == 12
