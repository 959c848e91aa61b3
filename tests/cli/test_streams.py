"""A run does not depend on its log, and a command whose result is text fails with it."""

import os

import pytest
from harness import FAILED, assert_mentions, assert_same_results
from resumable_decks import HEAT


def close_all():
    for descriptor in range(3):
        os.close(descriptor)


def test_closed_pipe_does_not_end_a_run(spillway):
    reader, writer = os.pipe()
    os.close(reader)
    output = spillway.run(HEAT, stdout=writer)
    os.close(writer)
    assert_same_results(output, spillway.run(HEAT, into="whole"))


def test_closed_streams_leave_the_output_clean(spillway):
    output = spillway.run(HEAT, preexec_fn=close_all)
    assert_same_results(output, spillway.run(HEAT, into="whole"))


@pytest.mark.parametrize(
    "command", [["plan", "deck.toml", "--json"], ["plan", "deck.toml"], ["info"]]
)
def test_failed_write_of_a_result_fails(spillway, command):
    spillway.deck_file(HEAT)
    with open("/dev/full", "wb") as full:
        assert_mentions(
            spillway.call(*command, stdout=full, status=FAILED).stderr, "standard output"
        )
    spillway.call(*command, preexec_fn=lambda: os.close(1), status=FAILED)
