import os
import subprocess
import sys

FIT = """
import rankwright.label_ranking.trees.growing
from rankwright.label_ranking.clustering.svm import _add
print(type(_add._cache).__name__)
"""


def test_the_kernels_load_where_no_cache_can_be_kept():
    """numba may only cache in a folder that the user names, and none is named."""
    environment = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    environment.pop("NUMBA_CACHE_DIR", None)
    done = subprocess.run(
        [sys.executable, "-c", FIT], env=environment, capture_output=True, text=True
    )
    assert done.stdout == "NullCache\n", done.stderr
