"""A Snakemake user must be able to read a rule by itself.

So rules take named input functions and not lambdas, and plain values and not their `repr()`.
"""

import re

import pytest


@pytest.mark.parametrize("pattern", [r"\blambda\b", r"\brepr\("])
def test_no_rule_file_holds_a_lambda_or_a_repr(root, pattern):
    rule_files = list(root.glob("rules/**/*.smk"))
    assert rule_files
    offending_lines = [
        f"{path.relative_to(root)}, line {number}"
        for path in [root / "Snakefile", *rule_files]
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if re.search(pattern, line)
    ]
    assert offending_lines == []
