"""An image's size, and its tokens by each provider's published formula."""

import base64
import io
import math
import re
import warnings
from bisect import bisect_right
from contextlib import suppress

from tokcore.chat.request import Image

_HEADER_CHARACTERS = 2**18
_URL_SAFE = str.maketrans("-_", "+/", "\r\n")

# OpenAI's vision guide. Tiles: tokens for the image and for each tile. Patches: a multiplier.
_OPENAI_TILES = {
    r"gpt-4o-mini": (2833, 5667),
    r"gpt-4o|gpt-4\.[15](?!-mini|-nano)|gpt-4-(turbo|vision)": (85, 170),
    r"gpt-5(\.1)?(?![.\d]|-mini|-nano)": (70, 140),
    r"\bo[13](?!-mini)": (75, 150),
    r"computer-use": (65, 129),
}
# The longest edge and most patches, by `detail`. The first is also for `auto`.
_Limits = dict[str, tuple[int, int]]
_SMALL: _Limits = {"high": (2048, 1536)}
_LARGE: _Limits = {"high": (2048, 6144)}
_LEVELS: _Limits = {"high": (2048, 2500), "original": (6000, 10_000), "low": (512, 256)}
_FULL_SIZE = (65_535, 30_000)
_OPENAI_PATCHES: dict[str, tuple[float, _Limits]] = {
    r"gpt-4\.1-mini": (1.62, _LARGE),
    r"gpt-4\.1-nano": (2.46, _SMALL),
    r"o4-mini": (1.72, _SMALL),
    r"gpt-5-mini": (1.2, _SMALL),
    r"gpt-5-nano": (1.5, _SMALL),
    r"gpt-5\.2": (1.2, _LARGE),
    r"gpt-5\.4": (1.2, _LEVELS | {"low": _LARGE["high"]}),
    r"gpt-5\.5": (1.2, {"auto": _LEVELS["original"]} | _LEVELS),
    r"gpt-5\.6": (1.2, {"auto": _FULL_SIZE} | _LEVELS | {"original": _FULL_SIZE}),
    r"gpt-6-astra": (1.2, {"auto": _FULL_SIZE, "high": (65_535, 2500), "low": _LEVELS["low"]}),
}
_CLAUDE_PATCH = 28
# Google's guide to `media_resolution`.
_GEMINI_3_LEVELS = {"low": 280, "medium": 560, "ultra_high": 2240}
_GEMINI_2_LEVELS = {"low": 64, "medium": 256}


def image_size(data: object) -> tuple[int, int] | None:
    """From bytes, base64 or a data URL. Only the header is decoded, and nothing is fetched."""
    if not isinstance(data, str | bytes) or data[:4] == "http":
        return None
    from PIL import Image as pillow

    with suppress(OSError, ValueError, pillow.DecompressionBombError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if isinstance(data, str):
            start = data.find(",", 0, 200) + 1
            # WebP's reader wants the whole file.
            end = None if data.startswith("UklGR", start) else start + _HEADER_CHARACTERS
            head = data[start:end].translate(_URL_SAFE)
            data = base64.b64decode(head[: len(head) - (len(head) % 4 == 1)] + "==")
        return pillow.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")).size
    return None


def openai_tokens(image: Image, model: str) -> int | None:
    for pattern, (base, per_tile) in _OPENAI_TILES.items():
        if re.search(pattern, model):
            if image.detail == "low":
                return base
            return base + per_tile * _tiles(*image.size) if image.size else None
    for pattern, (multiplier, limits) in _OPENAI_PATCHES.items():
        if re.search(pattern, model) and image.size:
            edge, most = limits.get(image.detail) or next(iter(limits.values()))
            return math.ceil(round(_patches(*image.size, edge, most) * multiplier, 6))
    return None


def _tiles(width: int, height: int) -> int:
    """Of 512 px, after shrinking to fit 2,048 px and to a short side of 768 px."""
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    return math.ceil(round(width * scale) / 512) * math.ceil(round(height * scale) / 512)


def _patches(width: int, height: int, edge: int, most: int) -> int:
    """Of 32 px, after shrinking to a whole number of patches within the limits."""
    scale = min(1, edge / max(width, height))
    across, down = (max(1, round(side * scale)) / 32 for side in (width, height))
    if math.ceil(across) * math.ceil(down) > most:
        scale = math.sqrt(most / (across * down))
        scale = min(max(1, math.floor(side * scale)) / side for side in (across, down))
        across, down = round(across * scale, 6), round(down * scale, 6)
    return min(most, math.ceil(across) * math.ceil(down))


def claude_tokens(image: Image, high_resolution: bool) -> int | None:
    """A token for each patch, after shrinking to the model's longest edge and most tokens."""
    if image.size is None:
        return None
    edge, most = (2576, 4784) if high_resolution else (1568, 1568)
    short, long = sorted(image.size)

    def patches(length: int) -> int:
        sides = length, max(1, round(length * short / long))
        return math.prod(math.ceil(side / _CLAUDE_PATCH) for side in sides)

    lengths = range(1, min(long, edge) + 1)
    return patches(bisect_right(lengths, most, key=patches))


def gemini_tokens(image: Image, model: str) -> int | None:
    """Gemini 2 takes 258 tokens a tile. Gemini 3 has a budget for each image, whatever its size."""
    level = image.detail.lower().removeprefix("media_resolution_")
    if re.search(r"gemini-[3-9]", model):
        return _GEMINI_3_LEVELS.get(level, 1120)
    if "gemini-1" in model:
        return 258
    if level in _GEMINI_2_LEVELS:
        return _GEMINI_2_LEVELS[level]
    if image.size is None:
        return None
    if max(image.size) <= 384:
        return 258
    tile = min(768, max(256, int(min(image.size) / 1.5)))
    return 258 * math.prod(math.ceil(side / tile) for side in image.size)
