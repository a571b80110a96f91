"""What is known of each learner's hand-in, between one run and the next."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from helpers.files.atomic import write_whole
from publius.marking.flags import Flag
from publius.marking.submissions import Platform


@dataclass
class Record:
    id: str
    name: str
    platform: Platform = ""
    is_late: bool = False
    file: str = ""  # the one that was marked
    prefix: str = ""  # by which Canvas knows that file
    digests: list[str] = field(default_factory=list)  # of each hand-in, the latest last
    time: float = 0  # of the latest
    basis: str = ""  # a digest of the seed and the lab with which the latest was marked
    flags: list[Flag] = field(default_factory=list)
    feedback: str = ""  # a digest of what the feedback page shows

    def __post_init__(self) -> None:
        self.flags = [Flag(*each) for each in self.flags]


class Records(dict[str, Record]):
    """By key. Each is a file of its own, so that an interruption loses none."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / ".records"
        super().__init__(
            {path.stem: Record(**json.loads(path.read_bytes())) for path in self._folder.glob("*.json")}
        )

    def save(self, key: str, record: Record) -> None:
        self[key] = record
        write_whole(self._folder / f"{key}.json", json.dumps(asdict(record)))
