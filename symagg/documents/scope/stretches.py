"""What a footnote, a quotation or an item of a list supposes ends with it."""

from symagg.documents.discourse.tree import Description, Trait
from symagg.documents.scope.facts import Stated
from symagg.documents.source import Apart, Stretch

# These only hold a verdict back, so they last.
_CAUTIONS = (
    Trait.RANDOM,
    Trait.WORDED,
    Trait.CLASSED,
    Trait.VAGUE,
    Trait.PARTICULAR,
    Trait.VARYING,
)


class Confinement:
    """For each thing said in a stretch: the stretches around it, and those that it ends with."""

    def __init__(self) -> None:
        self.within: tuple[Stretch, ...] = ()
        self._said: dict[Stated | Description, tuple[set[Stretch], set[Stretch]]] = {}

    def note(self, said: Stated | Description, narrows: bool) -> None:
        """An aside takes all with it, and any other stretch only what `narrows` the subject."""
        around = {s for s in self.within if narrows or s.kind in (Apart.ASIDE, Apart.STRUCK)}
        if around and not (isinstance(said, Description) and said.trait in _CAUTIONS):
            self._said[said] = around, {each for each in around if each.kind is not Apart.ITEM}

    def conclude(self) -> None:
        """An item that draws a conclusion is a case. One that draws none lists an assumption."""
        for around, ends in self._said.values():
            ends.update(around.intersection(self.within))

    def move(self, within: tuple[Stretch, ...]) -> list[Stated | Description]:
        """Go on to a formula in these stretches, and return what has ended."""
        self.within = within
        ended = [said for said, (_, ends) in self._said.items() if ends.difference(within)]
        self._said = {
            said: (around, ends)
            for said, (around, ends) in self._said.items()
            if said not in ended and around.intersection(within)
        }
        return ended
