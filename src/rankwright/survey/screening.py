"""This module applies `--drop-careless`, which leaves out the people who answered at random."""

from dataclasses import replace

from rankwright.rankings.people import Respondents
from rankwright.readers.account import Dropped
from rankwright.readers.cleaning.weights import effective_size
from rankwright.survey.answers import Answers
from rankwright.survey.inputs.loading import Inputs
from rankwright.survey.privacy.protection import protect

REASON = "by people whose answers are no better than chance"


def without_careless(inputs: Inputs, seed: int) -> Inputs:
    """Return the survey without its careless respondents, and an account that counts them."""
    survey, account = inputs
    careless = Answers(survey=survey, seed=seed).careless
    if not careless.any():
        return Inputs(survey, replace(account, notes=[*account.notes, "Nobody was careless."]))
    # Without them, a group may have become too small to show.
    rest, notes = protect(survey.only(~careless))
    stays = ~careless[Respondents.of(survey.rankings).of_ranking]
    total_weight: float = len(rest.rankings)
    if account.total_weight != account.rankings:
        weights = survey.rankings.weights
        total_weight = account.total_weight * weights[stays].sum() / weights.sum()
    dropped = Dropped(f"{REASON}, {careless.sum():,} in all", int((~stays).sum()), [])
    account = replace(
        account,
        rankings=len(rest.rankings),
        respondents=len(rest.people),
        total_weight=total_weight,
        effective_size=effective_size(rest.rankings),
        dropped=[*account.dropped, dropped],
        notes=[*account.notes, *notes],
    )
    return Inputs(rest, account)
