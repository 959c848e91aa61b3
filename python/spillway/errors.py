"""What the package raises and warns of."""


class SpillwayError(Exception):
    """Its text is the program's own message."""


class InputError(SpillwayError, ValueError):
    """The input was refused, and earlier output is untouched."""


class RunError(SpillwayError, RuntimeError):
    """The run failed."""


class Stopped(SpillwayError):
    """A signal or a time limit stopped the run early, and `resume=True` continues it."""


class SpillwayWarning(UserWarning):
    """A doubt about a deck or its results."""
