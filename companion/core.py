"""A running table with nothing plugged in. The service adds devices to it; the demo, a simulated camera."""

import time
from collections.abc import Callable

from companion.game.session import Session
from companion.inputs.buttons import Buttons
from companion.inputs.camera import CameraInput
from companion.inputs.dealer import Dealer
from companion.inputs.one_draw import OneDraw
from companion.inputs.pages import ScreenPages
from companion.inputs.tower import TowerInput
from companion.loop import Loop
from companion.rules.state import Table
from companion.storage.journal import Journal
from companion.views.fight import log_line
from companion.views.notices import Noticeboard
from companion.views.status import Status

_WAITING_ROLLS = 256


class Core:
    def __init__(
        self, journal: Journal, table: Table | None, seed: int | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.clock = clock
        self.session = session = Session(journal, log_line, table, seed)
        self.board = Noticeboard(session, clock)
        self.loop = Loop(self.status, self.board.fault)
        self.pages = ScreenPages(session, clock)
        draws = OneDraw(session, clock)
        self.dealer = Dealer(session, draws.lay)
        self.buttons = Buttons(session, self.dealer, draws, clock)
        self.camera = CameraInput(session, self.dealer, self.pages, self.loop.lane(None), clock)
        self.tower = TowerInput(session, self.board, self.loop.lane(_WAITING_ROLLS))
        self.loop.chores += [self.camera.tend, self._hear_journal]
        journal.changed = self.loop.wake

    def status(self) -> Status:
        session = self.session
        return Status(
            fight=session.fight,
            public=session.public,
            revision=session.revision,
            refusal=session.refusal,
            last_command=session.last_command,
            rosters=session.journal.rosters,
            unsaved=session.journal.trouble,
            notice=self.board.notice,
            warning=self.board.warning,
            devices=tuple(self.board.devices.values()),
            question=self.dealer.question,
            may_ask_again=self.dealer.may_ask_again,
            holdup=self.dealer.holdup,
            die_fell=self.tower.die_fell,
            page=self.pages.page,
            link=self.pages.link,
            aim=self.camera.aim,
            aimed_from_a_phone=self.camera.aimed_from_a_phone,
        )

    def _hear_journal(self) -> None:
        losses = self.session.journal.losses
        while losses:
            loss = losses.popleft()
            self.board.warn(loss.text, *loss)
