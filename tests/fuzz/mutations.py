"""Seeded changes to an input: to its bytes, or to the JSON or the ZIP members that they hold."""

import io
import json
import zipfile
from contextlib import suppress

TOKENS = [
    *(bytes([byte]) for byte in b"\x00\xff\r\n\t\"'\\<>[]{}(),:;|`*_#&%=-/. "),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"&#xD800;", b"&#0;"),
    *(b"null", b"true", b"NaN", b"-0", b"1e999", b"9" * 30, b"9" * 5000, b"../", b"<<<<<<< "),
    *(b"<!--", b"<![CDATA[", b"<DL>", b"</DL>", b"<A HREF=", b"<script>", b"```", b"[^c1]", b"]("),
    *(
        b"http://[",
        b"http://a.example:x/",
        "水壶。\u2028\u202e😀".encode(),
        b"\n\n",
        b"\n- ",
        b"\n> ",
    ),
]
VALUES = [
    *(None, True, False, 0, 1, -1, 2**31, 2**53, -(2**63), 10**400, 0.5, 1e308, float("nan")),
    *("", " ", "0", "..", "\0", "\ud800", "x" * 9000, "http://[", "0" * 64, "9999-99-99T99:99:99Z"),
    *([], [[]], [None], [""], [1], [{}], {}, {"": None}, {"type": []}),
]


def mutate(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.7:
        return _in_zip(data, chance)
    if data[:1] in b"{[" and chance.random() < 0.6:
        return _in_json(data, chance)
    for _ in range(chance.choice((1, 1, 2, 4, 8))):
        data = _in_bytes(data, chance)
    return data


def _in_bytes(data, chance):
    start = chance.randrange(len(data) + 1)
    end = start + chance.choice((0, 1, 1, 4, 20, 200))
    elsewhere = chance.randrange(len(data) + 1)
    middle = chance.choice(
        (
            b"",
            chance.randbytes(end - start),
            chance.choice(TOKENS),
            chance.choice(TOKENS)[:12] * chance.choice((2, 30, 3000)),
            data[start:end] * chance.choice((2, 50)),
            data[elsewhere : elsewhere + 60],
        )
    )
    return data[:start] + middle + (b"" if chance.random() < 0.03 else data[end:])


def _in_json(data, chance):
    try:
        value = json.loads(data)
    except ValueError:  # One value on each line.
        lines = data.split(b"\n")
        index = chance.randrange(len(lines))
        lines[index] = _in_json(lines[index], chance) if len(lines) > 1 else b""
        return b"\n".join(lines)
    places = list(_places(value))
    for holder, key in chance.sample(places, min(len(places), chance.choice((1, 1, 3)))):
        with suppress(LookupError):
            other, other_key = chance.choice(places)
            if chance.random() < 0.2:
                del holder[key]
            else:
                new = chance.choice(VALUES) if chance.random() < 0.7 else other[other_key]
                holder[key] = json.loads(json.dumps(new))
    return json.dumps(value).encode()


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _in_zip(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = chance.choice(list(members))
    if chance.random() < 0.1:
        members[_in_bytes(name.encode(), chance).decode(errors="ignore")[:300]] = members.pop(name)
    else:
        members[name] = mutate(members[name], chance)
    return zipped(members)


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name.partition("\0")[0] or "x"), data)
    return buffer.getvalue()
