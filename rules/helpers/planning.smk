# Input and parameter functions for the studies under the config's key `power`.

from rankwright.planning.sizes import USUAL_SIZES, simulated_sizes


wildcard_constraints:
    plan="[A-Za-z0-9_-]+",


PILOT_FILES = ("items.csv", "individuals.csv", "market.npz")
CHECKED_PLANS = ("ranks", "maxdiff", "maxdiff-camps", "pairs", "products")
DESIGN_RUNNERS = input_paths(
    VALIDATION / "benchmark" / name for name in ("algdesign.R", "choicedesign_runner.py")
)


def plan_settings(wildcards):
    """Return the arguments of `plan_study`. The sizes are left out, so new ones rerun little."""
    given = settings["power"][wildcards.plan]
    return {key: value for key, value in given.items() if key != "sizes"}


def plan_sizes(wildcards):
    return sorted(settings["power"][wildcards.plan].get("sizes", USUAL_SIZES))


def plan_paths(wildcards):
    given = plan_settings(wildcards)
    of_pilot = [f"{given['pilot']}/{name}" for name in PILOT_FILES] if "pilot" in given else []
    return [*(given[key] for key in ("design", "effects") if key in given), *of_pilot]


def plan_files(wildcards):
    return ignoring_dates(plan_paths(wildcards))


def plan_digests(wildcards):
    return file_digests(plan_paths(wildcards))


def simulated_estimate_files(wildcards):
    sizes = simulated_sizes(plan_sizes(wildcards))
    return expand(rules.analyse_answers.output, plan=wildcards.plan, size=sizes)


def all_power_files(wildcards):
    files = [*rules.tabulate_power.output, *rules.plot_power.output, *rules.report_power.output]
    return expand(files, plan=settings["power"])
