"""This module names the benchmarks' steps and sizes. Rules import it, so it imports nothing."""

SCALING_STEPS = ("reading", "PlackettLuce", "TR", "MM-PL")
# The people, duels or items in the smaller study of each kind. The larger has ten times as many.
WORKLOAD_SIZES = {
    "rankings": 500,
    "maxdiff": 300,
    "conjoint": 400,
    "wide_conjoint": 400,
    "ten_questions": 300,
    "duels": 5000,
    "experiment": 500,
    "planning": 8,
}
