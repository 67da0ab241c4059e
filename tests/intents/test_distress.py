from random import Random

import numpy as np
import pytest

from intents.distress.network import ONE, Direction, Pass


@pytest.mark.parametrize("seed", range(5))
def test_packed_whole_numbers_give_what_plain_arithmetic_does(seed):
    random, width, size = Random(seed), 5, 4
    steps = [[random.randint(-900, 900) for _ in range(2 * size)] for _ in range(width + size + 1)]
    vectors = [[random.randint(-2000, 2000) for _ in range(width)] for _ in range(1 + 3 * seed)]
    peak, average = ([random.uniform(-2, 2) for _ in range(size)] for _ in range(2))
    memories = [np.zeros(size)]
    for vector in np.array(vectors) / ONE:
        gate, news = np.split(np.tanh(np.r_[vector, memories[-1], 1] @ steps / ONE), 2)
        memories.append(memories[-1] + (1 + gate) / 2 * (news - memories[-1]))
    expected = np.max(memories[1:], 0) @ peak + np.mean(memories[1:], 0) @ average
    assert Pass(Direction(steps, peak, average)).log_odds(vectors) == pytest.approx(
        expected, abs=0.01
    )
