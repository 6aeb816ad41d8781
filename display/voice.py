"""Spoken calls, through espeak-ng."""

import shutil
import subprocess
from contextlib import suppress

from display.view import View

PROGRAM = "espeak-ng"
_SUITS = {"♠": " of spades", "♥": " of hearts", "♦": " of diamonds", "♣": " of clubs"}
_SIGNS = str.maketrans(_SUITS | {"−": "minus ", "(": "", ")": ""})


def installed() -> bool:
    return shutil.which(PROGRAM) is not None


class Voice:
    def __init__(self) -> None:
        self._speaker: subprocess.Popen[bytes] | None = None
        self._last: tuple[object, ...] = ()
        self._round = 0

    def follow(self, view: View) -> None:
        """Say what has changed. A newer call cuts an older one short, so the voice never lags."""
        # The same call is made again when someone acts twice running, which only the rest of these shows.
        hands = [row.cards for row in view.rows]
        called = [step for step in view.timeline if step.state != "ahead"]
        turn = view.round, view.call, view.face, view.token, called, hands, view.note
        alarm = view.notice if view.alarm else ""
        now = (turn, alarm, view.question and view.question.text, view.aloud)
        before, self._last = self._last or (None, "", None, ""), now
        news = view.aloud * (view.aloud != before[3])
        if view.question and now[2] != before[2]:
            self.say(view.question.text + f" {view.next_means}?" * bool(view.next_means))
        elif turn != before[0]:
            round = f"Round {view.round}" * (view.round != self._round)
            self.say(". ".join(filter(None, [news, round, view.call, view.reminder])))
            self._round = view.round
        elif alarm and alarm != before[1]:
            self.say(alarm)
        elif news:
            self.say(news)

    def say(self, text: str) -> None:
        self.hush()
        with suppress(OSError):
            # By standard input, so that a name can never be taken for an option; and [[ would start phonemes.
            self._speaker = subprocess.Popen(
                [PROGRAM, "--stdin"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            assert self._speaker.stdin
            with self._speaker.stdin as words:
                words.write(text.translate(_SIGNS).replace("[", " ")[:600].encode())

    def hush(self) -> None:
        if self._speaker:
            self._speaker.kill()
            self._speaker.wait()
            self._speaker = None
