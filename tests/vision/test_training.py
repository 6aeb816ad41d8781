"""The training pictures and their labels. Fitting needs PyTorch, and is not run here."""

import pickle
from string import ascii_letters, digits

import numpy as np
import pytest

from vision.cards.classify import INWARD_UNIT, judge
from vision.cards.detect import CELL, Detectors
from vision.drawing.face import figure
from vision.drawing.letters import pen_letters
from vision.drawing.suits import drawn_suits
from vision.net import MODELS, Net
from vision.pixels import RANKS
from vision.training import batches
from vision.training.material import Material
from vision.training.scenes import draw_shard


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    """With the project's own pen for every font, as the real ones must be fetched."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("scenes")
    pen, art = pen_letters(rng), figure(rng)
    font = {letter: pen.get(letter.upper(), pen["E"]) for letter in ascii_letters + digits} | {"I": pen["1"]}
    clipart = np.dstack([art, 255 - art.min(2)])
    material = Material(
        [font], [font], {rank: pen[rank] for rank in RANKS}, [drawn_suits(rng)], [art], [art], [clipart]
    )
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
    cells = np.vstack([Net(MODELS / f"{name}.onnx")(tile[None])[0] for tile in tiles])
    assert cells.shape[2:] == truth.shape[1:] == (batches.TILE // CELL,) * 2
    assert (cells[:, 0] > -1)[truth == 1].mean() > 0.6
    assert (cells[:, 0] > -1)[truth == 0].mean() < 0.01
    error, truths = (np.abs(part).max(1)[truth == 1] for part in (cells[:, 1:] - poses, poses))
    assert np.median(error) < 0.5 * np.median(truths)


def test_a_stage_that_has_no_scenes_says_so(tmp_path):
    with pytest.raises(FileNotFoundError, match="is empty: run the stage"):
        next(batches.photos(tmp_path, np.random.default_rng(0)))
