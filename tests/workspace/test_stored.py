import random

from kgbot.workspace.stored import pack_lines, unpack_lines


def test_packed_lines_come_back_whole_in_chunks():
    draw = random.Random(1)
    lines = [draw.randbytes(draw.randrange(200)).hex() for _ in range(5000)]
    chunks = list(unpack_lines(pack_lines(lines)))
    assert len(chunks) > 2
    assert [line for chunk in chunks for line in chunk.decode().splitlines()] == lines
