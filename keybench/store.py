"""Costly answers, kept for each document the moment that they arrive."""

import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from keybench.files import cache_folder

logger = logging.getLogger(__name__)


def answers_folder() -> Path:
    """Where answers outlive a run, and an upgrade."""
    return cache_folder() / "answers"


class Store:
    """JSON values by key, in a file that only grows, so that runs may share it or be killed.

    One file holds one method's or metric's answers under one set of parameters. Without a file, nothing is kept.
    """

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self.values: dict[str, Any] = {}
        if path is not None:
            with suppress(OSError), path.open("rb") as file:
                for line in filter(bytes.strip, file):
                    with suppress(ValueError, TypeError):  # the line that a kill cut short
                        self.values.update(json.loads(line))

    def add(self, values: Mapping[str, Any]) -> None:
        self.values.update(values)
        if (path := self._path) is None:
            return
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab", buffering=0) as file:  # one write, which no other run's can split
                file.write(b"\n" + json.dumps(values).encode() + b"\n")
        except OSError as error:
            self._path = None
            logger.warning("Answers can't be kept in %s (%s). The run goes on without.", path, error.strerror)
