"""What every metric must keep to, as a check that its author can run in a test."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from keybench.data.model import Document
from keybench.data.tasks import TASKS, Task
from keybench.metrics.evaluator import Evaluator
from keybench.metrics.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from keybench.metrics.registry import Chosen, choose

_DOCUMENTS = [
    Document(
        "tides",
        ("Tidal turbines turn ocean currents into electricity. They are costly to maintain.",),
        title="Power from the tides",
        keyphrases=(("tidal turbines",), ("renewable energy", "green energy")),
        summaries=("Tidal turbines make electricity.", "Ocean currents give power, at a cost."),
    ),
    Document(
        "café",
        ("The café in Zürich roasts 40 kg of coffee a day. Its owner buys from small farms.",),
        keyphrases=(("coffee",), ("fair trade",)),
        summaries=("A Zürich café roasts coffee from small farms.",),
    ),
    Document("owls", ("Owls hunt at night.",), keyphrases=(("owls",), ("birds",)), summaries=("Owls hunt.",)),
]
_SYSTEMS: dict[Task, dict[str, list[Any]]] = {
    "keyphrases": {
        "fair": [["tidal turbines", "electricity", "Tidal turbines"], ["coffee", "café"], ["owls"]],
        "poor": [["moon"], ["40 kg", "tea", "…"], ["night", "birds of prey"]],
        "silent": [[], [], []],
    },
    "summaries": {
        "fair": ["Tidal turbines make power.\nThey are costly.", "The café roasts coffee.", "Owls hunt."],
        "poor": ["The moon is far away.", "…", "Night"],
        "silent": ["", "", ""],
    },
}


def check_metric(metric: Any) -> None:
    """Score a few documents, and raise an error that says what is wrong, if anything is.

    `metric` is what `metrics=[...]` takes. It must give finite values, also for an empty prediction. A value
    must not depend on the other documents or systems of a call, or on an earlier call.
    """
    [chosen] = choose([metric])
    for task in [chosen.task] if chosen.task else TASKS:
        systems = _SYSTEMS[task]
        together = _rows(chosen, task, systems, [0, 1, 2])
        for system, predictions in reversed(systems.items()):
            for at, document in reversed(list(enumerate(_DOCUMENTS))):
                alone = _rows(chosen, task, {system: predictions}, [at])[system][0]
                if not np.allclose(alone, together[system][at], rtol=1e-4, atol=1e-5):
                    raise AssertionError(
                        f"The metric {chosen.name!r} gave {predictions[at]!r} on document {document.id!r} "
                        f"{together[system][at]} among others, and {alone} alone. The two must be equal."
                    )


def _rows(
    chosen: Chosen, task: Task, systems: Mapping[str, Sequence[Any]], places: list[int]
) -> dict[str, Any]:
    evaluator = Evaluator(PROTOCOLS[task][DEFAULT_PROTOCOL[task]], [chosen], "en")
    evaluator.check(_DOCUMENTS)
    evaluator.signature(chosen.name)
    tallies = evaluator.evaluate(
        [_DOCUMENTS[at] for at in places],
        {system: [own[at] for at in places] for system, own in systems.items()},
    )
    return {system: tally.counts[chosen.name] for system, tally in tallies.items()}
