"""A camera's view, for aiming it."""

from companion.core import Core
from companion.inputs.cameras.camera import CameraInput
from companion.inputs.cameras.dice import DiceInput
from companion.phones.desk import refused
from companion.rules.refusal import Refusal
from companion.views import phones
from display.web.routes import Call, Reply, Route, answer
from vision.dice.aim import names
from vision.pictures import jpeg


class Cameras:
    def __init__(self, core: Core) -> None:
        self._core = core
        self.routes = [Route("GET", "/api/camera.jpg", self._picture), Route("GET", "/api/camera", self._advice)]

    def _picture(self, call: Call) -> Reply:
        camera = self._camera(call)
        if not (camera.reader and (shot := camera.shot)):
            return refused(503, Refusal("no-picture"))
        if "raw" in call.query:
            return Reply(200, jpeg(shot.picture, 95), "image/jpeg")
        camera.phone.shown()
        return Reply(200, camera.reader.live.ask().picture or jpeg(shot.picture, 60), "image/jpeg")

    def _advice(self, call: Call) -> Reply:
        camera, dice = self._camera(call), self._core.dice
        look = self._core.camera.look if camera is not dice else None
        cards = [sighting.card for sighting in look.sightings if sighting.sure] if look else []
        lying = names(seen.dice) if (seen := dice.look) and (camera is dice) == dice.own_camera else ()
        advice = camera.reader.live.ask().advice if camera.reader else ()
        return answer(phones.CameraReport(advice, cards, list(lying)))

    def _camera(self, call: Call) -> CameraInput | DiceInput:
        return self._core.dice if "dice" in call.query and self._core.dice.own_camera else self._core.camera
