"""Fits the judges of "tell me more" to verdicts on all that is proposed of the training photos."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from firstsight.bundle import Bundle, default_folder
from firstsight.bundle.thresholds import AnswerTrust, Judge
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Request
from firstsight.meaning.statements import Description, Observation
from firstsight.modes.more import angles
from firstsight.modes.observing import observed
from firstsight.pipeline import Pipeline
from firstsight.policy.claims import LEAST_MARGIN
from firstsight_bench.answers.more import SHIPPED, Verdicts, chosen, facts
from firstsight_export.naming.judges import Claim, fitted

PHOTOS = 120
LEVELS = (0.65, 0.85, 0.95)
# Those that have a verdict were proposed by another model too, and so are likelier to be true than the rest.
_MOST_UNJUDGED_SHARE = 0.1


def proposed(pipeline: Pipeline, photo: Path) -> Iterator[tuple[str, Observation]]:
    context = pipeline.context(Request(photo))
    for of, aspect in angles(context):
        for each in observed(context, of, aspect):
            if (each.margin or 0) >= LEAST_MARGIN:
                [fact] = facts(Description((each,)), pipeline)
                yield fact, each


def judge_of(claims: Sequence[Claim]) -> Judge:
    """Evidence that a claim has none of counts as nought."""
    blank = dict.fromkeys(sorted({name for each in claims for name in each.features}), 0.0)
    return fitted([Claim(blank | each.features, each.true) for each in claims], LEVELS)


def fit(pipeline: Pipeline, photos: Sequence[Path], verdicts: Verdicts, unjudged_file: Path) -> AnswerTrust:
    claims, unjudged = defaultdict(list), defaultdict(list)
    for photo in photos:
        for fact, observation in proposed(pipeline, photo):
            if verdict := verdicts.of(photo, fact):
                claims[observation.kind].append(Claim(dict(observation.evidence), verdict != "false"))
            else:
                unjudged[photo.name].append(fact)
    judged, missing = (sum(map(len, each.values())) for each in (claims, unjudged))
    if missing > _MOST_UNJUDGED_SHARE * (judged + missing):
        unjudged_file.write_text(json.dumps(unjudged, indent=1), encoding="utf-8")
        raise FirstsightError(f"{missing} of {judged + missing} facts need a verdict. They are in {unjudged_file}.")
    return AnswerTrust(judges={kind: judge_of(claims[kind]) for kind in sorted(claims)})


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--bundle", type=click.Path(exists=True, file_okay=False, path_type=Path), default=default_folder)
@click.option("--verdicts", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=SHIPPED)
@click.option("--store", is_flag=True, help="Put them in the bundle too.")
def main(data: Path, out: Path, bundle: Path, verdicts: Path, store: bool) -> None:
    try:
        photos, known = chosen(data, "train", PHOTOS), Verdicts.load(verdicts)
        with Pipeline(Bundle.open(bundle)) as pipeline:
            judges = fit(pipeline, photos, known, out.with_suffix(".unjudged.json"))
        out.write_text(judges.model_dump_json(indent=1) + "\n", encoding="utf-8")
        if store:
            pipeline.bundle.with_trust(pipeline.model.trust.model_copy(update={"description": judges}))
    except (FirstsightError, OSError) as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
