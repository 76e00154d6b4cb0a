"""This module checks a report's sentences against the population that its survey came from."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from rankwright.survey.findings.wording import Finding
from rankwright_validation.calibration.designs import Design
from rankwright_validation.calibration.simulate import item_names, planted_effects, planted_scores
from rankwright_validation.calibration.truth import Truth

FALSE = "false sentence: "
# The truth is itself measured on a sample, so a smaller gap than this counts as none.
_NEGLIGIBLE = 0.01


class _Claim(NamedTuple):
    about: Mapping[str, Any]
    design: Design
    truth: Truth

    def share(self, item: str, other: str) -> float:
        return float(self.truth.shares.get((item, other), np.nan))

    def misfit(self) -> float:
        """Return the pair's true share, minus the chance that the true scores give it."""
        item, other = self.about["item"], self.about["other"]
        return self.share(item, other) - float(
            expit(self.truth.scores[item] - self.truth.scores[other])
        )


def _is_first(claim: _Claim, scores: "pd.Series[float] | None" = None) -> bool:
    scores = claim.truth.scores if scores is None else scores
    scores = scores.drop(claim.about.get("without", []))
    return bool(claim.design.spread and scores.idxmax() == claim.about["item"])


def _beats_all(claim: _Claim) -> bool:
    item = claim.about["item"]
    return all(claim.share(item, other) > 0.5 for other in claim.truth.scores.index.drop(item))


def _is_disputed(claim: _Claim) -> bool:
    return (
        claim.share(claim.about["item"], claim.about["other"]) < 0.5
        or claim.misfit() < -_NEGLIGIBLE
    )


def _is_cycle(claim: _Claim) -> bool:
    ring = claim.about["items"]
    return all(claim.share(*pair) > 0.5 for pair in zip(ring, np.roll(ring, -1), strict=True))


def _divides(claim: _Claim) -> bool:
    places = claim.truth.places([claim.about["item"]])[:, 0]
    ends = [claim.truth.share_where(places == end) for end in (1, claim.design.items)]
    return min(ends) > (1 - sum(ends)) / (claim.design.items - 2)


def _matters(claim: _Claim) -> bool:
    """Return whether the column has an effect, and any named item moves in the stated direction."""
    planted = planted_effects(claim.design, claim.about["column"])
    effect = claim.about.get("effect")
    if effect is None or not planted.any():
        return bool(planted.any())
    sign = -1 if effect["level"] == "tails" else 1
    return bool(sign * planted[effect["item"]] * effect["estimate"] > 0)


def _groups_differ(claim: _Claim) -> bool:
    planted = planted_effects(claim.design, claim.about["column"])
    are_favourites = [
        _is_first(
            claim._replace(about={"item": item}),
            claim.truth.scores + planted * (0.5 if group == "heads" else -0.5),
        )
        for group, item in claim.about["favourites"].items()
    ]
    return bool(planted.any()) and all(are_favourites)


def _item_differs(claim: _Claim) -> bool:
    """Return whether the item moves as stated. No design moves the median item, the baseline."""
    about = claim.about
    sign = (1 if about["is_higher"] else -1) * (-1 if about["group"] == "tails" else 1)
    return bool(sign * planted_effects(claim.design, about["column"])[about["item"]] > 0)


def _holds_reach(claim: _Claim) -> bool:
    about = claim.about
    reach = claim.truth.reach(about["items"], about["top"])
    beats_others = "others" not in about or reach > claim.truth.reach(about["others"], about["top"])
    return bool(about["low"] <= reach <= about["high"] and beats_others)


def _can_do_better(claim: _Claim) -> bool:
    """Return whether a method can beat the consensus, which is best if all share one taste."""
    if claim.about["uses"] == "covariates":
        return bool(claim.design.effect or claim.design.column == "proxy")
    return not claim.design.shares_one_model


# The other kinds of finding are counts, or say that something is not shown.
_ON_EVERYBODY: dict[str, Callable[[_Claim], bool]] = {
    "preference": lambda claim: bool(claim.design.spread),
    "winner": _is_first,
    "adjusted winner": _is_first,
    "last": lambda claim: _is_first(claim, -claim.truth.scores),
    "majority winner": _beats_all,
    "disputed winner": _is_disputed,
    "cycle": _is_cycle,
    "misfit": lambda claim: abs(claim.misfit()) > _NEGLIGIBLE,
    "groups differ": _groups_differ,
    "item differs": _item_differs,
    "attribute effect": _matters,
    "covariate effect": _matters,
    "varying effect": _matters,
}
_ON_PEOPLE: dict[str, Callable[[_Claim], bool]] = {
    "menu": _holds_reach,
    "better menu": _holds_reach,
    "divisive": _divides,
    "people differ": lambda claim: not claim.design.shares_one_model,
    "segments": lambda claim: claim.about["camps"] <= claim.design.n_camps,
    "convenient segments": lambda claim: not claim.design.shares_one_model,
    "better method": _can_do_better,
}


def has_false_letter(groups: pd.DataFrame, design: Design) -> bool:
    """Return whether groups.csv marks any share as above one that is truly no lower."""
    rows = groups.dropna(subset="share")
    planted = planted_effects(design, design.column)
    scores = pd.Series(planted_scores(design), item_names(design))
    worths = np.e ** (
        rows["item"].map(scores) + rows["item"].map(planted) * (rows["group"] == "heads")
    )
    rows = rows.assign(true=worths / worths.groupby(rows["group"]).transform("sum"))
    true_shares = rows.set_index(["item", "letter"])["true"]
    return any(
        true <= true_shares[item, letter] + 1e-12
        for item, true, above in rows[["item", "true", "above"]].to_numpy()
        for letter in above.split()
    )


def false_sentences(findings: Iterable[Finding], design: Design, truth: Truth) -> dict[str, float]:
    """Return 1 for each kind of sentence that was false, and 0 for the other kinds checked."""
    checks = _ON_EVERYBODY | (_ON_PEOPLE if design.measured == "decisions" else {})
    false_kinds = {
        finding.kind
        for finding in findings
        if finding.kind in checks and not checks[finding.kind](_Claim(finding.about, design, truth))
    }
    return {FALSE + kind: float(kind in false_kinds) for kind in checks}
