"""What a text is for, and the limits that it has to meet."""

from typing import Annotated, Literal, Self

from pydantic import Field

from tokcore.report import Frozen
from tokcore.util.validation import dotted, validating

UseCase = Literal["inference", "generation", "training"]
USE_CASES: dict[UseCase, str] = {
    "inference": "inference input",
    "generation": "generation output",
    "training": "training data",
}

LARGEST = 10**12
SLOWEST = 0.001
NonNegativeCount = Annotated[int, Field(ge=0, le=LARGEST)]
PositiveCount = Annotated[int, Field(gt=0, le=LARGEST)]
Amount = Annotated[float, Field(ge=0, le=LARGEST, allow_inf_nan=False)]
Speed = Annotated[float, Field(ge=SLOWEST, le=LARGEST, allow_inf_nan=False)]

DEFAULT_REQUESTS = 1000
DEFAULT_EMBEDDING_WIDTH = 4096


class Needs(Frozen):
    use_case: UseCase = "inference"
    context: PositiveCount | None = None
    """The most tokens that one request may take."""
    budget: Amount | None = None
    """The most US dollars that all the requests may cost."""
    latency: Amount | None = None
    """The most seconds that one request may take."""
    requests: PositiveCount = DEFAULT_REQUESTS
    """How many times a text like this one is sent, generated or trained on."""
    reply_tokens: NonNegativeCount = 0
    """The length of the model's answer to inference input."""
    tokens_per_second: Speed | None = None
    embedding_width: PositiveCount = DEFAULT_EMBEDDING_WIDTH
    """Parameters for each vocabulary entry, in a model that would get a custom tokenizer."""

    @classmethod
    def checked(cls, **fields: object) -> Self:
        with validating("An option is invalid", lambda field: dotted(field).replace("_", " ")):
            return cls.model_validate(fields)

    @property
    def reply(self) -> int:
        """The reply tokens that count: only inference input gets an answer."""
        return self.reply_tokens if self.use_case == "inference" else 0
