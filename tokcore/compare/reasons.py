"""The sentences of a verdict: what broke, and which stages changed."""

from collections.abc import Sequence

from tokcore.compare.report import Losses, StageDiff
from tokcore.compare.sections import ComponentDiff
from tokcore.compare.special_tokens import framings
from tokcore.compare.token_pairs import Matching
from tokcore.formats.gguf_conversion import is_gguf
from tokcore.tokenizer import Tokenizer
from tokcore.tokenizer.equivalence import pattern_name
from tokcore.tokenizer.patterns import LLAMA_CPP_PATTERNS, split_patterns
from tokcore.tokenizer.pipeline import steps
from tokcore.util.wording import counted, listed, percent
from tokcore.vocabulary.quoting import hex_bytes

STAGE_NAMES = {
    "pre_tokenizer": "pre-tokenizer",
    "post_processor": "post-processor",
    "added_tokens": "added-token flags",
    "token_kinds": "token kinds",
    "token_roles": "token roles",
    "chat_template": "chat template",
}
# The usual faults of a conversion. In GGUF, a wrong pre-tokenizer can also add a BOS.
_FIRST = ("pre_tokenizer", "token_roles", "post_processor", "chat_template", "token_kinds")
_APPROXIMATED = {"o200k_base": "gpt-4o", "tekken": "tekken"}
_ROLE_NAMES = {"bos": "BOS", "eos": "EOS", "unk": "unknown", "pad": "padding", "sep": "separator"}


def problems_of(components: ComponentDiff, losses: Losses) -> list[str]:
    special = set(components.removed_special_tokens)
    gone = {
        "special token": components.removed_special_tokens,
        "added token": [token for token in components.removed_added_tokens if token not in special],
        "post-processor token": components.removed_post_processor_tokens,
        "byte": hex_bytes(losses.byte_values),
    }
    problems = [
        f"It lacks {counted(len(v), noun)}: {listed(v, 5)}." for noun, v in gone.items() if v
    ]
    if demoted := losses.demoted_tokens:
        problems.append(
            f"It treats {counted(len(demoted), 'special token')} as ordinary: {listed(demoted, 5)}."
        )
    if losses.space_token:
        problems.append(f"It lacks the token for a space ({losses.space_token}).")
    if losses.unk_token:
        successor = components.other_unk_token
        role = (
            f"; {successor} is used in its place"
            if successor not in (None, losses.unk_token)
            else ""
        )
        problems.append(f"It lacks the unknown token {losses.unk_token}{role}.")
    if losses.dangling_merges:
        examples = listed(losses.dangling_examples, 3, losses.dangling_merges)
        problems.append(f"It has merges that use a missing token: {examples}.")
    problems += [f"A stored id is out of date: {fault}." for fault in losses.stale_ids]
    if losses.refusal:
        problems.append(losses.refusal)
    if losses.loses_more_text and losses.base_on_texts and losses.other_on_texts:
        before, after = losses.base_on_texts, losses.other_on_texts
        problems.append(
            f"It loses {percent(after.share)} of the sample text "
            f"({counted(after.unknown_tokens, 'unknown token')}, "
            f"{counted(after.dropped_characters, 'dropped character')}). "
            f"The base loses {percent(before.share)}."
        )
    return problems


def changes_of(matching: Matching, pipeline: Sequence[StageDiff]) -> list[str]:
    """A sentence for each stage that differs by more than the vocabulary's change requires."""

    def priority(diff: StageDiff) -> int:
        unavoidable = diff.stage == "pre_tokenizer" and _is_approximated(matching)
        return _FIRST.index(diff.stage) if diff.stage in _FIRST and not unavoidable else len(_FIRST)

    changed = [diff for diff in pipeline if diff.differs and not diff.follows_vocabulary]
    return [_sentence(matching, diff) for diff in sorted(changed, key=priority)]


def _sentence(matching: Matching, diff: StageDiff) -> str:
    name = STAGE_NAMES.get(diff.stage, diff.stage)
    match diff.stage, diff.status:
        case "pre_tokenizer", _ if sentence := _pre_tokenizer(matching):
            return sentence
        case "post_processor", _ if sentence := _framing(matching):
            return sentence
        case "token_roles", _:
            return " ".join(_role(each.name, each.base, each.other) for each in diff.changes)
        case "token_kinds", _:
            examples = [f"{c.name} is {c.other} and was {c.base}" for c in diff.changes[:2]]
            return f"It has {diff.summary}: {listed(examples)}."
        case "chat_template", _:
            verb = {"only in base": "is missing", "only in other": "is new"}
            return f"The chat template {verb.get(diff.status, 'differs')}."
        case "normalizer", "only in base" if is_gguf(matching.other):
            lost = diff.summary.removesuffix(" → none")
            return f"The normalizer ({lost}) is missing: llama.cpp does not apply it."
        case "truncation" | "padding", "only in base":
            return f"The base stores {name} settings, and this tokenizer does not."
        case "truncation" | "padding", "only in other":
            return f"It stores {name} settings, and the base does not."
        case "model", _:
            return f"The model's settings differ: {diff.summary}."
    return f"The {name} {'differ' if name.endswith('s') else 'differs'}: {diff.summary}."


def _role(role: str, before: str, after: str) -> str:
    name = _ROLE_NAMES.get(stem := role.removesuffix("_token"), stem)
    if after == "none":
        return f"The {name} token ({before}) is not set."
    return f"The {name} token is {after} instead of {before}."


def _framing(matching: Matching) -> str:
    sentences = []
    ends = zip(("BOS", "EOS"), ("before", "after"), *framings(matching), strict=True)
    for role, where, ours, theirs in ends:
        was, now = " ".join(ours), " ".join(theirs)
        if now and now != was:
            instead = f" instead of {was}" if was else "; the base adds none"
            sentences.append(f"It adds the {role} token {now} {where} each text{instead}.")
        elif now != was:
            sentences.append(f"It does not add the {role} token {was} {where} each text.")
    return " ".join(sentences)


def _pre_tokenizer(matching: Matching) -> str:
    base, other = matching.base, matching.other
    ours, theirs = pattern_name(base.pipeline), pattern_name(other.pipeline)
    if _is_approximated(matching):
        return f"The pre-tokenizer differs: llama.cpp only approximates the pattern {ours}."
    if reason := _why_no_pre_tokenizer(other):
        return f"The pre-tokenizer is missing{reason}"
    if ours and theirs:
        return f"The pre-tokenizer differs: it splits by the pattern {theirs} instead of {ours}."
    if split_patterns(base.pipeline) != split_patterns(other.pipeline):
        return "The pre-tokenizer differs: it splits by a different pattern."
    return ""


def _why_no_pre_tokenizer(tokenizer: Tokenizer) -> str:
    """The end of the sentence that says so, or nothing if it has a pre-tokenizer."""
    for choice in tokenizer.choices:
        if choice.option == "pattern" and not tokenizer.source.options.pattern:
            if not tokenizer.can_split:
                return f" or unknown. {choice.reason}"
            return ": the file names none, so llama.cpp uses its default." * is_gguf(tokenizer)
    return "" if steps(tokenizer.pipeline.pre_tokenizer) else ", so text is not cut into words."


def _is_approximated(matching: Matching) -> bool:
    name = _APPROXIMATED.get(pattern_name(matching.base.pipeline) or "")
    return bool(name and split_patterns(matching.other.pipeline) == (LLAMA_CPP_PATTERNS[name],))
