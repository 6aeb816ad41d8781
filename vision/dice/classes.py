"""What the dice nets tell apart."""

NOTHING = "nothing"
KINDS = ("d6", "d12", "d4", "d8", "d10", "d20", NOTHING)
SIDES = {"d6": 6, "d12": 12, "d20": 20}  # of the kinds that are read

OTHER_NUMBER, SYMBOL = "other number", "symbol"
NUMERALS = tuple(str(number) for number in range(1, 21))
PIPS = tuple(f"{number} pips" for number in range(1, 7))
BARE = ("bare 6", "bare 9")  # with no dot or bar: each is named as it reads when a corner of its face is up
FACES = (*NUMERALS, *PIPS, *BARE, OTHER_NUMBER, SYMBOL)
