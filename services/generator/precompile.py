"""Has Numba compile the generator's loops now, so that no request waits: python -m services.generator.precompile"""

import numpy as np

from services.generator.lstm.growth import Beam, Terms, best, grow
from services.generator.meaning import Meanings, Vectors, directions


def precompile() -> None:
    """Only the types matter, and they must be those of a real search."""
    whole, real, single = (np.zeros(1, kind) for kind in (np.int64, np.float64, np.float32))
    flags, bits, table = np.zeros(1, np.bool_), np.zeros(1, np.uint8), single[None]
    beam = Beam(whole[None], real, real, whole, whole, flags, real[None], whole, whole, table, table)
    arrays = whole, whole, np.zeros(1, np.int32), real, table, flags[None], (bits, bits), single, bits
    grow(beam, whole, whole[None], table, table, single, Terms(*arrays, 1, 1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0))
    best(real, whole, 1, 1)
    Meanings(Vectors.of(["rain"]), Vectors.of([""])).cosines(directions(["rain"])[0])


if __name__ == "__main__":
    precompile()
