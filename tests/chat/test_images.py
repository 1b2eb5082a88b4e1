"""Image tokens, against the tables in the providers' guides."""

import pytest

from tokcore.chat import images
from tokcore.chat.readers.records import read_record
from tokcore.chat.request import Image


@pytest.mark.parametrize(
    ("size", "standard", "high"),
    [
        ((200, 200), 64, 64),
        ((1092, 1092), 1521, 1521),
        ((1920, 1080), 1560, 2691),
        ((1500, 2000), 1564, 3888),
        ((3840, 2160), 1560, 4784),
    ],
)
def test_claudes_images_are_shrunk_to_the_models_limits(size, standard, high):
    assert [images.claude_tokens(Image(size), each) for each in (False, True)] == [standard, high]


@pytest.mark.parametrize(
    ("side", "model", "detail", "tokens"),
    [
        (1024, "gpt-4.1-mini", "low", 1659),
        (1024, "gpt-5.4", "high", 1229),
        (2048, "gpt-5.4-mini", "auto", 3000),
        (2048, "gpt-5.5", "auto", 4916),
        (2048, "gpt-5.5", "low", 308),
    ],
)
def test_openais_patch_limit_depends_on_the_model_and_detail(side, model, detail, tokens):
    assert images.openai_tokens(Image((side, side), detail), model) == tokens


def test_geminis_media_resolution_sets_an_images_tokens():
    part = {"fileData": {"mimeType": "image/png", "fileUri": "gs://a/b"}}
    own = part | {"mediaResolution": {"level": "MEDIA_RESOLUTION_MEDIUM"}}
    config = {"mediaResolution": "MEDIA_RESOLUTION_LOW"}
    request = read_record({"contents": [{"parts": [part, own]}], "generationConfig": config})
    found = [images.gemini_tokens(each, "gemini-3-flash") for each in request.messages[0].images]
    assert found == [280, 560]
