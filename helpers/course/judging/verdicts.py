"""What a check concludes, and how a notebook shows it."""

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from helpers.visuals.markup import Html

_LOOKS = {"blank": ("○", "plain"), "right": ("✓", "good"), "wrong": ("✗", "bad")}


class Verdict(NamedTuple):
    """The first line of the message is prose. Any further lines are evidence, laid out as code is."""

    status: Literal["blank", "right", "wrong"]
    message: str

    @property
    def share(self) -> float:
        """Of the task's points."""
        return float(self.status == "right")

    def saying(self, message: str) -> "Verdict":
        return Verdict(self.status, message)


class TieredVerdict(Verdict):
    """A verdict that earns a part of its task's points."""

    share: float = 0

    def saying(self, message: str) -> Verdict:
        verdict = TieredVerdict(self.status, message)
        verdict.share = self.share
        return verdict


NOT_ATTEMPTED = Verdict(
    "blank", "Not attempted yet. Replace each ... with your answer, and run the cell again."
)


def shown(verdict: Verdict) -> "Html":
    from helpers.visuals.markup import note  # here, so that the judging process need not load the charts

    sign, tone = _LOOKS[verdict.status]
    prose, _, evidence = verdict.message.partition("\n")
    return note(f"{sign} {prose}", tone, evidence)
