"""What the planner has chosen so far: the files, and the settings changed on the pages."""

from collections.abc import Mapping
from typing import Any, Self
from uuid import UUID

from pydantic import BaseModel, ConfigDict

from gridfolio.register import CostUnit
from gridfolio.workbench.store.files import Role


class Setup(BaseModel):
    model_config = ConfigDict(frozen=True)

    files: dict[Role, UUID] = {}
    changes: dict[str, Any] = {}
    """As ``Settings.changed`` takes them. They override the settings file."""
    started: bool = False
    """The user has seen how these files were read and asked for a plan, which is kept up to date from then on."""
    demo: tuple[UUID, ...] = ()
    """The batches that are the demo's."""
    cost_unit: CostUnit | None = None
    """The unit of the bare amounts among the changes."""

    def but(self, **values: Any) -> Self:
        return self.model_copy(update=values)

    def with_file(self, role: Role, batch: UUID | None) -> Self:
        others = {other: held for other, held in self.files.items() if other != role}
        return self.but(files=others | {role: batch} if batch else others)

    def without(self, *sections: str) -> Self:
        return self.but(changes={name: values for name, values in self.changes.items() if name not in sections})

    def without_demo(self) -> Self:
        """The user's own files stay. The budgets, weights and model were meant for made-up projects."""
        if not self.demo:
            return self
        own = {role: batch for role, batch in self.files.items() if batch not in self.demo and role != "model"}
        return type(self)(files=own)

    def with_section(self, section: str, values: Mapping[str, Any]) -> Self:
        return self.but(changes=self.changes | {section: {**self.changes.get(section, {}), **values}})
