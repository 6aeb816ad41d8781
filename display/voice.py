"""Spoken calls, through espeak-ng."""

import re
import subprocess
from contextlib import suppress

from display.view import View

PROGRAM = "espeak-ng"
SPEAKERS = {"en": "British, low", "en+f3": "British, high", "en-us": "American, low", "en-us+f3": "American, high"}
_SUITS = {"♠": " of spades", "♥": " of hearts", "♦": " of diamonds", "♣": " of clubs"}
_SIGNS = str.maketrans(_SUITS | {"−": "minus ", "#": "number ", "(": "", ")": ""})


class Voice:
    def __init__(self, sound: str = "default", speaker: str = "en") -> None:
        """`sound` is an ALSA device, and `speaker` one of espeak-ng's voices."""
        self._command = [PROGRAM, "-v", speaker, *("-d", sound) * (sound != "default")]
        self._trouble: str | None = None
        self._speaker: subprocess.Popen[bytes] | None = None
        self._last: tuple[object, ...] = ()
        self._round = 0
        self._checks: list[str] = []

    def follow(self, view: View) -> None:
        """Say what has changed. A newer call cuts an older one short, so the voice never lags."""
        # The same call is made again when someone acts twice running, which only the rest of these shows.
        hands = [row.cards for row in view.rows]
        called = [step for step in view.timeline if step.state != "ahead"]
        turn = view.round, view.call, view.face, view.token, called, hands, view.note
        alarm = view.notice if view.alarm else ""
        now = (turn, alarm, view.question and view.question.text, (view.aloud, view.news_number))
        before, self._last = self._last or (None, "", None, ""), now
        news = view.aloud if now[3] != before[3] else ""
        checks, self._checks = self._checks, [check.text for check in view.checks]
        newly_due = [text for text in self._checks if text not in checks]
        if view.question and now[2] != before[2]:
            self.say(view.question.text + (f" {view.next_means}?" if view.next_means else ""))
        elif turn != before[0]:
            round = f"Round {view.round}" if view.round != self._round else ""
            self.say(". ".join(filter(None, [news, round, view.call, view.reminder])))
            self._round = view.round
        elif alarm and alarm != before[1]:
            self.say(alarm)
        elif news or newly_due:
            self.say(". ".join(filter(None, [news, *newly_due])))

    def say(self, text: str, *options: str) -> None:
        self.hush()
        try:
            # By standard input, so that a name can never be taken for an option; and [[ would start phonemes.
            self._speaker = subprocess.Popen(
                [*self._command, *options, "--stdin"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            self._trouble = f"{PROGRAM} is missing" if isinstance(error, FileNotFoundError) else str(error)
            return
        assert self._speaker.stdin
        with suppress(OSError), self._speaker.stdin as words:
            words.write(text.translate(_SIGNS).replace("[", " ")[:600].encode())

    def try_silently(self) -> None:
        self.say("a", "-a", "0")

    def trouble(self) -> str | None:
        """Of the last thing that was said to its end: "" if it was played, and None if there is none yet."""
        if (speaker := self._speaker) and speaker.poll() is not None:
            assert speaker.stderr
            # With no sound card it exits with 0 all the same.
            errors = re.findall(r"(?im)^error: (.*)", speaker.stderr.read().decode(errors="replace"))
            why = errors[-1] if errors else (f"{PROGRAM} failed" if speaker.returncode else "")
            self._trouble = why and f"no sound comes out: {why}"
            self.hush()
        return self._trouble

    def hush(self) -> None:
        if self._speaker:
            with self._speaker as speaker:
                speaker.kill()
            self._speaker = None
