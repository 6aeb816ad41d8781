"""Encounters, portraits and past fights, over HTTP."""

import http.client
import io
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from tests.support.play import table_of, who

TABLE = table_of("Aria", "Bo", who("Sniper", hidden=True, side="foes"))


def saved(rig):
    return {label: [sheet.name for sheet in table.sheets] for label, table in rig.core.session.journal.rosters.items()}


def picture(size=(600, 400), format="JPEG", mode="RGB", **options):
    """Its left half is red."""
    image, file = Image.new("RGB", size, "blue"), io.BytesIO()
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    image.convert(mode).save(file, format, **options)
    return file.getvalue()


def give(rig, name, file):
    digest = rig.http("POST", "/api/portrait", file)[1]["portrait"]
    rig.do(f"set portrait={digest} {name}")
    return digest


def portraits(rig, token=True):
    return {row["name"]: row["portrait"] for row in rig.http("GET", "/api/state", token=token)[1]["view"]["rows"]}


def test_an_encounter_is_uploaded_written_edited_and_renamed_while_the_fight_goes_on_untouched(rig):
    rig.boot(TABLE, screen=False).do("next")
    fight, route = rig.core.session.fight, "/api/roster?name=a.csv&save="
    uploads = (
        ("Woods", b"name\nWolf"),
        ("woods&replace=false", b"name\nBear"),
        ("woods&replace", b"name\nBoar"),
        ("", b"name\nX"),
    )
    assert [rig.http("POST", route + label, body)[0] for label, body in uploads] == [200, 409, 200, 400]
    assert saved(rig) == {"Woods": ["Boar"]}
    orcs = [{"name": "Orc", "side": "foes", "edges": ["quick"]}] * 2
    drafts = [
        ({"label": "Camp", "combatants": orcs}, 200),
        ({"label": "Woods", "combatants": orcs, "was": "Camp"}, 409),
        ({"label": "Camp", "combatants": [], "was": "Camp"}, 409),
        ({"label": "Camp", "combatants": [{"name": "Orc", "dice": "x"}], "was": "Camp"}, 400),
        ({"label": "Cave", "combatants": [*orcs, {"name": "Troll"}], "was": "Camp"}, 200),
    ]
    assert [rig.http("POST", "/api/encounter", draft)[0] for draft, _ in drafts] == [status for _, status in drafts]
    assert saved(rig) == {"Woods": ["Boar"], "Cave": ["Orc 1", "Orc 2", "Troll"]}
    assert rig.http("GET", "/api/encounter?label=cave")[1]["combatants"][1]["edges"] == ["quick"]
    assert rig.http("GET", "/api/encounter?label=Camp")[0] == 404
    assert (rig.core.session.fight is fight, rig.state["revision"]) == (True, 1)


def test_a_photograph_from_a_phone_is_stored_upright_small_and_without_its_notes(rig):
    notes = Image.Exif()
    notes[0x0112], notes[0x010F] = 6, "Maker"  # held upright: turn it a quarter clockwise
    noisy = np.asarray(Image.open(io.BytesIO(picture((4032, 3024))))) ^ np.random.default_rng(1).integers(
        0, 32, (3024, 4032, 1), np.uint8
    )
    Image.fromarray(noisy).save(photo := io.BytesIO(), "JPEG", exif=notes, quality=90)
    assert len(photo.getvalue()) > 2_000_000
    digest = give(rig.boot(TABLE), "Aria", photo.getvalue())
    assert portraits(rig, None) == {"Aria": digest, "Bo": ""}
    stored = rig.http("GET", f"/api/portraits/{digest}.jpg", token=None)[1]
    image = Image.open(io.BytesIO(stored))
    assert (image.size, len(stored) < 40_000, dict(image.getexif())) == ((384, 384), True, {})
    assert [image.getpixel((x, y))[0] > 128 for x, y in ((20, 20), (360, 20), (20, 360))] == [True, True, False]


@pytest.mark.parametrize(
    ("format", "mode"),
    [("PNG", "RGBA"), ("PNG", "P"), ("PNG", "I;16"), ("JPEG", "CMYK"), ("WEBP", "RGB"), ("GIF", "P"), ("AVIF", "RGB")],
)
def test_any_usual_picture_serves(rig, format, mode):
    digest = give(rig.boot(TABLE), "Bo", picture(format=format, mode=mode))
    stored = rig.http("GET", f"/api/portraits/{digest}.jpg")[1]
    assert Image.open(io.BytesIO(stored)).format == "JPEG"


def test_what_is_no_picture_or_too_large_is_refused_and_says_so(rig):
    rig.boot(TABLE, screen=False)
    uploads = [
        (b"", 400, "not a picture"),
        (b"<svg onload='alert(1)'/>", 400, "not a picture"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), 400, "not a picture"),
        (picture()[:900], 400, "damaged"),
        (picture((6000, 5000), "PNG", "1"), 400, "limit of 25 megapixels"),
        (bytes(25_000_001), 413, "limit of 25 MB"),
    ]
    for body, wanted, words in uploads:
        status, answer = rig.http("POST", "/api/portrait", body)
        assert (status, words in answer["error"]) == (wanted, True), answer
    assert rig.http("POST", "/api/portrait", bytes(3_000_000), None)[0] == 401
    assert rig.http("POST", "/api/command", bytes(3_000_000))[1] == {
        "error": "the body is larger than the limit of 64 kB"
    }
    assert rig.core.session.journal.shelf("portraits") == {}


def test_a_huge_upload_is_refused_from_its_headers(rig):
    with closing(http.client.HTTPConnection("127.0.0.1", rig.boot(TABLE).service.server.port, timeout=30)) as link:
        headers = {"Authorization": f"Bearer {rig.service.token.value}", "Content-Length": str(10**10)}
        link.request("POST", "/api/portrait", headers=headers)
        response = link.getresponse()
        assert (response.status, b"limit of 25 MB" in response.read()) == (413, True)


def test_past_fights_are_listed_and_exported(rig):
    rig.boot(TABLE, screen=False).do("save foes Roof", "next", "out Bo", "end", "start Roof", "next")
    assert [(one["number"], one["title"]) for one in rig.http("GET", "/api/fights")[1]] == [
        (2, "Roof"),
        (1, "Against Sniper"),
    ]
    assert rig.http("GET", "/api/fights/1.json")[1][2]["text"] == "Bo falls."
    assert rig.http("GET", "/api/fights/1.md")[1].startswith(b"# Against Sniper\n\n## Round 1\n\n- Aria and Bo against")
    assert [rig.http("GET", f"/api/fights/{file}")[0] for file in ("1.csv", "3.md", "1.pdf", "9" * 30 + ".md")] == [
        200,
        404,
        404,
        404,
    ]
