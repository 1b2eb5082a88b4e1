"""Reads any record that holds a request, by choosing the readers for its shape."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from tokcore.chat.readers import (
    anthropic,
    bedrock,
    bedrock_logs,
    datasets,
    gemini,
    logs,
    openai_chat,
    openai_responses,
    plain_input,
    traces,
)
from tokcore.chat.readers.draft import BlockReader, KnownMessages, RequestDraft
from tokcore.chat.readers.replies import (
    api_of_response,
    read_replies,
    unwrapped,
    whole_response_key,
)
from tokcore.chat.readers.shapes import RESPONSE_KEYS, KeyPath, api_of_request, is_chat, locate
from tokcore.chat.readers.values import fields, first, holds_text, items, label, parsed
from tokcore.chat.request import Api, Message, Request, Uncounted
from tokcore.errors import TokcoreError, refusing
from tokcore.tokenizer.pipeline import Json

_BLOCKS: tuple[BlockReader, ...] = (
    gemini.read_block,
    openai_chat.read_block,
    anthropic.read_block,
    bedrock.read_block,
)
_BLOCKS += (traces.read_block,)
_READERS: dict[Api, Callable[[Json, RequestDraft], Collection[str]]] = {
    "chat": openai_chat.read_request,
    "responses": openai_responses.read_request,
    "embeddings": plain_input.read_request,
    "completions": plain_input.read_request,
    "anthropic": anthropic.read_request,
    "gemini": gemini.read_request,
    "bedrock": bedrock.read_request,
}
_SAID_KEY = re.compile(r"(?i)(system|prompt|answer|response|completion|reply|output)(_?text)?$")
# Fields that may hold text, and are documented not to reach the model.
_SETTINGS = frozenset(
    [
        "model",
        "modelId",
        "url",
        "metadata",
        "user",
        "stop",
        "stop_sequences",
        "safety_identifier",
        "prompt_cache_key",
        "inferenceConfig",
        "requestMetadata",
        "labels",
        "extra_headers",
        "headers",
        "web_search_options",
        "usage",
        "error",
    ]
)


def read_record(
    record: Any,
    path: KeyPath = (),
    responses: Sequence[Any] = (),
    known: KnownMessages | None = None,
) -> Request:
    """Messages, a request, a log's record or a data set's row.

    `path` leads to the prompt where `locate` would not find it. The first of `responses` that is
    not empty is used in place of the record's own. Keep one `known` for a whole log.
    """
    with refusing("The request cannot be read"):
        is_named = bool(path)
        if not isinstance(record, dict):
            if not isinstance(record, list | tuple) or not record:
                raise TokcoreError(f"{openai_chat.SHAPE}.")
            has_parts = any("parts" in fields(each) for each in record[:1])
            has_items = any(isinstance(e, dict) and "type" in e and "role" not in e for e in record)
            key = "contents" if has_parts else "input" if has_items else "messages"
            record, path = {key: list(record)}, (key,)
        if not path and bedrock_logs.is_invocation(record):
            record, responses = bedrock_logs.as_pair(record), ()
            path = locate(record) or ("response",)
        if not (path := path or locate(record)):
            key = next((key for key in ("messages", "input", "contents") if record.get(key)), "")
            if not key or (key == "messages" and not isinstance(record[key], list)):
                raise TokcoreError(f"{openai_chat.SHAPE}, or a whole request to an API.")
            path = (key,)
        record = fields(record)
        if len(path) > 2 and "response" in (pair := fields(record.get(path[0]))):
            record, path = record | {path[0]: None} | pair, path[1:]  # A logger's envelope.
        if not is_named and logs.is_other_observation(record):
            step = Uncounted(f"Langfuse {record['type']}", "it is not a call to a model", False)
            return Request(uncounted=(step,), id=label(record, "id"), is_call=False)
        body, rejected = (_api_body(record, path), []) if is_named else _body(record, path)
        return _read(record, path, body, rejected, responses, known, is_named)


def _read(
    record: Json,
    path: KeyPath,
    body: Json | None,
    rejected: list[Any],
    responses: Sequence[Any],
    known: KnownMessages | None,
    is_named: bool,
) -> Request:
    response: Any
    given, failed = None, False
    if body is None and api_of_response(record):
        response = record
    else:
        keys = [key for key in RESPONSE_KEYS if body is None or key != path[0]]
        given = next(filter(None, responses), None) or first(record, *keys, "modelOutput")
        response = unwrapped(given)
        if not api_of_response(fields(response)) and not (given and is_named):
            given = _response_beside(record, path, is_answered=bool(given)) or given
            response = unwrapped(given)
        is_alpaca = path == ("instruction",) and isinstance(record[path[0]], str)
        failed = logs.has_http_error(record) or logs.has_http_error(fields(given))
        # LiteLLM's spend logs write this where they kept no response.
        is_blank = given == "{}" and logs.is_litellm(record)
        response = None if is_alpaca or failed or is_blank else response
    answer = response if isinstance(response, dict) else {}
    answered_by = api_of_response(answer)
    about: Json = {"response_api": answered_by} | logs.details(record, body or {}, answer)
    if response and not (answered_by or about["usage"]) and logs.is_error(response):
        response, failed = None, True
    about["failed"] |= failed
    if about["usage"] and not about["response_api"]:
        about["response_api"] = logs.usage_api(about["usage"])

    draft = RequestDraft(_BLOCKS, about["model"] or "", known)
    api = answered_by or "chat"
    if body is not None:
        api = api_of_request(body, about["url"] or "", about["model"] or "", answered_by)
        used = {*_READERS[api](body, draft), *_SETTINGS, *RESPONSE_KEYS}
        replies = [*responses, given]
        unread = {key: value for key, value in body.items() if not _is_one_of(value, replies)}
        # A data set's other columns are not sent, so its count is complete without them.
        draft.name_rest(unread, used, missing=bool(about["model"]))
    elif holds_text(record.get("request")):
        draft.skip("request", "it is not in the form of a known API")
    messages = draft.take()
    # What a log keeps as the output of an embeddings call describes its vectors.
    reply, others = read_replies(None if api == "embeddings" else response, draft)
    if logs.is_litellm(record):
        messages, reply = (logs.without_redacted(said, draft) for said in (messages, reply))
    elif fields(next(iter(items(record.get("observations"))), None)):
        draft.skip("observations", "they are inside a trace, and each needs a line of its own")
    for turn in rejected:
        openai_chat.read_message(turn, draft)
    messages, reply = _split_reply(messages, reply, answered=bool(answered_by))
    loaded = draft.loaded_tools
    others += draft.take()
    if not (is_named or about["failed"]):
        beside = _texts_beside(record, given, [*messages, *reply, *others])
        draft.name_rest(beside, path, missing=bool(about["model"]))
    return Request(
        messages=tuple(messages),
        reply=tuple(reply),
        other_replies=tuple(others),
        tools=tuple(t._replace(deferred=False) if t.name in loaded else t for t in draft.tools),
        uncounted=tuple(draft.uncounted),
        api=api,
        document_blocks=draft.document_blocks,
        **draft.settings,
        **about,
    )


def _response_beside(record: Json, path: KeyPath, is_answered: bool) -> Any:
    """An API's response under any key. One that is whole counts before a reply's bare text."""
    beside = {key: value for key, value in record.items() if key not in (path[0], "tools")}
    if is_answered or len(path) == 1:
        return beside.get(whole_response_key(beside))
    return next((v for v in beside.values() if api_of_response(fields(unwrapped(v)))), None)


def _texts_beside(record: Json, response: Any, said: list[Message]) -> Json:
    """The record's fields that are named like a part of the chat, and are not copies of one."""
    return {
        key: value
        for key, value in record.items()
        if isinstance(value, str)
        and value is not response
        and _SAID_KEY.search(str(key))
        and parsed(value) is value
        and not any(value in text for message in said for text in message.all_texts())
    }


def _is_one_of(value: Any, responses: Sequence[Any]) -> bool:
    return any(value is response for response in responses)


def _body(record: Json, path: KeyPath) -> tuple[Json | None, list[Any]]:
    """The request in an API's form, or None for a response alone; and any rejected answer."""
    if path[0] in datasets.CHOSEN and datasets.is_preference(record):
        return datasets.from_preference(record)
    if path == ("instruction",):
        return datasets.from_alpaca(record), []
    if path == ("prompt",) and isinstance(record["prompt"], str) and not logs.states_usage(record):
        return datasets.from_completion(record), []
    if path == ("input",) and logs.is_langfuse(record):
        if not record.get("input"):  # Langfuse can be told not to keep it.
            return None, []
        return logs.with_parameters(logs.langfuse_body(record), record), []
    return _api_body(record, path), []


def _api_body(record: Json, path: KeyPath) -> Json | None:
    holder = record
    for key in path[:-1]:
        holder = fields(holder.get(key))
    key, prompt = path[-1], parsed(holder.get(path[-1]))
    if key == "content" and "parts" in fields(prompt):  # Gemini's embedContent.
        return {"input": fields(prompt)["parts"], "encoding_format": "float"}
    if holder is record and logs.is_litellm(record):
        # Its other fields describe the call. Embeddings and Responses log their input here too.
        holder = fields(record.get("proxy_server_request"))
        holder = {k: v for k, v in holder.items() if k in ("tools", "system", "response_format")}
        kind = str(record["call_type"])
        if not is_chat(prompt) or "responses" in kind:
            key = "input"
        holder |= {key: prompt or None}
        if not prompt:
            return None
        if "embedding" in kind or "text_completion" in kind:
            texts = [fields(each).get("content", each) for each in items(prompt)]
            embeds = "embedding" in kind
            return {"input": texts, "encoding_format": "float"} if embeds else {"prompt": texts}
    if key != "input" and key != "contents" and (key == "messages" or is_chat(prompt)):
        holder = {name: value for name, value in holder.items() if name != key}
        holder["messages"] = list(map(datasets.from_sharegpt, items(prompt)))
    elif key not in ("input", "contents", "prompt", "instructions", "previous_response_id"):
        return None
    return logs.with_parameters(holder, record)


def _split_reply(
    messages: list[Message], reply: list[Message], answered: bool
) -> tuple[list[Message], list[Message]]:
    """An assistant's message that ends a chat is its reply, unless a response continues it."""
    if not messages or messages[-1].role != "assistant":
        return messages, reply
    # Some logs hold the reply in both places.
    repeated = [*messages[-1].all_texts()] == [text for m in reply for text in m.all_texts()]
    if repeated or not (reply or answered):
        return messages[:-1], messages[-1:]
    return messages, reply
