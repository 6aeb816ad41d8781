"""What the dice nets tell apart."""

NOTHING = "nothing"
KINDS = ("d6", "d12", "d4", "d8", "d10", "d20", NOTHING)
SIDES = {"d6": 6, "d12": 12}  # of the kinds that are read

OTHER_NUMBER, SYMBOL = "other number", "symbol"
NUMERALS = tuple(str(number) for number in range(1, 13))
FACES = (*NUMERALS, *(f"{number} pips" for number in range(1, 7)), OTHER_NUMBER, SYMBOL)
