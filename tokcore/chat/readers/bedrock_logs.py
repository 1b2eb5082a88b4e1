"""Bedrock's model invocation logs, rewritten as `{request, response}` pairs."""

from tokcore.chat.readers.replies import api_of_response, unwrapped
from tokcore.chat.readers.values import fields, first, items
from tokcore.tokenizer.pipeline import Json

_COUNTS = {
    "inputTokenCount": "inputTokens",
    "outputTokenCount": "outputTokens",
    "cacheReadInputTokenCount": "cacheReadInputTokens",
    "cacheWriteInputTokenCount": "cacheWriteInputTokens",
}
_OPAQUE_IDS = ("application-inference-profile/", "provisioned-model/")


def is_invocation(record: Json) -> bool:
    return record.get("schemaType") == "ModelInvocationLog" or (
        "modelId" in record and "inputBodyJson" in fields(record.get("input"))
    )


def as_pair(record: Json) -> Json:
    """Either body may be absent: logging them is optional, and large ones go to S3."""
    sent, received = fields(record.get("input")), fields(record.get("output"))
    model, counts = str(record.get("modelId", "")), sent | received
    request = fields(sent.get("inputBodyJson"))
    if "inputText" in request:  # Titan.
        request["input" if "embed" in model else "prompt"] = request.pop("inputText")
    elif "texts" in request:  # Cohere's embeddings.
        request["input"] = request.pop("texts")
    body = received.get("outputBodyJson")
    response = fields(unwrapped(body))
    if not api_of_response(response):
        response = {"choices": [{"text": "".join(map(_generated, map(fields, items(body))))}]}
    # The region in Bedrock's own id changes the price.
    if not any(kind in model for kind in _OPAQUE_IDS) or "model" not in response:
        response["model"] = model
    if "inputTokenCount" in counts and "input_tokens" not in fields(response.get("usage")):
        stated = {name: counts[key] for key, name in _COUNTS.items() if key in counts}
        response["usage"] = stated | fields(response.get("usage"))
    return {
        "request": request and request | {"model": model},
        "response": response,
        "provider": "bedrock",
        "id": record.get("requestId"),
        "timestamp": record.get("timestamp"),
        "error": record.get("errorCode"),
    }


def _generated(body: Json) -> str:
    """The text of InvokeModel's response or chunk from Llama, Mistral, Titan or Cohere."""
    holders = [body, *map(fields, items(first(body, "results", "outputs", "generations")))]
    texts = (first(each, "generation", "completion", "outputText", "text") for each in holders)
    return "".join(text for text in texts if isinstance(text, str))
