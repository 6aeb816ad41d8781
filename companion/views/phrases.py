"""What the service says of its own devices."""

from display.view import Health

DIE_FELL = "The die fell: type its face"
TOWER = "Tower: {}"
NOT_LEARNED = "Not learned: {}"
LET_GO = "Let go now to switch off"
SWITCHING_OFF = "Switching off. The fight is saved"
SWITCHING_OFF_UNSAVED = "Switching off, with the fight not saved"
STUCK = "{} is stuck down"
NO_SCREEN = "no screen, so playing on without: {}"
SEE_THE_PHONE = "it cannot be used: see the GM's phone"

BUTTON_FREE = Health("Button", "ok", "free again")
CAMERA_OFF = Health("Camera", "off", "none: play on by button")
NO_GPIO = Health("Button", "absent", "no GPIO here: use the keys or the phone")
NO_VOICE = Health("Voice", "trouble", "espeak-ng is missing: apt install espeak-ng")
SCREEN_OFF = Health("Screen", "off", "switched off: play on by phone, voice or terminal")
