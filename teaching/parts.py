"""The parts of the course, in order."""

from typing import NamedTuple


class Part(NamedTuple):
    title: str
    chapters: tuple[int, ...]
    needs: str
    starred: bool = False

    @property
    def next_chapter(self) -> int:
        return self.chapters[-1] + 1


PARTS = [
    Part("The four numbers", (0,), "The whole job, in a quarter of an hour."),
    Part("The tutorial", (1, 2, 3, 4, 5), "Chapters 1 to 5 derive the four numbers."),
    Part("★ Going deeper", (6, 7, 8, 9), "Chapters 6 to 9 are optional.", starred=True),
    Part("What to do about it", (10, 11, 12), "Chapters 10 to 12 need only chapters 1 to 5."),
]


def part_of(chapter: int) -> Part:
    return next(part for part in PARTS if chapter in part.chapters)


def onward(chapter: int) -> list[tuple[str, int]]:
    """The chapters to offer at the end of this one, each with the words that offer it."""
    if chapter == PARTS[-1].chapters[-1]:
        return []
    part = part_of(chapter + 1)
    if part.starred:
        return [
            ("Next (optional)", chapter + 1),
            ("Or skip the starred chapters", part.next_chapter),
        ]
    return [("Next", chapter + 1)]
