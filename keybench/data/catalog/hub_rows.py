"""A split on the hub, as a stream of rows. Each file is downloaded when the stream reaches it."""

from collections.abc import Iterator
from dataclasses import dataclass

from keybench.data.catalog.hub import Snapshot
from keybench.data.catalog.hub_layout import DEFAULT, SPLIT_WORDS
from keybench.data.read.columns import ReadOptions, Row
from keybench.data.read.reading import Reading
from keybench.data.read.streams import file_blocks
from keybench.errors import InputError, unknown_name


@dataclass(frozen=True)
class HubSplit:
    snapshot: Snapshot
    configuration: str
    name: str

    def __str__(self) -> str:
        """The address that names exactly this data."""
        return f"{self.snapshot}/{self.configuration}/{self.name}"

    @property
    def files(self) -> list[str]:
        return self.snapshot.layout[self.configuration][self.name]

    def sibling(self, name: str) -> "HubSplit | None":
        """Another split of the configuration, under that name or one that means the same, as `dev` does."""
        names = (name, *next((words for words in SPLIT_WORDS.values() if name in words), ()))
        found = next((each for each in names if each in self.snapshot.layout[self.configuration]), None)
        return None if found is None else HubSplit(self.snapshot, self.configuration, found)

    def rows(self, options: ReadOptions) -> Iterator[Row]:
        for file in self.files:
            path, place = self.snapshot.download(file), f"hf://{self.snapshot.repository}/{file}"
            try:
                for rows in file_blocks(path, place, Reading(options.roles(), "text", options)):
                    yield from rows
            except InputError as error:
                raise InputError(f"{error} If the download is damaged, delete {path.resolve()}.") from None


def hub_split(
    snapshot: Snapshot, configuration: str | None, split: str | None, usual: str = "test"
) -> HubSplit:
    """By default the only configuration or the stated default, and the `usual` split or the only one."""
    layout, address = snapshot.layout, f"hf://{snapshot.repository}"
    if configuration is None:
        if len(layout) > 1 and DEFAULT not in layout:
            raise InputError(
                f"{address} has several configurations: {', '.join(layout)}. "
                f"Name one, as in {address}/{next(iter(layout))}."
            )
        configuration = DEFAULT if DEFAULT in layout else next(iter(layout))
    if configuration not in layout:
        raise unknown_name(f"configuration of {address}", configuration, layout)
    splits = list(layout[configuration])
    first = HubSplit(snapshot, configuration, splits[0])
    if found := first.sibling(split or usual):
        return found
    if split is not None:
        raise unknown_name(f"split of {address}", split, splits)
    if len(splits) > 1:
        raise InputError(
            f"{address} has no {usual} split, but {', '.join(splits)}. "
            f"Name one, as in {address}/{configuration}/{splits[-1]}."
        )
    return first
