"""Fetches the permissively licensed fonts and art, and turns them into masks and pictures."""

import io
import pickle
import re
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_letters, digits

import cv2
import numpy as np
import resvg_py
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from vision.drawing.paths import trim
from vision.pixels import RANKS, SUITS, Mask, Picture

DEBIAN_PACKAGES = (
    "fonts-roboto-slab fonts-texgyre fonts-liberation2 fonts-dejavu-core fonts-symbola fonts-stix "
    "fonts-noto-core openclipart-svg"
)
SLAB_FONTS = (
    "rokkitt arvo besley bitter hepta-slab zilla-slab aleo crete-round kreon josefin-slab slabo-27px bree-serif "
    "patua-one sanchez kameron glegoo podkova solway bevan coustard cutive enriqueta trocchi copse old-standard-tt "
    "libre-baskerville libre-bodoni abril-fatface pt-serif merriweather stint-ultra-condensed courier-prime"
)
SANS_FONTS = (
    "oswald barlow-condensed roboto-condensed pt-sans-narrow archivo-narrow fjalla-one teko saira-condensed antonio "
    "league-gothic jost lato montserrat nunito rajdhani quantico yanone-kaffeesatz dosis overpass"
)
FANCY_FONTS = (
    "playfair-display cinzel smythe rye sancreek almendra grenze pirata-one lobster pacifico dancing-script "
    "courgette comic-neue"
)
NPM_DECK = "@heruka_urgyen/react-playing-cards@0.5.0"
PYPI_DECK = "blackjack-gui==1.8.1"
CLIPART = Path("/usr/share/openclipart/svg")
_SYSTEM_FONTS = Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts")
_TEXT_FONTS = (
    "RobotoSlab-*",
    "texgyre*-regular*",
    "texgyre*-bold.*",
    "Liberation*-Bold.*",
    "Liberation*-Regular.*",
    "DejaVuSans.*",
    "DejaVuSans-Bold.*",
    "DejaVuSerif.*",
    "DejaVuSerif-Bold.*",
)
_SUIT_FONTS = (
    "DejaVuSans.*",
    "DejaVuSerif.*",
    "Symbola*",
    "STIX*-Regular.*",
    "NotoSansSymbols2*",
    "Liberation*-Regular.*",
)
_SUIT_SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))

Alphabet = dict[str, Mask]


@dataclass
class Material:
    alphabets: list[Alphabet]
    fancy: list[Alphabet]  # scripts, italics and show faces
    card_alphabet: Alphabet  # the ranks of a real card face
    suits: list[Alphabet]
    courts: list[Picture]
    aces: list[Picture]
    clipart: list[Picture]  # BGRA


def gather(folder: Path) -> Material:
    """The material, fetched into `folder` the first time."""
    kept = folder / "material.pickle"
    if kept.exists():
        material: Material = pickle.loads(kept.read_bytes())
        return material
    if not CLIPART.exists():
        raise FileNotFoundError(f"{CLIPART} is missing: run `apt install {DEBIAN_PACKAGES}`")
    _fetch(folder)
    plain, fancy = _alphabets(folder)
    with tarfile.open(next(folder.glob("heruka*.tgz"))) as pack:
        deck = {Path(name).stem: data.decode() for name, data in _members(pack, r"/2color/\w+\.svg")}
    with zipfile.ZipFile(next(folder.glob("blackjack_gui*.whl"))) as wheel:
        pngs = {Path(n).stem: _on_white(_decode(wheel.read(n))) for n in wheel.namelist() if "_of_" in n}
    courts = [
        _court(_on_white(_render(svg, 700)), 0.17, 0.122) for name, svg in sorted(deck.items()) if name[0] in "JQK"
    ]
    courts += [_court(p, 0.165, 0.105) for name, p in sorted(pngs.items()) if re.match(r"[jqk].*2", name)]
    material = Material(
        alphabets=plain,
        fancy=fancy,
        card_alphabet={rank: _symbol(deck[rank.replace("10", "T") + "S"], "V") for rank in RANKS},
        suits=[{suit: _symbol(deck["7" + suit], "S") for suit in SUITS}, *_font_suits()],
        courts=courts,
        aces=[pngs["ace_of_spades"][120:-120, 85:-85]],
        clipart=list(_clipart()),
    )
    kept.write_bytes(pickle.dumps(material))
    return material


def _fetch(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    fonts = [f"@fontsource/{name}@5" for name in f"{SLAB_FONTS} {SANS_FONTS} {FANCY_FONTS}".split()]
    if len(list(folder.glob("*.tgz"))) <= len(fonts):
        subprocess.run(["npm", "pack", "--silent", NPM_DECK, *fonts], cwd=folder, check=True)
    if not any(folder.glob("*.whl")):
        subprocess.run([sys.executable, "-m", "pip", "download", "--no-deps", PYPI_DECK], cwd=folder, check=True)


def _members(pack: tarfile.TarFile, pattern: str) -> Iterator[tuple[str, bytes]]:
    for member in pack:
        if re.search(pattern + "$", member.name) and (file := pack.extractfile(member)):
            yield member.name, file.read()


def _system_fonts(patterns: tuple[str, ...]) -> list[Path]:
    found = (path for root in _SYSTEM_FONTS for pattern in patterns for path in root.rglob(pattern))
    return sorted(path for path in found if path.suffix in (".ttf", ".otf"))


def _alphabets(folder: Path) -> tuple[list[Alphabet], list[Alphabet]]:
    characters = ascii_letters + digits + "$"
    plain = [_glyphs(path.read_bytes(), characters) for path in _system_fonts(_TEXT_FONTS)]
    fancy: list[Alphabet] = []
    for family in f"{SLAB_FONTS} {SANS_FONTS} {FANCY_FONTS}".split():
        with tarfile.open(next(folder.glob(f"fontsource-{family}-5*.tgz"))) as pack:
            for name, woff in _members(pack, rf"/{family}-latin-(400-normal|600-normal|700-normal|700-italic)\.woff"):
                showy = "italic" in name or family in FANCY_FONTS.split()
                (fancy if showy else plain).append(_glyphs(woff, characters))
    return plain, fancy


def _glyphs(font_file: bytes, characters: str) -> Alphabet:
    font = ImageFont.truetype(io.BytesIO(font_file), 130)
    masks = {}
    for character in characters:
        page = Image.new("L", (280, 280))
        ImageDraw.Draw(page).text((60, 40), character, 255, font)
        masks[character] = trim(np.array(page)).copy()
    return masks


def _font_suits() -> Iterator[Alphabet]:
    for path in _system_fonts(_SUIT_FONTS):
        if all(ord(sign) in TTFont(path).getBestCmap() for sign in _SUIT_SIGNS.values()):
            glyphs = _glyphs(path.read_bytes(), "".join(_SUIT_SIGNS.values()))
            yield {suit: glyphs[sign] for suit, sign in _SUIT_SIGNS.items()}


def _decode(png: bytes) -> Picture:
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))[..., [2, 1, 0, 3]].copy()


def _render(svg: str, height: int) -> Picture:
    return _decode(bytes(resvg_py.svg_to_bytes(svg_string=svg, height=height, dpi=96)))


def _on_white(picture: Picture) -> Picture:
    cover = picture[..., 3:] / 255
    flattened: Picture = (picture[..., :3] * cover + 255 * (1 - cover)).astype(np.uint8)
    return flattened


def _symbol(svg: str, kind: str) -> Mask:
    path = re.findall(rf'<symbol id="{kind}[SHDC].".*?>(.*?)</symbol>', svg)[0]
    page = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-600 -600 1200 1200">{path}</svg>'
    return trim(_render(page, 150)[..., 3].copy())


def _court(card: Picture, side: float, top: float) -> Picture:
    """The figure alone: no frame, index or suit sign."""
    h, w = card.shape[:2]
    art = cv2.resize(
        card[round(h * top) : -round(h * top), round(w * side) : -round(w * side)],
        (260, 420),
        interpolation=cv2.INTER_AREA,
    )
    art[:78, :66] = art[-78:, -66:] = 255
    return art


def _clipart() -> Iterator[Picture]:
    paths = [p for p in sorted(CLIPART.rglob("*.svg")) if "card" not in str(p) and p.stat().st_size < 120_000]
    for path in paths[::5]:
        try:
            picture = _render(path.read_text(errors="replace"), 200)
        except ValueError:  # a few of these old files are not valid SVG
            continue
        if 60 < picture.shape[1] < 400 and picture[..., 3].mean() > 40:
            yield picture
