"""The configs that makers' downloads lack. Links pin their bytes, so these must not change."""

import json

from tokcore.tokenizer.saving import CONFIG_FILE

# The special tokens of tiktoken's o200k_harmony; the other ids up to 201,087 are reserved.
_HARMONY = {
    199_998: "startoftext",
    199_999: "endoftext",
    200_002: "return",
    200_003: "constrain",
    200_005: "channel",
    200_006: "start",
    200_007: "end",
    200_008: "message",
    200_012: "call",
    200_018: "endofprompt",
}

# Gemma has no system role: a system message opens the first user turn.
_GEMMA_TURNS = (
    "<bos>{% set system = messages[0].role == 'system' %}"
    "{% for message in messages[1 if system else 0:] %}"
    "<start_of_turn>{{ 'model' if message.role == 'assistant' else message.role }}{{ '\\n' }}"
    "{% if system and loop.first %}{{ messages[0].content }}{{ '\\n\\n' }}{% endif %}"
    "{{ message.content | trim }}<end_of_turn>{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<start_of_turn>model{{ '\\n' }}{% endif %}"
)


def companions_of(family: str) -> dict[str, bytes]:
    """The files to read beside a family's single downloaded file."""
    config: dict[str, object]
    if family == "gpt-oss":
        names = {id_: _HARMONY.get(id_, f"reserved_{id_}") for id_ in range(199_998, 201_088)}
        tokens = {id_: {"content": f"<|{name}|>", "special": True} for id_, name in names.items()}
        config = {"eos_token": "<|return|>", "added_tokens_decoder": tokens}
    elif family in ("gemma2", "gemma3"):
        config = {
            "bos_token": "<bos>",
            "eos_token": "<eos>",
            "additional_special_tokens": ["<start_of_turn>", "<end_of_turn>"],
            "chat_template": _GEMMA_TURNS,
        }
    else:
        return {}
    return {CONFIG_FILE: json.dumps(config).encode()}
