"""Pictures as rows of RGB bytes: from the host's PNG files, and how far apart two are."""
import struct
import zlib


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda near: abs(left + above - corner - near))


def read_png(path):
    """Of 8-bit RGBA in one chunk, as the host writes it."""
    content = path.read_bytes()
    width, height = struct.unpack_from(">II", content, 16)
    data = zlib.decompress(content[content.index(b"IDAT") + 4:])
    predictors = [lambda *near: 0, lambda left, *_: left, lambda _, above, __: above,
                  lambda left, above, _: (left + above) // 2, paeth]
    stride = 4 * width + 1
    rows, above = [], bytes(4 + 4 * width)
    for start in range(0, height * stride, stride):
        predict, row = predictors[data[start]], bytearray(4)
        for at, byte in enumerate(data[start + 1:start + stride]):
            row.append((byte + predict(row[at], above[at + 4], above[at])) % 256)
        rows.append(bytes(byte for at, byte in enumerate(row[4:]) if at % 4 < 3))
        above = row
    return rows


def distance(first, second):
    """The mean difference of a channel, out of 255."""
    pairs = list(zip(b"".join(first), b"".join(second), strict=True))
    return sum(abs(a - b) for a, b in pairs) / len(pairs)


def colour_count(rows):
    return len({row[at:at + 3] for row in rows for at in range(0, len(row), 3)})
