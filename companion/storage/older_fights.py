"""Reads a stored fight or roster, and brings one that an earlier release stored up to date."""

from collections import Counter
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.rules.cards import from_spelling
from companion.rules.round import prompts
from companion.rules.state import EDITION, Fight, Table

_Json = dict[str, Any]
_DECODER = msgspec.json.Decoder(Fight, dec_hook=from_spelling)
_REASONS = {
    "Everyone has acted": "all acted",
    "Everyone has moved": "all moved",
    "The end-of-round token was drawn": "end token",
}


_STATS = {  # which were fields of every sheet
    *("speed", "reaction", "dice", "edges", "tokens", "modifier", "initiative", "intuition", "logic", "edge", "passes"),
    *("astral", "data_processing", "cold_sim", "hot_sim"),
}


def read_roster(stored: bytes) -> Table:
    return msgspec.convert(_table(msgspec.json.decode(stored)), Table)


def read_old_roster(stored: bytes) -> tuple[str, Table]:
    label, table = msgspec.json.decode(stored, type=tuple[str, msgspec.Raw])
    return label, read_roster(bytes(table))


def read_fight(stored: bytes) -> Fight:
    with suppress(msgspec.ValidationError):  # an older one may not fit today's structures
        if (fight := _DECODER.decode(stored)).edition == EDITION:
            return fight
    old = msgspec.json.decode(stored, type=_Json)
    if (edition := old.get("edition", 0)) == EDITION:
        raise ValueError("the fight is garbled")
    if edition == 0:
        _keep_the_hidden_out_of_the_deck(old)
    if edition < 2:
        _open_to_any_game(old)
    for one in old["roster"]:
        _part_the_group(one)
    fight = msgspec.convert(old | {"edition": EDITION}, Fight, str_keys=True, dec_hook=from_spelling)
    if edition == 0:
        _part_the_hidden_turns(fight)
    return fight


def _open_to_any_game(old: _Json) -> None:
    """Each game's keys and tracks used to be fields of the core's."""
    rolled = [one["rolled"] for one in old["roster"] if one.get("rolled")]
    for one in [*old["roster"], *old["round"].get("entries", {}).values(), *rolled]:
        one["sheet"] = _sheet(one["sheet"])
        one["harm"] = {track: one[was] for track, was in (("wound", "wounds"), ("stun", "stun")) if one.get(was)}
    for one in old["roster"]:
        by_turn = {label: turns | {"unit": "turn"} for label, turns in one.get("by_turn", {}).items()}
        one["conditions"] = {label: {"left": rounds} for label, rounds in one.get("conditions", {}).items()} | by_turn
    old["source"] = old.get("source") and _table(old["source"])
    _lay_out_the_round(old["round"], old.get("over", False))


def _part_the_group(one: _Json) -> None:
    """It used to have only a count of its fallen, and one set of wounds. Those go to the first who stands."""
    fallen = one.get("fallen", 0)
    one["members"] = {str(number): {"state": "out"} for number in range(1, fallen + 1)}
    if one.get("harm"):
        one["members"].setdefault(str(min(fallen + 1, one["sheet"].get("count", 1))), {})["harm"] = one["harm"]
    for key in ("conditions", "just_ended"):
        one[key] = [{"label": label, "length": length} for label, length in one.get(key, {}).items()]


def _table(stored: object) -> _Json:
    table = msgspec.convert(stored, _Json)
    return table | {"sheets": list(map(_sheet, msgspec.convert(table.get("sheets", []), list[_Json])))}


def _sheet(sheet: _Json) -> _Json:
    stats = {key: sheet.pop(key) for key in _STATS & sheet.keys()}
    if (flat := stats.pop("initiative", None)) is not None:
        stats["initiative"] = f"{flat}+{stats.pop('dice', 1)}d6"
    return {"stats": stats} | sheet


def _lay_out_the_round(round: _Json, is_over: bool) -> None:
    round["drawn"] = {key: round.pop(key) for key in ("seen", "real", "dropped") if key in round}
    round["drawn"] |= {"earlier": round.get("discards", {}), "spare_packs": round.get("spare_decks", 0)}
    round["marks"] = {"shuffle": 1} if round.get("must_shuffle") or round.get("shuffle") == "openly" else {}
    round["marks"] |= {"closing": 1} if round.get("closing") else {}
    if round.get("ended") and not round.get("begun"):
        round["ending"] = {"reason": _REASONS.get(round["ended"], "unbeaten"), "card": round.get("action_card")}
    if round.get("begun_in_secret") and not round.get("playing"):
        round["begun"], round["action_card"] = False, None
    phases = {
        "over": is_over,
        "playing": round.get("playing"),
        "paused": round.get("turns"),
        "dealing": round.get("begun"),
    }
    round["phase"] = next((phase for phase, applies in phases.items() if applies), "ready")


def _keep_the_hidden_out_of_the_deck(fight: _Json) -> None:
    """Their cards used to come from the table's."""
    round, hidden = fight["round"], {str(one["id"]) for one in fight["roster"] if one["sheet"].get("hidden")}
    theirs = Counter(round.get("buried", []))
    for id, entry in round.get("entries", {}).items():
        theirs.update(entry.get("hand", []) if id in hidden else [])
    round["seen"] = dict(Counter(round.get("seen")) - theirs)
    round["real"] = list((Counter(round.get("real")) - theirs).elements())


def _part_the_hidden_turns(fight: Fight) -> None:
    """They used to be among the table's. The one in play becomes a prompt, after which Next calls whoever follows."""
    round, hidden = fight.round, fight.hidden()
    for turn in round.turns:
        for id in turn.claims.keys() - round.entries.keys():
            round.spent.setdefault(id, []).extend(turn.claims[id])
    for id, entry in round.entries.items():
        entry.sheet = replace(entry.sheet, hidden=id in hidden)
    their_own = [bool(turn.claims) and hidden.issuperset(turn.claims) for turn in round.turns]
    for id in [id for id in round.acting if id in hidden]:
        prompts.go_on_unseen(fight, id)
    round.turns = [turn for turn, is_theirs in zip(round.turns, their_own, strict=True) if not is_theirs]
    for prompt in fight.prompts:
        prompt.after = len(round.turns) - 1
