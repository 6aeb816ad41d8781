"""An answer can show that the cards which were dealt round a question belong elsewhere: then they are dealt again."""

from dataclasses import replace
from typing import Any

from msgspec import structs

from companion.game.commands import Deal, DealAgain
from companion.inputs.dealing.seen import Place, Queue, Seen
from companion.rules.cards import Face
from companion.rules.round import flow


def moves_the_rest(queue: Queue, seen: Seen[Any], face: Face | None, who: int | None) -> bool:
    """No card frees its place, and one such as a joker calls for more."""
    orders = [card.order for card in queue.run.cards] if queue.run else []
    if seen.order not in orders[:-1] or who is None or not seen.place or who != seen.place.who:
        return False
    if face is None:
        return True
    flow.give(after := seen.then.copy(), face, who, doubtful=True)
    return after.round.debts.count(who) >= seen.then.round.debts.count(who)


def deal_again(queue: Queue, answers: dict[int, Face | None]) -> tuple[DealAgain, Queue]:
    """Gives the change that the answers make, which are by the cards' orders, and the queue after it.

    What came after the deal's end is left to be judged anew.
    """
    assert queue.run
    asked = {seen.order: seen for seen in queue.things if seen.order not in answers}
    counted = queue.counted | {order: Deal(face, sender="camera") for order, face in answers.items() if face}
    fight, deals, after = queue.run.cards[0].then.copy(), [], queue.without(*(card.order for card in queue.run.cards))
    for card in queue.run.cards:
        who, deal, seen = after.next_owed(fight), counted.pop(card.order, None), asked.get(card.order)
        if (who is None and (deal or seen)) or (seen and not seen.question):
            after = after.holding(card)
        elif deal:
            deals.append(deal := structs.replace(deal, who=who))
            counted[card.order] = deal
            flow.give(fight, deal.face, who, deal.doubtful)
        elif seen and seen.question:
            question = structs.replace(seen.question, owner=who)
            after = after.holding(replace(seen, then=fight.copy(), question=question, place=Place(who)))
    face = next(iter(answers.values()))
    change = DealAgain(queue.run.changes, tuple(deals), sender="camera", typed=f"answer {face or 'none'}")
    return change, replace(after, counted=counted)
