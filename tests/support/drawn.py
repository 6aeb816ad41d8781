def spread(table, cards):
    """Up to 18 cards apart on a 1280 x 720 table, each turned any way. Returns the picture."""
    for place, card in enumerate(cards):
        at = complex(120 + 208 * (place % 6), 125 + 235 * (place // 6))
        table.put(table.card(card, at, table.rng.uniform(0, 360)))
    return table.picture()
