"""The training pictures and their labels. Fitting needs PyTorch, and is not run here."""

import pickle
from string import ascii_letters, digits

import numpy as np
import pytest

from vision.cards.classify import INWARD_UNIT, judge
from vision.cards.detect import CELL, Detectors, as_cells
from vision.dice.classes import FACES, KINDS
from vision.dice.detect import Detector
from vision.drawing.face import figure
from vision.drawing.letters import pen_letters
from vision.drawing.suits import drawn_suits
from vision.net import MODELS, Net
from vision.pixels import RANKS
from vision.training import batches
from vision.training.dice import batches as dice_batches
from vision.training.dice.scenes import draw_shard as draw_dice
from vision.training.material import Material
from vision.training.scenes import draw_shard


@pytest.fixture(scope="module")
def material():
    """With the project's own pen for every font, as the real ones must be fetched."""
    rng = np.random.default_rng(0)
    pen, art = pen_letters(rng), figure(rng)
    font = {letter: pen.get(letter.upper(), pen["E"]) for letter in ascii_letters + digits} | {"I": pen["1"]}
    clipart = np.dstack([art, 255 - art.min(2)])
    return Material([font], [font], {rank: pen[rank] for rank in RANKS}, [drawn_suits(rng)], [art], [art], [clipart])


@pytest.fixture(scope="module")
def scenes(tmp_path_factory, material):
    folder = tmp_path_factory.mktemp("scenes")
    (folder / "0.pickle").write_bytes(pickle.dumps(draw_shard(material, 0, 40) + draw_shard(material, 4, 10)))
    return folder


def test_the_crops_bear_the_labels_that_the_shipped_net_reads_in_them(scenes, monkeypatch):
    monkeypatch.setattr(batches, "_POOL", 100)
    source = batches.classifier_batches(scenes, np.random.default_rng(0), 800, Detectors(MODELS), None)
    crops, ranks, suits, corrections = next(source)
    read_ranks, read_suits, read_corrections, inward = judge(Net(MODELS / "study.onnx"), crops)
    cards = ranks < len(RANKS)
    assert cards.sum() > 100
    assert (read_ranks.argmax(1) == ranks)[cards].mean() > 0.85
    assert (read_suits.argmax(1) == suits)[cards].mean() > 0.85
    read = np.column_stack([read_corrections, inward.real / INWARD_UNIT, inward.imag / INWARD_UNIT])
    for part in (np.s_[:, :4], np.s_[:, 4:]):
        assert np.abs(read - corrections)[cards][part].mean() < 0.6 * np.abs(corrections)[cards][part].mean()


@pytest.mark.parametrize("name", ["detector", "giants"])
def test_the_tiles_mark_the_cells_in_which_the_shipped_net_finds_indices(scenes, name):
    tiles, poses, truth = next(batches.detector_batches(scenes, np.random.default_rng(0), 60, name == "giants"))
    net, side = Net(MODELS / f"{name}.onnx"), batches.TILE // CELL
    cells = np.array(
        [as_cells(net(tile[None])[0][0]).transpose(0, 3, 1, 4, 2).reshape(5, side, side) for tile in tiles]
    )
    assert truth.shape[1:] == (side, side)
    assert (cells[:, 0] > -1)[truth == 1].mean() > 0.6
    assert (cells[:, 0] > -1)[truth == 0].mean() < 0.01
    error, truths = (np.abs(part).max(1)[truth == 1] for part in (cells[:, 1:] - poses, poses))
    assert np.median(error) < 0.5 * np.median(truths)


def test_the_thrown_dice_bear_the_labels_that_the_shipped_reader_gives_them(material, dice_reader):
    labels, readings = [], []
    for photo in draw_dice(material, 0, 20):
        for die in dice_reader.read(photo.picture()):
            there = photo.dice[abs(photo.dice["top"] - die.top) < 0.2 * die.size]
            if die.sure:
                readings.append(die.name)
                labels.append(next((f"{KINDS[one['kind']]}:{FACES[one['face']].split()[0]}" for one in there), ""))
    assert len(readings) > 40
    assert np.mean(np.array(labels) == readings) > 0.9


@pytest.mark.parametrize("name", ["locator", "faces"])
def test_the_dice_crops_bear_the_kinds_that_the_shipped_net_sees(material, tmp_path, monkeypatch, name):
    monkeypatch.setattr(dice_batches, "_POOL", 30)
    (tmp_path / "0.pickle").write_bytes(pickle.dumps(draw_dice(material, 1, 16)))
    cut = dice_batches.locator_batches if name == "locator" else dice_batches.face_batches
    crops, kinds, *_ = next(cut(tmp_path, np.random.default_rng(0), 100, Detector(MODELS / "dice-detector.onnx")))
    seen = Net(MODELS / f"dice-{name}.onnx")(crops)[0][:, -len(KINDS) :].mean(2).argmax(1)
    assert (len(set(kinds)) > 4, (seen == kinds).mean() > 0.8) == (True, True)


def test_a_stage_that_has_no_scenes_says_so(tmp_path):
    with pytest.raises(FileNotFoundError, match="is empty: run the stage"):
        next(batches.photos(tmp_path, np.random.default_rng(0)))
