"""What is kept of a label."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")


class Print(Stored):
    """What one picture shows of a label. Words are in small letters, with no accents."""

    main: tuple[str, ...] = ()  # its largest words that were surely read
    guessed: tuple[str, ...] = ()  # its largest words that were not
    rest: tuple[str, ...] = ()  # of the print in the picture
    amounts: tuple[str, ...] = ()  # strengths that were surely read, such as "200mg" and "1.5%"
    barcode: str = ""  # a product's, if it is the only one in view


def from_version_1(stored: dict[str, Any], medicine: bool) -> Print:
    """A label as version 1 of the file kept it."""
    return Print.model_validate(stored)


def must_be_taught_again(label: Print, medicine: bool) -> bool:
    """Too little was kept of this medicine's label to tell it from another."""
    return medicine and bool(label.main)
