"""Settings, read once from `TALENTGRAPH_*` variables into a frozen object that is passed down."""

import os
from pathlib import Path
from typing import Any, Self

from platformdirs import user_cache_path, user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_core import PydanticCustomError

from talentgraph.errors import InputError

ENV_PREFIX = "TALENTGRAPH_"
NEW_STAGE, REJECTED_STAGE = "new", "rejected"


class Settings(BaseModel, frozen=True, extra="forbid", validate_default=True):
    """Every setting is described in `docs/settings.md`."""

    home: Path = Field(default_factory=lambda: user_data_path("talentgraph"))
    cache: Path = Field(default_factory=lambda: user_cache_path("talentgraph"))
    model: str | None = None
    secret_key: SecretStr | None = Field(None, min_length=32)

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = None
    neo4j_memory_mb: int | None = Field(None, ge=512)
    maven_url: str = "https://repo.maven.apache.org/maven2"

    broker_url: SecretStr | None = None
    allowed_hosts: str = ""
    task_timeout_seconds: float = Field(300, gt=0)
    redelivery_seconds: float = Field(60, gt=0)
    schedule_seconds: float = Field(60, gt=0)
    embed_after_share: float = Field(0.05, ge=0)

    keep_originals: bool = True
    retention_days: int | None = Field(None, ge=1)
    webhook_url: SecretStr | None = None
    webhook_secret: SecretStr | None = Field(None, min_length=16)
    stages: str = "new,screening,interview,offer,hired,rejected"

    @property
    def stage_names(self) -> list[str]:
        """The stages in order. They always start with `NEW_STAGE` and end with `REJECTED_STAGE`."""
        names = dict.fromkeys(" ".join(name.lower().split()) for name in self.stages.split(","))
        inner_names = (name for name in names if name not in ("", NEW_STAGE, REJECTED_STAGE))
        return [NEW_STAGE, *inner_names, REJECTED_STAGE]

    @property
    def webhook(self) -> tuple[str, str]:
        """The webhook's URL and secret, which are empty if there is none."""
        if not (self.webhook_url and self.webhook_secret):
            return "", ""
        return self.webhook_url.get_secret_value(), self.webhook_secret.get_secret_value()

    @field_validator("webhook_url")
    @classmethod
    def _require_http_scheme(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().lower().startswith(("https://", "http://")):
            raise PydanticCustomError("url_scheme", "it must start with https:// or http://")
        return url

    @field_validator("webhook_secret")
    @classmethod
    def _require_secret_with_url(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        if info.data.get("webhook_url") and not secret:
            raise PydanticCustomError("missing", "a webhook needs a secret of 16 characters or more")
        return secret

    @field_validator("home", "cache")
    @classmethod
    def _make_absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @classmethod
    def from_environment(cls, **overrides: Any) -> Self:
        """Read the variables, then apply the `overrides` that are not `None`."""
        variables = {name.upper(): value for name, value in os.environ.items() if value}
        values = {name: variables.get(ENV_PREFIX + name.upper()) for name in cls.model_fields}
        given = [*values.items(), *overrides.items()]
        try:
            return cls.model_validate({name: value for name, value in given if value is not None})
        except ValidationError as error:
            problem = error.errors()[0]
            variable = f"{ENV_PREFIX}{problem['loc'][0]}".upper()
            raise InputError(
                "invalid_setting",
                "{variable} is not valid: {problem}.",
                variable=variable,
                problem=problem["msg"].lower(),
            ) from None
