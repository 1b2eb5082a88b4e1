"""An image's size, and its tokens by each provider's published formula."""

import base64
import io
import math
import re
import warnings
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
_OPENAI_PATCHES = {r"gpt-(4\.1|5)-mini": 1.62, r"gpt-(4\.1|5)-nano": 2.46, r"o4-mini": 1.72}
_MAX_PATCHES = 1536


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
    for pattern, multiplier in _OPENAI_PATCHES.items():
        if re.search(pattern, model) and image.size:
            return math.ceil(_patches(*image.size) * multiplier)
    return None


def _tiles(width: int, height: int) -> int:
    """Of 512 px, after shrinking to fit 2,048 px and to a short side of 768 px."""
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    return math.ceil(round(width * scale) / 512) * math.ceil(round(height * scale) / 512)


def _patches(width: int, height: int) -> int:
    """Of 32 px, after shrinking to a whole number of patches within the limit."""
    across, down = width / 32, height / 32
    if math.ceil(across) * math.ceil(down) > _MAX_PATCHES:
        scale = math.sqrt(_MAX_PATCHES / (across * down))
        scale = min(max(1, math.floor(side * scale)) / side for side in (across, down))
        across, down = round(across * scale, 6), round(down * scale, 6)
    return min(_MAX_PATCHES, math.ceil(across) * math.ceil(down))


def claude_tokens(image: Image, high_resolution: bool) -> int | None:
    """750 pixels a token, after shrinking to the model's longest edge and most tokens."""
    if image.size is None:
        return None
    edge, most = (2576, 4784) if high_resolution else (1568, 1600)
    scale = min(1, edge / max(image.size))
    return min(most, math.ceil(math.prod(image.size) * scale**2 / 750))


def gemini_tokens(image: Image, model: str) -> int | None:
    """Gemini 2 takes 258 tokens a tile. Gemini 3 has a budget for each image, whatever its size."""
    if re.search(r"gemini-[3-9]", model):
        return 1120
    if "gemini-1" in model:
        return 258
    if image.size is None:
        return None
    if max(image.size) <= 384:
        return 258
    tile = min(768, max(256, int(min(image.size) / 1.5)))
    return 258 * math.prod(math.ceil(side / tile) for side in image.size)
