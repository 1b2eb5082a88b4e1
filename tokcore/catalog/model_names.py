"""Parses model names as APIs, gateways and logs write them."""

import re
from dataclasses import dataclass

MAX_LENGTH = 300

# Each prefix that names a host, and the host's id in `genai-prices`.
_HOSTS = {
    **dict.fromkeys(["azure", "azure_ai", "azure_text", "azure_openai"], "azure"),
    **dict.fromkeys(["aws", "bedrock", "bedrock_converse", "bedrock_mantle"], "aws"),
    **dict.fromkeys(["gemini", "vertex", "vertex_ai", "vertex_ai_beta", "vertexai"], "google"),
    **dict.fromkeys(["google-gla", "google-vertex", "google_genai", "google_vertexai"], "google"),
    **dict.fromkeys(["text-completion-openai", "openai-chat", "openai-responses"], "openai"),
    **dict.fromkeys(["fireworks", "fireworks_ai", "accounts"], "fireworks"),
    **dict.fromkeys(["together", "together_ai"], "together"),
    **dict.fromkeys(["cloudflare", "@cf"], "cloudflare"),
    **dict.fromkeys(["github_copilot", "github-copilot"], "github-copilot"),
    **dict.fromkeys(["ollama", "ollama_chat"], "ollama"),
    **{
        host: host
        for host in (
            *("arcee", "avian", "baseten", "cerebras", "dashscope", "databricks", "deepinfra"),
            *("doubleword", "groq", "hosted_vllm", "huggingface", "hyperbolic", "lambda_ai"),
            *("perplexity", "lm_studio", "modal", "nebius", "novita", "nscale", "nvidia_nim"),
            *("oci", "openrouter", "ovhcloud", "quicksilverpro", "replicate", "sambanova"),
            *("vercel_ai_gateway", "vllm", "watsonx", "zhipuai"),
        )
    },
}
# Each prefix that names a model's maker, and the id of the maker's own API.
_MAKERS = {
    **{maker: maker for maker in ("openai", "anthropic", "google", "meta", "cohere")},
    **dict.fromkeys(["deepseek", "deepseek-ai"], "deepseek"),
    **dict.fromkeys(["mistral", "mistralai", "codestral"], "mistral"),
    **dict.fromkeys(["moonshot", "moonshotai"], "moonshotai"),
    **dict.fromkeys(["zai", "z-ai", "zai-org"], "zai"),
    **dict.fromkeys(["xai", "x-ai"], "x-ai"),
    **dict.fromkeys(["meta-llama", "meta_llama", "qwen", "alibaba", "microsoft", "baai"]),
    **dict.fromkeys(["answerdotai", "intfloat", "nomic-ai", "sentence-transformers"]),
}
_REGION = r"us|eu|apac|global|regional|us-gov|au|ca|in|jp"
# Path segments that say where or how a model is served, and not whose it is.
_ROUTING = re.compile(
    rf"{_REGION}|[a-z]{{2}}(-gov)?-[a-z]+-\d|global-standard|\d+-month-commitment|\*"
    r"|models|converse|invoke|responses|library"
)
_BEDROCK_ID = re.compile(
    rf"(({_REGION})\.)?(?P<maker>ai21|amazon|anthropic|cohere|deepseek|google|meta|minimax|mistral"
    r"|moonshot|moonshotai|nvidia|openai|qwen|writer|xai|zai)\.(?P<id>.+?)(-v\d+(:\w+)*|-\d:\d)?"
)
_RESOURCE = re.compile(r"(?P<aws>arn:aws[\w-]*:bedrock:[^/]*/)|(projects/.*/)?publishers/")
_FINE_TUNED = re.compile(r"ft:(?P<base>[^:]+).*|(?P<azure>.+?)[.:]ft[-:].*")
# An API's method, or the window that Claude Code appends, as in `claude-opus-4-7[1m]`.
_SUFFIX = re.compile(
    r"(:(stream)?(generatecontent|rawpredict)|:(counttokens|embedcontent)|\[\d+[km]\])$"
)
_VARIANT = re.compile(r":(free|beta|thinking|extended|online|nitro|floor|exacto|batch)$")
_BRAND = re.compile(r"(databricks-)?(meta-(?=llama)|zai-(?=glm))?")


@dataclass(frozen=True)
class ModelName:
    host: str | None
    """Who serves it, if the name says: a provider's id in `genai-prices`, or such as `ollama`."""
    hosted_as: str
    """The name without the host, as the host's API takes it."""
    owner: str | None
    """The segment before the id, such as `meta-llama`."""
    id: str
    """The model alone; for a fine-tuned one, its base."""
    fine_tuned: bool

    @property
    def is_the_makers(self) -> bool:
        """False for `someone/llama-3-ko`, whose owner may have changed the tokenizer."""
        return self.owner is None or self.owner in _MAKERS

    @property
    def makers_api(self) -> str | None:
        return _MAKERS.get(self.owner or "")

    @property
    def key(self) -> str:
        """The id with every separator as `-`, except the point in a size such as `1.5b`."""
        name = re.sub(r"(?<=\d)p(?=\d)", ".", self.id)
        name = re.sub(r"[\s_:@]+|\.(?!\d+[bt]\b)", "-", name)
        return _BRAND.sub("", name, count=1)


def parse_model_name(name: str) -> ModelName:
    """Accepts any string, without checking that it names a known model."""
    name = _SUFFIX.sub("", name.strip().lower()[:MAX_LENGTH])
    host, hosted_as = _split_host(re.sub("^litellm(_proxy)?/", "", name))
    segments = [each for each in hosted_as.split("/")[:-1] if not _ROUTING.fullmatch(each)]
    owner = segments[-1].lstrip("~") if segments and segments[-1] not in _HOSTS else None
    model = hosted_as.rpartition("/")[2]
    if _VARIANT.search(model) and owner:
        host, model = host or "openrouter", _VARIANT.sub("", model)
    if bedrock := _BEDROCK_ID.fullmatch(model):
        host, owner, model = host or "aws", bedrock["maker"], bedrock["id"]
        if owner == "deepseek" and not model.startswith(owner):
            model = f"deepseek-{model}"
    if tuned := _FINE_TUNED.fullmatch(model):
        model = tuned["base"] or tuned["azure"]
    if not host and not owner:
        host = _host_by_style(model)
    return ModelName(host, hosted_as, owner, model, bool(tuned))


def _host_by_style(model: str) -> str | None:
    if model.startswith("databricks-"):
        return "databricks"
    if ":" in _VARIANT.sub("", model):
        return "ollama"
    return "google" if "@" in model else None


def _split_host(name: str) -> tuple[str | None, str]:
    if resource := _RESOURCE.match(name):
        return ("aws" if resource["aws"] else "google"), name[resource.end() :]
    prefix, rest = [*re.split("[/:]", name, maxsplit=1), ""][:2]
    if not rest:
        return None, name
    if prefix in ("@cf", "accounts"):
        return _HOSTS[prefix], name
    if prefix in _HOSTS:
        segments = rest.split("/")
        while len(segments) > 1 and _ROUTING.fullmatch(segments[0]):
            del segments[0]
        return _HOSTS[prefix], "/".join(segments)
    if name.startswith(f"{prefix}:") and prefix in ("openai", "anthropic", "google"):
        return prefix, rest
    if name.count("/") > 1 and prefix not in _MAKERS:
        # A gateway that is not listed above: `gateway/maker/model`.
        return prefix, rest
    return None, name
