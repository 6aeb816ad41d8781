"""The log, past fights, and backups."""

import io
import threading
from pathlib import Path

from companion.phones.desk import Desk, refused
from companion.rules.refusal import Refusal
from companion.storage import backups, export, logs
from companion.views import phones
from display.view import printable
from display.web.routes import Call, Limit, Reply, Route, answer, failure

_LIMIT = Limit(100_000_000, "the backup is larger than the limit of 100 MB: restore it with `turncrier restore`")
_SHOWN_LINES = 300  # of the log, as JSON
_TYPES = {"md": "text/markdown", "csv": "text/csv"}
_NO_SUCH_FORMAT = "the log comes as md, csv or json"


class Archive:
    def __init__(self, desk: Desk, folder: Path) -> None:
        self._desk, self._folder, self._journal = desk, folder, desk.session.journal
        self._restoring = threading.Lock()
        self.routes = [
            Route("GET", "/api/log.<format>", self._log),
            Route("GET", "/api/fights", self._fights),
            Route("GET", "/api/fights/<int(min=1, max=1000000000):number>.<format>", self._story),
            Route("GET", "/api/backup.zip", self._back_up),
            Route("GET", "/api/restore", self._count_ways_back),
            Route("POST", "/api/restore", self._restore, limit=_LIMIT),
        ]

    def _log(self, _: Call, format: str) -> Reply:
        if format not in ("json", *_TYPES):
            return failure(404, _NO_SUCH_FORMAT)
        try:
            lines = logs.read_log(self._journal, most=_SHOWN_LINES if format == "json" else None)
        except Refusal as refusal:
            return refused(503, refusal)
        if format == "json":
            return answer([line._asdict() for line in lines])
        return Reply(200, export.FORMATS[format](lines).encode(), _TYPES[format])

    def _fights(self, _: Call) -> Reply:
        lasts = logs.read_fights(self._journal)
        return answer([phones.PastFight(last.fight, last.title or "", last.round, last.time) for last in lasts])

    def _story(self, _: Call, number: int, format: str) -> Reply:
        if format not in ("json", *_TYPES):
            return failure(404, _NO_SUCH_FORMAT)
        try:
            lines = logs.read_story(self._journal, number)
        except Refusal as refusal:
            return refused(404, refusal)
        if format == "json":
            return answer([phones.StoryLine(line.revision, line.round, line.story) for line in lines if line.story])
        return Reply(200, export.STORY_FORMATS[format](lines).encode(), _TYPES[format])

    def _back_up(self, _: Call) -> Reply:
        return Reply(200, backups.packed(self._journal), "application/zip")

    def _count_ways_back(self, _: Call) -> Reply:
        return answer({"ways_back": len(backups.ways_back(self._journal, self._folder))})

    def _restore(self, call: Call) -> Reply:
        name = printable(call.query.get("name", "the upload"))[-100:]
        try:
            with self._restoring:
                backup = None if "undo" in call.query else backups.unpacked(io.BytesIO(call.body), name)
                restore = backups.Restore(self._journal, self._folder, backup)
                return self._desk.attempt(lambda: self._carry_out(restore))
        except Refusal as refusal:
            return refused(400, refusal)
        except OSError as error:
            return failure(503, f"nothing was restored: {error.strerror}")

    def _carry_out(self, restore: backups.Restore) -> None:
        restore.carry_out()
        self._desk.session.take_up_restored()
