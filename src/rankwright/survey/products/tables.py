"""The answers on products as the tables that the user gets."""

import numpy as np
import pandas as pd

from rankwright.fitting.score_tests import wald_test
from rankwright.survey.answers import Answers
from rankwright.survey.drivers.effects import tests_frame
from rankwright.survey.products import willingness
from rankwright.survey.products.partworths import Partworths


def partworths_table(answers: Answers) -> pd.DataFrame:
    found = answers.partworths
    coding = found.market.coding
    rows = coding.partworths()
    spread = np.linalg.norm(rows @ found.market.roots[0], axis=1)
    return coding.labels().assign(
        mean=rows @ found.mean,
        se=np.sqrt((rows @ found.covariance * rows).sum(axis=1)),
        sd=spread if found.people_may_differ else np.nan,
    )


def own_partworths_table(answers: Answers) -> pd.DataFrame:
    own = answers.partworths.own
    labels = answers.partworths.market.coding.labels()
    table = labels.take(np.tile(np.arange(len(labels)), len(own.values))).reset_index(drop=True)
    names = np.array(answers.survey.respondent_names[: len(own.values)], dtype=object)
    table.insert(0, "respondent", np.repeat(names, len(labels)))
    return table.assign(value=own.values.ravel(), se=own.errors.ravel())


def importance_table(answers: Answers) -> pd.DataFrame:
    return answers.partworths.importance.table


def willingness_table(answers: Answers) -> pd.DataFrame:
    return willingness.willingness_table(answers.partworths)


def groups_table(answers: Answers) -> pd.DataFrame:
    return answers.partworths.differences.groups if answers.survey.has_products else pd.DataFrame()


def segments_table(answers: Answers) -> pd.DataFrame:
    if not answers.survey.has_products:
        return pd.DataFrame()
    labels = answers.survey.shown_coding.labels()
    parts = [
        labels.assign(segment=number, share=segment.share, value=segment.scores, se=segment.errors)
        for number, segment in enumerate(answers.segments.segments, 1)
    ]
    return pd.concat(parts, ignore_index=True)[["segment", "share", *labels, "value", "se"]]


def attribute_tests(found: Partworths) -> pd.DataFrame:
    """Whether each attribute's mean part-worths are all zero."""
    coding = found.market.coding
    masks = {name: coding.terms_of(name) for name in coding.names}
    return tests_frame(
        {
            name: wald_test(found.mean[own], found.covariance[np.ix_(own, own)])
            for name, own in masks.items()
        }
    )
