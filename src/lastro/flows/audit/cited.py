"""A citation that the engine finds in every field of a delivery."""

from typing import Annotated

from pydantic import GetPydanticSchema

from lastro import Citation

# Pydantic asks Citation for its schema once a model, and later fields get the bare dataclass, which reports nothing.
Cited = Annotated[Citation, GetPydanticSchema(Citation.__get_pydantic_core_schema__)]
