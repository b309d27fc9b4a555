import numpy as np
from randomgen import AESCounter

from dputil.core.randomness import generator


def test_no_seed_means_a_cipher_with_a_fresh_key():
    assert isinstance(generator().bit_generator, AESCounter)
    assert generator().bytes(16) != generator().bytes(16)


def test_a_seed_repeats_but_a_shared_generator_moves_on():
    assert generator(1).bytes(16) == generator(1).bytes(16)
    rng = np.random.default_rng(1)
    assert generator(rng) is rng
    assert generator(rng).bytes(16) != generator(rng).bytes(16)
