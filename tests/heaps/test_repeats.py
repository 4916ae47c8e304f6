from array import array
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nimber._heaps import repeats


class Listed:
    def __init__(self, items):
        self.items = items
        self.items_read = 0

    def words(self, start, stop):
        assert 0 <= start <= stop <= len(self.items)
        self.items_read += stop - start
        return array("I", self.items[start:stop]).tobytes()

    def low_bytes(self, start, stop):
        assert 0 <= start <= stop <= len(self.items)
        self.items_read += stop - start
        return bytes(item & 255 for item in self.items[start:stop])


def by_definition(items, overlap):
    for shift in range(1, len(items) - overlap + 1):
        breaks = [n for n in range(len(items) - shift) if items[n] != items[n + shift]]
        start = max(breaks, default=-1) + 1
        if len(items) - shift - start >= overlap:
            return start, shift
    return None


# 1 and 257 have the same low byte.
runs = st.lists(st.sampled_from([0, 1, 257]), max_size=6)


@settings(max_examples=400)
@given(st.lists(st.tuples(runs, st.integers(1, 9)), max_size=3), st.integers(1, 3), st.data())
def test_the_shortest_repeat_is_found_across_chunks(pieces, times, data):
    items = [item for run, count in pieces for item in run * count] * times + [0]
    overlap = data.draw(st.integers(1, len(items)))
    with mock.patch.multiple(repeats, _LONGEST_NEEDLE=3, _FIRST_CHUNK=2, CHUNK=5):
        found = repeats.shortest_repeat(Listed(items), len(items), overlap)
    assert found == by_definition(items, overlap)


@pytest.mark.parametrize("exceptions", [[200_000], range(0, 200_000, 2100)], ids=["one", "many"])
def test_nearly_periodic_values_are_read_a_few_times_only(exceptions):
    items = [0, 1, 2] * 100_000
    for heap in exceptions:
        items[heap] = 7
    stream = Listed(items)
    assert repeats.shortest_repeat(stream, len(items), len(items) // 2) is None
    assert stream.items_read < 3 * len(items)
