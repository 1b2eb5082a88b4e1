import random
import string

from tests.made_up import sentences
from tokcore import analyze
from tokcore.analysis.custom_tokenizer import FEWEST_CHARACTERS


def custom(text, tokenizer, baseline="llama4", **options):
    return analyze(text, [tokenizer(baseline)], **options).recommendation.custom


def test_it_helps_a_language_that_existing_ones_spell_in_bytes(tokenizer, flores):
    text, fractions = "\n".join(flores("amh_Ethi")[:400]), []
    assert custom(text, tokenizer).status == "not run"
    tried = custom(
        text, tokenizer, "o200k_base", train=True, progress=lambda done, _: fractions.append(done)
    )
    assert (tried.status, tried.baseline) == ("helps", "o200k_base")
    assert tried.saving == 1 - tried.best.tokens / tried.baseline_tokens > 0.5
    assert tried.training_characters + tried.held_out_characters == len(text)
    assert len({trial.rules for trial in tried.trials}) == 4
    assert tried.best.embedding_parameters == tried.best.size * 4096
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_what_is_only_memorised_is_no_gain(tokenizer):
    # Each line recurs, so a tokenizer measured on lines that it had seen would hold every word.
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=9)) for _ in range(2400)]
    lines = [" ".join(words[start : start + 6]) + "\n" for start in range(0, len(words), 6)]
    tried = custom("".join(lines * 3), tokenizer, train=True)
    assert tried.held_out_characters / min(trial.tokens for trial in tried.trials) < 2.2


def test_a_little_english_does_not_beat_a_large_vocabulary(tokenizer):
    tried = custom("\n".join(sentences("en")[:220]), tokenizer, train=True)
    assert tried.status == "does not help"
    assert "more tokens than Llama 4" in tried.summary


def test_too_little_text_says_how_much_is_needed(tokenizer):
    for text in ("", "A short text.", "The same line again and again.\n" * 2000):
        tried = custom(text, tokenizer, train=True)
        assert (tried.status, tried.saving, tried.trials) == ("too little text", None, ())
        assert f"{FEWEST_CHARACTERS:,} characters" in tried.summary
