"""The appliance's Wi-Fi: a known network if there is one, and else a hotspot of its own."""
