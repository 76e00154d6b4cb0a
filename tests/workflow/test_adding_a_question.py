"""This test follows docs/adding-a-question.md to the letter, in a copy of the project."""

import os
import re
import subprocess
import sys

import pandas as pd

STEPS = re.compile(r"(Save|Add) this .*?`(src/[^`]+)`.*?```\w+\n(.*?)```", re.DOTALL)


def test_three_files_give_a_rule_a_table_a_sheet_and_a_section(checkout, root, write):
    project = checkout()
    steps = STEPS.findall((root / "docs/adding-a-question.md").read_text(encoding="utf-8"))
    assert len(steps) == 3
    for verb, name, text in steps:
        file = project.folder / name
        if verb == "Add":
            text = file.read_text().replace("    @property\n", f"{text}\n    @property\n")
        file.write_text(text)
    survey = write("first,second,third\n" + "tea,milk,soda\n" * 15 + "soda,tea,\n" * 5)

    config = f"surveys={{few: {{file: {survey}, unranked: not-shown}}}}"
    printed = project.run("surveys", "-c2", "--config", config)
    out = project.folder / "results/surveys/few"
    table = pd.read_csv(out / "lengths.csv")
    assert "rule count_lengths:" in printed
    assert table.to_numpy().tolist() == [[2, 0.25], [3, 0.75]]
    assert pd.read_excel(out / "tables.xlsx", "lengths").equals(table)
    assert "3 items: 75% of the rankings" in (out / "report.html").read_text(encoding="utf-8")

    analysis = f"rankwright.analyze({str(survey)!r}, unranked='not-shown')"
    asking = f"import rankwright; print({analysis}.lengths.share.max())"
    environment = os.environ | {"PYTHONPATH": str(project.folder / "src")}
    assert subprocess.check_output([sys.executable, "-c", asking], env=environment) == b"0.75\n"
