"""The log, past fights, and backups."""

import io
import threading
from pathlib import Path

from companion.phones.desk import Desk, refused
from companion.rules.refusal import BadInput, Refusal
from companion.storage import backups, export, logs
from companion.storage.folder import DATABASE, write_whole
from companion.views import phones
from display.view import printable
from display.web.routes import Call, Limit, Reply, Route, answer, failure

_LIMIT = Limit(100_000_000, "the backup is larger than the limit of 100 MB: restore it with `turncrier restore`")
_BEFORE = "before-restore.zip"
_SHOWN_LINES = 300  # of the log, as JSON
_TYPES = {"md": "text/markdown", "csv": "text/csv"}
_NO_SUCH_FORMAT = "the log comes as md, csv or json"


class Archive:
    def __init__(self, desk: Desk, folder: Path) -> None:
        self._desk, self._folder, self._database = desk, folder, folder / DATABASE
        self._restoring = threading.Lock()
        self.routes = [
            Route("GET", "/api/log.<format>", self._log),
            Route("GET", "/api/fights", self._fights),
            Route("GET", "/api/fights/<int(min=1, max=1000000000):number>.<format>", self._story),
            Route("GET", "/api/backup.zip", self._back_up),
            Route("POST", "/api/restore", self._restore, limit=_LIMIT),
        ]

    def _log(self, _: Call, format: str) -> Reply:
        if format not in ("json", *_TYPES):
            return failure(404, _NO_SUCH_FORMAT)
        try:
            lines = logs.read_log(self._database, most=_SHOWN_LINES if format == "json" else -1)
        except Refusal as refusal:
            return refused(503, refusal)
        if format == "json":
            return answer([phones.LogLine(*line[:5]) for line in lines])
        return Reply(200, export.FORMATS[format](lines).encode(), _TYPES[format])

    def _fights(self, _: Call) -> Reply:
        try:
            lasts = logs.read_fights(self._database)
        except Refusal as refusal:
            return refused(503, refusal)
        return answer([phones.PastFight(last.fight, last.title or "", last.round, last.time) for last in lasts])

    def _story(self, _: Call, number: int, format: str) -> Reply:
        if format not in ("json", *_TYPES):
            return failure(404, _NO_SUCH_FORMAT)
        try:
            lines = logs.read_story(self._database, number)
        except Refusal as refusal:
            return refused(404, refusal)
        if format == "json":
            return answer([phones.StoryLine(line.revision, line.round, line.story) for line in lines if line.story])
        return Reply(200, export.STORY_FORMATS[format](lines).encode(), _TYPES[format])

    def _back_up(self, _: Call) -> Reply:
        try:
            return Reply(200, backups.packed(self._folder), "application/zip")
        except Refusal as refusal:
            return refused(503, refusal)

    def _restore(self, call: Call) -> Reply:
        """What was there is first backed up, and `?undo` restores that."""
        before, name = self._folder / _BEFORE, printable(call.query.get("name", "the upload"))[-100:]
        try:
            with self._restoring:
                if "undo" in call.query and not before.exists():
                    raise BadInput("no restore has been made")
                data = before.read_bytes() if "undo" in call.query else call.body
                with backups.unpacked(self._folder, io.BytesIO(data), name) as backup:
                    write_whole(before, backups.packed(self._folder))
                    backups.take_pictures(backup, self._folder)
                    return self._desk.attempt(lambda: self._take(backup))
        except Refusal as refusal:
            return refused(400, refusal)
        except OSError as error:
            return failure(503, f"nothing was restored: {error.strerror}")

    def _take(self, backup: backups.Unpacked) -> None:
        self._desk.core.portraits.refresh()
        self._desk.session.journal.replace_with(backup.contents, backup.lines)
        self._desk.session.take_up_restored()
