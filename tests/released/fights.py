"""A short fight in each system, with real cards, dice and scores alone. Semicolons part the commands."""

_SCORES = "score 21 Aria; score 12 Old Wen; score 8 Ogre; next; next"
_CLASSIC = f"roll d6:6 d6:6; undo; {_SCORES}; rescore 9 Ogre; next"

FIGHTS = {
    "u13": "card KH; card KH; card 4C; card 9D; card 6S; mend 9D 10D; card 5H; undo; redo; card QS; card 1X; out Aira",
    "u13-d12": "roll 12; roll 3; roll 9; roll 6; roll 5; roll 13; roll 11; end; new party",
    "savage-worlds": "card 9C; card KS; card 3D; swap 9C 3D; condition prone 0 Ogre; hold Old Wen; next; act Old Wen",
    "troika": "add side=foes Orc; set name=Uruk Orc; save foes Them; remove Uruk; new party; join Them; system u13",
    "d6": "roll d6:2; roll d6:5; roll d6:4; next; out Aria",
    "sr": _CLASSIC,
    "sr2": _CLASSIC,
    "sr3": _CLASSIC,
    "sr-even": _CLASSIC,
    "sr4": f"{_SCORES}; adjust -1 Ogre",
    "sr5": f"dice 7 Aria; undo; {_SCORES}; interrupt 5 Aria; next; next",
    "sr6": f"{_SCORES}; next",
}
