"""Rosters that are uploaded or written on the phone: for the fight, or for the library."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from companion.game.commands import TakeRoster
from companion.phones.desk import Desk, refused
from companion.rules import registry
from companion.rules.refusal import Refusal
from companion.rules.sheets import MOST_COMBATANTS, make_table, read_sheet
from companion.rules.state import Sheet, Table, Value
from companion.rules.values import read_name, read_switch
from companion.storage.spreadsheets import NoHeader
from companion.storage.table_files import parse_table
from companion.views import phones, refusals
from display.view import printable
from display.web.routes import Call, Reply, Route, answer, failure


class Draft(Struct):
    label: str
    combatants: list[dict[str, Value | list[str]]]  # each with a table file's keys
    was: str = ""  # the label of the one that it is an edit of
    replace: bool = False


class Rosters:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._session, self._library = desk, desk.session, desk.session.library
        self.routes = [
            Route("POST", "/api/roster", self._upload),
            Route("GET", "/api/encounter", self._open),
            Route("POST", "/api/encounter", self._write),
        ]

    def _upload(self, call: Call) -> Reply:
        query, fight, notices = call.query, self._session.fight, list[str]()
        name, column = "".join(filter(str.isprintable, query.get("name", "roster.csv")))[-100:], query.get("column")
        if column is not None and not (column.isdecimal() and int(column[:9]) > 0):
            return failure(400, "column must be a whole number from 1")
        if "save" in query and "join" in query:
            return failure(400, "a roster is either saved or joins the fight: give only one of save and join")
        system = None if name.lower().endswith(".toml") else fight.system
        try:
            label = read_name(query["save"], "the label") if "save" in query else ""
            replacing = "replace" in query and read_switch("replace", query["replace"] or "yes")
            table = parse_table(call.body, name, system, notices.append, int(column[:9]) if column else None)
        except Refusal as refusal:
            columns = refusal.columns if isinstance(refusal, NoHeader) else {}
            return answer(phones.UploadRefused(refusals.for_gm(refusal), columns), 400)
        table = replace(table, options=fight.options) if system else table
        if label:
            return self._with_notices(lambda: self._library.keep(label, table, replacing), notices)
        take = TakeRoster(table, name, "join" in query, sender="phone")
        return self._with_notices(lambda: self._session.run(take), notices)

    def _with_notices(self, act: Callable[[], None], notices: list[str]) -> Reply:
        def act_and_tell() -> None:
            self._desk.core.board.withdraw("Upload")
            act()
            if notices:
                self._desk.core.board.warn("Upload", f"Uploaded {'. '.join(notices)}", public="")

        return self._desk.attempt(act_and_tell)

    def _open(self, call: Call) -> Reply:
        try:
            label, table = self._library.find(call.query.get("label", ""))
        except Refusal as refusal:
            return refused(404, refusal)
        portraits = [sheet.portrait for sheet in table.sheets]
        return answer(phones.Encounter(label, list(map(phones.keys_of, table.sheets)), portraits))

    def _write(self, call: Call) -> Reply:
        draft = call.json(Draft, '{"label": "Ambush", "combatants": [{"name": "Orc", "side": "foes"}]}')
        fight = self._session.fight
        like = self._session.journal.rosters.get(draft.was) or Table(fight.system, fight.options)
        try:
            if len(draft.combatants) > MOST_COMBATANTS:
                raise Refusal("too-many-combatants", limit=MOST_COMBATANTS)
            label, sheets = read_name(draft.label, "the label"), list(map(_sheet, draft.combatants))
            table = make_table(registry.named(like.system), like.options, sheets)
        except Refusal as refusal:
            return refused(400, refusal)
        return self._desk.attempt(lambda: self._library.keep(label, table, draft.replace, draft.was))


def _sheet(keys: dict[str, Value | list[str]]) -> Sheet:
    try:
        return read_sheet(keys)
    except Refusal as refusal:
        raise refusal.within(printable(str(keys.get("name", "")))[:40] or "a combatant") from None
