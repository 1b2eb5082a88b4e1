import pytest

from tests.made_up import sentences
from tokcore import TokcoreError
from tokcore.analysis.measure import measure
from tokcore.analysis.text_worker import measure_in_worker, split_in_worker
from tokcore.util.worker_pool import close_idle_workers

TEXT = "\r\n".join(
    [*sentences("en")[:20], *sentences("zh")[:5], "Café  😀\0 <|eot_id|> [SEP] 12345"]
)


@pytest.fixture(scope="module", autouse=True)
def no_process_left():
    yield
    close_idle_workers(0)


def ignore(fraction, message):
    pass


def described(split):
    arrays = split.ids, split.starts, split.ends, split.dropped, split.skipped, split.unknown
    changes = split.loss, split.normalisation, split.round_trips
    return split.text, [array.tolist() for array in arrays], changes


@pytest.mark.parametrize("markers", ["text", "special"])
def test_a_worker_gives_the_same_splits_and_measurements(tokenizer, english_bert, markers):
    lineup = [tokenizer("llama3").renamed("mine"), english_bert]
    here = [each.split(TEXT, markers) for each in lineup]
    there = split_in_worker(lineup, TEXT, markers, ignore)
    assert list(map(described, there)) == list(map(described, here))
    measured = measure_in_worker(TEXT, lineup, there, markers, "In English.", ignore)
    assert measured == measure(TEXT, lineup, here, markers, "In English.")


def test_a_counter_without_tokens_is_measured_too(claude, english_bert):
    lineup = [claude, english_bert]
    counted = [each.examine(TEXT) for each in lineup]
    measured = measure_in_worker(TEXT, lineup, counted, "text", None, ignore)
    assert measured == measure(TEXT, lineup, counted)


def test_a_tokenizers_error_is_its_result(english_bert):
    (outcome,) = split_in_worker([english_bert], TEXT, "neither", ignore)
    assert isinstance(outcome, TokcoreError) and "markers must be" in str(outcome)
