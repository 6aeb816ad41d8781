"""The files of dice lessons, such as `d12_7-1.png`. Each is a top face as if from above, so it outlives any model."""

from pathlib import Path

from vision.dice.classes import SIDES
from vision.pictures import keep_numbered
from vision.pixels import Picture

_MOST_OF_A_FACE = 12  # this bounds the time that a reading takes
_FACES = {f"{kind}_{number}": (kind, number) for kind, sides in SIDES.items() for number in range(1, sides + 1)}


def face_of(path: Path) -> tuple[str, int] | None:
    return _FACES.get(path.name.partition("-")[0])


def kept(folder: Path | None, face: tuple[str, int] | None = None) -> list[Path]:
    """The lessons of one kind and number, or of all."""
    paths = sorted(folder.glob("d*_*-*.png")) if folder else []
    return [path for path in paths if face_of(path) and face in (None, face_of(path))]


def keep(folder: Path, kind: str, number: int, picture: Picture) -> Path:
    """The oldest of a face that has too many gives way."""
    for old in sorted(kept(folder, (kind, number)), key=lambda path: -path.stat().st_mtime)[_MOST_OF_A_FACE - 1 :]:
        old.unlink()
    return keep_numbered(folder, f"{kind}_{number}", picture)
