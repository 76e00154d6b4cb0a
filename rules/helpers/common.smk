# Loads and checks the config, and defines what every rules file needs.

import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(workflow.basedir)
if (ROOT / "src").is_dir():
    sys.path.insert(0, str(ROOT / "src"))

from rankwright.errors import RankwrightError
from rankwright.workflow.config import load_settings
from rankwright.workflow.environment import lift_idle_rate_limit, prepare_environment, require_slurm
from rankwright.workflow.stale import delete_damaged_steps
from rankwright.workflow.warm_start import WarmStart


@contextmanager
def exit_on_user_error():
    """Report a user's mistake in one line, without a traceback, and stop."""
    try:
        yield
    except (RankwrightError, OSError) as error:
        sys.exit(f"rankwright: {error}")


prepare_environment(ROOT)
with exit_on_user_error():
    settings = load_settings(ROOT / "config", config)
    if settings["sushi"] and not Path(settings["sushi"]).exists():
        raise RankwrightError(f"The SUSHI folder or zip {settings['sushi']} does not exist.")

delete_damaged_steps(Path("results"))

SEED = settings["seed"]
WARM_START = WarmStart()

# Label ranking has the longest jobs. They start first, so that no core sits idle at the end.
COMPILE_PRIORITY, PREPARE_PRIORITY, FIT_PRIORITY = 3, 2, 1


def check_before_running():
    """Run the checks that are too slow for each parse of the Snakefile, or useless in a dry run."""
    with exit_on_user_error():
        require_slurm()
        if settings["sushi"]:
            from rankwright.papers.sushi import read_sushi

            read_sushi(settings["sushi"])
