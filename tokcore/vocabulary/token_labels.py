r"""A token as tables show it (`␣the`, `\n`, `\xe2`), and back."""

import regex

SPACE = "␣"

_NAMED = {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": r"\\"}
_BY_NAME = {name.encode(): character.encode() for character, name in _NAMED.items()}
_STRAY_BYTES = range(0xDC80, 0xDD00)
# Joiners stay as they are: words and emoji need them.
_HIDDEN = rf"[\p{{Cc}}\p{{Cf}}\p{{Cs}}\p{{Z}}{SPACE}--[ \u200c\u200d]]"
_ESCAPE = r"[\\nrt]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}"
# A backslash is doubled only where it would start an escape, so `\frac` reads as it is.
_TO_ESCAPE = regex.compile(rf"{_HIDDEN}|\\(?={_ESCAPE}|{_HIDDEN})", regex.V1)
_ESCAPED = regex.compile(rf"\\(?:{_ESCAPE})".encode())


def token_label(token_bytes: bytes) -> str:
    """One line in which nothing is invisible. No two tokens' bytes have the same label."""
    text = token_bytes.decode(errors="surrogateescape")
    return str(_TO_ESCAPE.sub(lambda found: _escaped(found[0]), text)).replace(" ", SPACE)


def parse_label(label: str) -> bytes:
    """The bytes that `token_label` shows in this way. Other text stands for itself."""
    data = label.replace(SPACE, " ").encode(errors="replace")
    return bytes(_ESCAPED.sub(lambda found: _unescaped(found[0]), data))


def _escaped(character: str) -> str:
    point = ord(character)
    if character in _NAMED:
        return _NAMED[character]
    if point < 0x80 or point in _STRAY_BYTES:
        return rf"\x{point & 0xFF:02x}"
    return rf"\u{point:04x}" if point <= 0xFFFF else rf"\U{point:08x}"


def _unescaped(escape: bytes) -> bytes:
    if escape in _BY_NAME:
        return _BY_NAME[escape]
    number = int(escape[2:], 16)
    return bytes([number]) if escape[1:2] == b"x" else chr(number).encode(errors="surrogatepass")
