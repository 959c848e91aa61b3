"""Shows a run's progress, in a terminal or a notebook."""

import sys
import warnings
from typing import Any

from tqdm import TqdmWarning

with warnings.catch_warnings():
    # A notebook without widgets gets a bar of text, which needs no warning.
    warnings.simplefilter("ignore", TqdmWarning)
    from tqdm.auto import tqdm


def has_viewer() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """One bar at a time: for each long scan of an input, and then for the steps."""

    def __init__(self, shown: bool) -> None:
        self._shown = shown
        self._bar: Any = None
        self._subject: str | None = None

    def show(self, event: dict[str, Any]) -> None:
        if not self._shown:
            return
        if event["event"] == "setup":
            if event["subject"] != self._subject:
                self._subject = event["subject"]
                form = "reading {desc}: {percentage:3.0f}%|{bar}|"
                self._open(desc=self._subject, total=1, leave=False, bar_format=form)
            self._advance_to(event["fraction"])
        elif event["event"] == "start":
            unit = " steps" if event["steps"] is not None else " iterations"
            self._open(initial=int(event["step"]), total=event["steps"], unit=unit)
        elif event["event"] == "progress":
            self._bar.set_postfix_str(event["standing"], refresh=False)
            self._advance_to(int(event["step"]))

    def finish(self, last_step: int) -> None:
        if self._bar is not None:
            self._advance_to(last_step)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _advance_to(self, done: float) -> None:
        self._bar.update(min(done, self._bar.total or done) - self._bar.n)

    def _open(self, **options: Any) -> None:
        self.close()
        self._bar = tqdm(dynamic_ncols=True, miniters=0, **options)
