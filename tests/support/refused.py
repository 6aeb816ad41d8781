from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from companion.rules.refusal import Refusal
from companion.views.refusals import for_gm


@contextmanager
def refused():
    """What is inside must be refused. Afterwards, `text` is what the GM is told."""
    told = SimpleNamespace()
    with pytest.raises(Refusal) as caught:
        yield told
    told.text = for_gm(caught.value)
