"""What is said back of a request is in the asker's own words, though it was answered in English."""

from dataclasses import replace

from firstsight.meaning.answers import Answer, Kind
from firstsight.meaning.panels import WordPlace
from firstsight.meaning.queries import Target
from firstsight.meaning.rendering import Rendering
from firstsight.meaning.statements import Naming, NotPrinted, NotSeen, Statement, Unchecked


def restated(statement: Statement, rendering: Rendering) -> Statement:
    def own(target: Target) -> Target:
        return replace(target, words=rendering.as_said(target.words))

    match statement:
        case Naming():
            sightings = (replace(each, sought=each.sought and own(each.sought)) for each in statement.sightings)
            return replace(statement, sightings=tuple(sightings))
        case NotSeen():
            return replace(statement, target=own(statement.target))
        case NotPrinted():
            return replace(statement, targets=tuple(map(own, statement.targets)))
        case WordPlace():
            return replace(statement, sought=own(statement.sought))
        case Unchecked():
            return replace(statement, parts=tuple(map(rendering.as_said, statement.parts)))
        case Answer(kind=Kind.CHOICE):
            return replace(statement, own_words=rendering.as_said(statement.words))
    return statement
