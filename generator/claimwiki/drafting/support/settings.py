"""The `[support]` settings."""

from pydantic import Field

from claimwiki.base.settings import Section

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


class SupportSettings(Section):
    section = "support"
    personal = frozenset({"model"})

    entailment: bool = Field(
        default=False,
        description="Also ask a local entailment model. Needs the `entailment` extra.",
    )
    model: str = Field(
        default=DEFAULT_MODEL,
        min_length=1,
        description="The entailment model: a Hugging Face name, or a folder.",
    )
