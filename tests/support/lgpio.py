"""lgpio's module, as `make prove-appliance` shows the real one to behave. gpiozero's own lgpio pins run on it."""

import time
from types import SimpleNamespace

_PULL_UP = 1 << 5


class FakeLgpio:
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = _PULL_UP, 1 << 6, 1 << 7
    error = OSError

    def __init__(self):
        self.callbacks = []  # they outlast their chip's handle
        self._modes, self._levels, self._open, self._there = {}, {}, False, True

    def unplug(self):
        self._open = self._there = False

    def plug(self):
        """A handle from before stays dead."""
        self._there = True

    def press(self, gpio):
        """What a callback raises would end the real one's only thread."""
        for level in (0, 1):
            self._levels[gpio] = level
            for _, function in [callback for callback in self.callbacks if callback[0] == gpio]:
                function(0, gpio, level, time.monotonic_ns())

    def gpiochip_open(self, _chip):
        self._open = self._there
        return self._answer(0)

    def gpiochip_close(self, _handle):
        self._open = False

    def gpio_claim_input(self, _handle, gpio, flags=0):
        self._modes[gpio] = self._answer(flags)

    def gpio_claim_output(self, _handle, gpio):
        self._modes[gpio] = self._answer(2)

    def gpio_get_mode(self, _handle, gpio):
        return self._answer(self._modes[gpio])

    def gpio_read(self, _handle, gpio):
        return self._answer(self._levels.get(gpio, int(bool(self._modes[gpio] & _PULL_UP))))

    def gpio_write(self, _handle, gpio, level):
        self._levels[gpio] = self._answer(level)

    def callback(self, _handle, gpio, _edge, function):
        self.callbacks.append(added := (gpio, function))
        return SimpleNamespace(cancel=lambda: self.callbacks.remove(added))

    def _answer(self, value=0, *_):
        if not self._open:
            raise self.error("No such device")
        return value

    gpio_claim_alert = gpio_set_debounce_micros = gpio_free = _answer
