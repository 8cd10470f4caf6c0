"""Private. The kinds of rule that a file may state. Each has its figures as fields, and applies itself to a permit."""

from typing import Annotated

from pydantic import Field

from lastro.flows.permit.rules import people, work

AnyRule = Annotated[
    people.Training
    | people.Hours
    | people.Retraining
    | people.Exam
    | people.ReturnExam
    | people.Fitness
    | people.Authorization
    | people.Equipment
    | people.EquipmentLife
    | people.Inspection
    | work.Crew
    | work.Length
    | work.Stated
    | work.Range
    | work.Done,
    Field(discriminator="check"),
]
