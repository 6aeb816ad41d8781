"""A simulated table under the camera, for a test to deal on."""

from companion.rules.state import Table
from companion.views import audiences
from tests.support.faces import spelt
from tests.support.messy import Camera
from tests.support.play import table_of
from vision.drawing.simulation import SimulatedTable

MANY = table_of(*"ABCDEF")
TWO_DECKS = Table("u13", {"decks": 2}, MANY.sheets)


class Scene:
    def __init__(self, reader, table=MANY, journal=None, felt=None, every=1):
        self.felt, self.camera = felt or SimulatedTable(9, (960, 540), 150), Camera(reader, table, journal, every)
        self.core, self.watch, self.do = self.camera.core, self.camera.watch, self.camera.do
        self.wait(0.4)

    def wait(self, seconds):
        self.watch(self.felt.wait(seconds))

    def deal(self, card, at, rest=0.4):
        thing = self.felt.card(card, at, self.felt.rng.normal(0, 12))
        self.watch(self.felt.slide(thing, 1))
        self.wait(rest)
        return thing

    @property
    def view(self):
        return audiences.for_table(self.core.status())

    @property
    def hands(self):
        entries = self.core.session.fight.round.entries.values()
        return {entry.sheet.name: spelt(entry.hand) for entry in entries if entry.hand}


def pile(scene, *cards):
    """Each is a name, a place and an angle. They come as fast as each can be seen."""
    for card, at, degrees in cards:
        scene.watch(scene.felt.slide(scene.felt.card(card, 480 + 250j + at, degrees), 1))
        scene.wait(0.2)
    scene.wait(1)
