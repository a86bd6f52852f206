"""Decodes IMA ADPCM, four bits a sample, which lets speech fit a serial link. The firmware has the encoder."""

import struct

_STATE = struct.Struct("<hB")  # the predicted sample, and the index of the step
# fmt: off
_STEPS = (
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73, 80, 88, 97, 107,
    118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494, 544, 598, 658, 724, 796, 876, 963,
    1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894,
    6484, 7132, 7845, 8630, 9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794,
    32767,
)
# fmt: on
_MOVES = (-1, -1, -1, -1, 2, 4, 6, 8)


def decode(block: bytes) -> bytes:
    """16-bit PCM. A block is the coder's state and then codes, the high half of each byte first."""
    sample, index = _STATE.unpack_from(block)
    index = min(index, len(_STEPS) - 1)
    samples = []
    for byte in block[_STATE.size :]:
        for code in (byte >> 4, byte & 15):
            step = _STEPS[index]
            change = (step >> 3) + (code & 4 and step) + (code & 2 and step >> 1) + (code & 1 and step >> 2)
            sample = max(sample - change, -32768) if code & 8 else min(sample + change, 32767)
            index = min(max(index + _MOVES[code & 7], 0), len(_STEPS) - 1)
            samples.append(sample)
    return struct.pack(f"<{len(samples)}h", *samples)
