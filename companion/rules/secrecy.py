"""The one place where secrets are removed: all that the players see is made from what this returns."""

from companion.rules import chance
from companion.rules.state import Fight
from companion.rules.system import hidden_turn


def as_players_see_it(secret: Fight) -> Fight:
    hidden = {combatant.id for combatant in secret.roster if combatant.sheet.hidden}
    if not hidden:
        return secret
    fight = secret.copy()
    round = fight.round
    if hidden_turn(fight):
        round.acting = {id: moves for id, moves in round.shown.items() if id in round.entries} | round.acting
    for id in hidden & round.entries.keys():
        for card in round.entries.pop(id).hand:
            chance.unshow(round, card)
    fight.roster = [combatant for combatant in fight.roster if combatant.id not in hidden]
    fight.events = [event for event in secret.events if event.who not in hidden]
    fight.source = None
    round.debts = [id for id in round.debts if id not in hidden]
    round.first = [id for id in round.first if id not in hidden]
    round.acting = {id: moves for id, moves in round.acting.items() if id not in hidden}
    for turn in round.turns:
        turn.claims = {id: numbers for id, numbers in turn.claims.items() if id not in hidden}
    round.turns = [turn for turn in round.turns if turn.claims]
    return fight
