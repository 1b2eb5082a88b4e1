"""A tokenizer picker's options, and the resolution of names typed into it."""

from collections.abc import Sequence

from tokcore.catalog import full_title
from tokcore.catalog.families import FAMILIES, family_named, family_of_model
from tokcore.catalog.models import model_ids
from tokcore.catalog.named_sources import hub_address_of
from tokcore.ui.shell.loading import offered
from tokcore.ui.shell.registry import registry


def options_with(chosen: Sequence[str]) -> list[str]:
    """The visitor's own, the families by maker, then models, so that a search finds them."""
    built_in = set(offered())
    models = [name for name, family in model_ids().items() if family.name in built_in]
    return list(
        dict.fromkeys([*registry().refs(), *registry().typed, *offered(), *models, *chosen])
    )


def labels_of(options: Sequence[str]) -> dict[str, str]:
    """Streamlit's lists have no group headings, so each label starts with its maker."""
    own, models = registry(), model_ids()
    families = {
        ref: None if ref in own else models.get(ref) or FAMILIES.get(ref) for ref in options
    }
    return {
        ref: f"{family.maker} · {full_title(ref)}" if family else ref
        for ref, family in families.items()
    }


def tidied(ref: str) -> str:
    """A typed title, model name or Hub URL, as the ref that it stands for."""
    if ref in registry() or ref in offered() or "?" in ref:
        return ref
    name = ref.strip()
    if family := family_named(name):
        return family.name
    if address := hub_address_of(name):
        pinned = address.revision not in (None, "main")
        return f"{address.name}@{address.revision}" if pinned else address.name
    # A model keeps its name, which decides its price.
    return name.lower() if family_of_model(name) else ref
