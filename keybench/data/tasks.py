"""The two tasks, and the facts in which they differ."""

from typing import Literal, NamedTuple

Task = Literal["keyphrases", "summaries"]
Unit = Literal["phrases", "words", "characters", "sentences"]


class Budget(NamedTuple):
    """The most that a method may return for one item. Words are separated by white space, as in ROUGE."""

    size: int
    unit: Unit

    def __str__(self) -> str:
        return f"{self.size} {self.unit.removesuffix('s') if self.size == 1 else self.unit}"


class TaskFacts(NamedTuple):
    heading: str  # of its tables
    command: str  # that applies a method
    prediction_key: str  # in a line of predictions
    sample: str  # the bundled data set
    default_methods: tuple[str, ...]
    usual_budget: Budget
    has_length_limit: bool  # else the budget only says how much of a ranking is kept
    reads_title: bool  # a title is no sentence of the text, and is often the reference summary
    hides_keyword_lines: bool  # which would give the gold away
    decimals: int  # of scores that are shown times 100

    def length_limit(self, budget: Budget) -> Budget | None:
        """The budget, if it is part of the task: methods must keep to it, and scores state it."""
        return budget if self.has_length_limit else None

    def training_budget(self, *chosen: Budget | None) -> Budget:
        """The first length limit that is given. No fit depends on how many phrases are kept."""
        return next(filter(None, chosen if self.has_length_limit else ()), self.usual_budget)


TASK_FACTS: dict[Task, TaskFacts] = {
    "keyphrases": TaskFacts(
        heading="Keyphrase scores",
        command="extract",
        prediction_key="keyphrases",
        sample="sample_keyphrases",
        default_methods=(
            "first_phrases",
            "tfidf",
            "textrank",
            "singlerank",
            "topicrank",
            "positionrank",
            "multipartiterank",
        ),
        usual_budget=Budget(50, "phrases"),
        has_length_limit=False,
        reads_title=True,
        hides_keyword_lines=True,
        decimals=1,
    ),
    "summaries": TaskFacts(
        heading="Summarization scores",
        command="summarize",
        prediction_key="summary",
        sample="sample_summaries",
        default_methods=("lead", "textrank", "lexrank"),
        usual_budget=Budget(100, "words"),
        has_length_limit=True,
        reads_title=False,
        hides_keyword_lines=False,
        decimals=2,
    ),
}
TASKS = tuple(TASK_FACTS)
