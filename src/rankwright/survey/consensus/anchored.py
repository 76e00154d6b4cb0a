"""This module scores an anchored MaxDiff, which also asks which items people would take at all.

Each such answer is fitted as a paired comparison between the item and one extra item, the anchor.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from rankwright.arrays import Array, stream
from rankwright.rankings.data import Rankings
from rankwright.survey.consensus.scores import fit_consensus
from rankwright.survey.data import Survey
from rankwright.survey.gate import least_z
from rankwright.survey.individuals.tastes import fit_tastes, within_reach

COLUMNS = ["item", "score", "se", "verdict"]


@dataclass(frozen=True)
class Anchored:
    """This holds scores that are measured from the anchor, so zero is "would just take it".

    Attributes:
        items: The rows of anchored.csv, best first. The `verdict` is "above", "below" or "unclear".
        person_scores: One row for each respondent and one column for each item, in the survey's
            order. It is empty if no scores were fitted for individual people.
    """

    items: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS))
    person_scores: Array = field(default_factory=lambda: np.zeros((0, 0)))


def anchor_scores(survey: Survey, seed: int) -> Anchored:
    """Fit the items and the anchor together, and return each item's score above the anchor."""
    anchored = Survey(_with_anchor(survey), respondents=survey.respondents)
    n_items = survey.rankings.n_items
    minus_anchor = np.column_stack([np.eye(n_items), -np.ones(n_items)])
    fit, estimates = fit_consensus(anchored)
    against_anchor = estimates.contrast(minus_anchor)
    scores, errors = against_anchor.values, against_anchor.errors
    is_clear = (np.abs(scores) > least_z(n_items) * errors) & (fit.groups[:-1] == fit.groups[-1])
    verdicts = np.where(is_clear, np.where(scores > 0, "above", "below"), "unclear")
    items = pd.DataFrame(zip(survey.item_names, scores, errors, verdicts.tolist(), strict=True))
    items = items.set_axis(COLUMNS, axis=1).sort_values("score", ascending=False, ignore_index=True)
    tastes = fit_tastes(anchored, seed)
    sample = within_reach(anchored, stream(seed, "anchored"))
    if tastes is None or sample is None:
        return Anchored(items)
    return Anchored(items, (tastes.own_scores(sample).scores @ minus_anchor.T).round(4))


def _with_anchor(survey: Survey) -> Rankings:
    """Return the rankings, plus one comparison with the anchor for each answer about it."""
    rankings = survey.rankings.spelled_out()
    answers = survey.anchors
    is_taken = answers["takes"].to_numpy(bool)
    item = answers["item"].to_numpy()
    anchor = rankings.n_items
    pairs = np.column_stack([np.where(is_taken, item, anchor), np.where(is_taken, anchor, item)])
    source_ranking = answers["ranking"].to_numpy()
    return replace(
        rankings,
        items=range(anchor + 1),
        offsets=np.append(rankings.offsets, rankings.offsets[-1] + 2 * np.arange(1, len(item) + 1)),
        listed=np.append(rankings.listed, pairs),
        places=np.append(rankings.places, np.tile([1, 2], len(item))).astype(np.int32),
        weights=np.append(rankings.weights, rankings.weights[source_ranking]),
        respondents=np.append(rankings.respondents, rankings.respondents[source_ranking]),
        prompts=np.append(rankings.prompts, rankings.take(source_ranking).prompts),
    )
