"""Keeps each die that was asked about as a lesson, and takes a lesson back if its answer was a slip."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from companion.game.commands import Mend, Undo, Unlearn
from companion.game.session import Outcome, Session
from companion.loop import Work
from companion.rules.cards import die_of
from companion.rules.refusal import Refusal
from companion.views import phrases
from companion.views.notices import Noticeboard
from vision.dice import lesson_files
from vision.pixels import Picture


class _Taught(NamedTuple):
    face: str
    who: int | None
    round_id: tuple[int, int]
    depth: int  # of the history that undo goes back through
    path: Future[Path | None]


class Teacher:
    def __init__(self, session: Session, board: Noticeboard, folder: Path | None, post: Callable[[Work], None]) -> None:
        self._session, self._board, self._folder, self._post = session, board, folder, post
        self._disk = ThreadPoolExecutor(1, "lessons")  # so that play never waits for it
        self._taught: list[_Taught] = []
        self._depth = 0
        session.handle(Unlearn, self._unlearn)
        session.on_outcome.append(self._note)

    def teach(self, face: str, picture: Picture, who: int | None) -> None:
        """Just after the answer's command."""
        if self._folder:
            path, round_id = self._disk.submit(self._keep, self._folder, face, picture), self._session.fight.round_id
            self._taught = [*self._taught[-50:], _Taught(face, who, round_id, self._depth, path)]

    def close(self) -> None:
        self._disk.shutdown()

    def _keep(self, folder: Path, face: str, picture: Picture) -> Path | None:
        try:
            return lesson_files.keep(folder, *die_of(face), picture)
        except OSError as error:
            self._post(partial(self._board.say, phrases.NOT_LEARNED.format(error.strerror)))
            return None

    def _note(self, outcome: Outcome) -> None:
        command, now = outcome.command, self._session.fight.round_id
        self._depth += -1 if isinstance(command, Undo) else 1
        mended = (command.old, command.who, now) if isinstance(command, Mend) else None
        for slip in [one for one in self._taught if one.depth > self._depth or one[:3] == mended]:
            self._taught.remove(slip)
            self._disk.submit(_delete, slip.path)

    def _unlearn(self, unlearn: Unlearn) -> None:
        lessons = lesson_files.kept(self._folder, die_of(unlearn.face) if unlearn.face else None)
        if not lessons:
            raise Refusal("nothing-learned", what="that face" if unlearn.face else "any die")
        try:
            for lesson in lessons:
                lesson.unlink(missing_ok=True)
        except OSError as error:
            raise Refusal("bad-input", text=f"{self._folder}: cannot forget: {error.strerror}") from None
        self._board.say(phrases.FORGOT_DICE.format("that face" if unlearn.face else "every die"), alarm=False)


def _delete(kept: Future[Path | None]) -> None:
    if path := kept.result():
        path.unlink(missing_ok=True)
