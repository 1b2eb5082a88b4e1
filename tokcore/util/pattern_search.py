"""Searching tokens with a user's pattern. A worker imports this, so it stays light."""

import regex


def matching(pattern: str, texts: list[str]) -> list[int]:
    search = regex.compile(pattern).search
    return [index for index, text in enumerate(texts) if search(text)]
