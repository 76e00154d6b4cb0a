"""We chose TR's rule for ties to match the paper's tables, so each verdict on TR says so."""

import pandas as pd

from rankwright.papers.verdicts import NOT_JUDGED

FITTED_RULE = "codes"
CAVEAT = "TR's tie rule was chosen to match the paper's tables; the config key is ordering.ties."


def with_caveat(comparison: pd.DataFrame, ties: str) -> pd.DataFrame:
    """Add the caveat to each judged row about TR, if `ties` is the rule that we fitted."""
    names = comparison["row"].astype(str) + " " + comparison["column"].astype(str)
    is_about_tr = names.str.contains(r"\bTR\b") | (comparison["table"] == "9")
    rests_on_rule = is_about_tr & (comparison["verdict"] != NOT_JUDGED) & (ties == FITTED_RULE)
    noted = (comparison["note"].astype(str) + " " + CAVEAT).str.strip()
    return comparison.assign(note=comparison["note"].mask(rests_on_rule, noted.to_numpy()))
