import pytest

from hardware.gestures import Gestures


def gestures(*times, down=True):
    """Edges at these times, alternately down and up."""
    button, made = Gestures(), []
    for number, now in enumerate(times):
        made += button.edge(down == (number % 2 == 0), now)
    return made + button.tick(times[-1] + 60)


@pytest.mark.parametrize(
    ("times", "meant"),
    [
        ((0, 0.1), ["press"]),
        ((0, 0), ["press"]),
        ((0, 0.001, 0.002, 0.003, 0.004, 0.1, 0.101, 0.102), ["press"]),
        ((0, 0.08, 0.2, 0.28), ["press"]),
        ((0, 0.08, 0.7, 0.78), ["press", "press"]),
        ((0, 1.2), ["hold"]),
        ((0, 0.001, 0.002, 1.2, 1.201, 1.203), ["hold"]),
        ((0, 6), ["hold", "long hold", "long release"]),
        ((0, 100), ["hold", "long hold", "stuck"]),
    ],
)
def test_one_action_for_each_gesture(times, meant):
    assert gestures(*times) == meant


def test_a_release_with_no_press_is_nothing():
    assert gestures(3, down=False) == []
