"""What is reported about a model's weights."""

from typing import Literal

from tokcore.report import Frozen


class SizeChange(Frozen):
    """What an edit removes from a model. The figures are negative where the model grows."""

    rows_before: int
    """Of each token table, padding included."""
    rows_after: int
    parameters_saved: int
    bytes_saved: int


class SavedModel(SizeChange):
    """A model that was written, with figures from its files."""

    folder: str
    weights: str
    """The name of the model that it was made from."""
    parameters_before: int
    """The values that the original's files store."""
    bytes_before: int
    changed_tensors: tuple[str, ...]
    new_rows: int
    """For tokens that the model has not been trained on."""
    warnings: tuple[str, ...] = ()


class UnderTrainedToken(Frozen):
    id: int
    token: str
    """As stored."""
    text: str
    label: str
    """The text with nothing invisible, as tables show it."""
    score: float
    """The indicator's value; lower is likelier."""


class Indicator(Frozen):
    """How the candidates for under-trained tokens were scored."""

    weights: str
    tensor: str
    measure: Literal["cosine distance", "norm"]
    reference: str | None
    """The rows whose mean a cosine distance is measured from."""
    median_score: float
    threshold: float
    """Candidates score below it."""
