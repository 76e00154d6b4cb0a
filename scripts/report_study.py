"""One report, one set of slides and one workbook for several questions of a file."""

from pathlib import Path

from rankwright.report.survey_files import write_study_report
from rankwright.survey.privacy.results import Results
from rankwright.survey.study import write_study_workbook
from rankwright.workflow.job import begin
from rankwright.workflow.survey_jobs import load_answers

begin(snakemake)
params = snakemake.params
steps = list(map(Path, snakemake.input.steps))
study = {
    folder: Results(
        load_answers((path.stem, str(path)) for path in steps if path.parts[-3] == folder)
    )
    for folder in params.folders
}
write_study_workbook(snakemake.output.workbook, list(study.values()))
write_study_report(study, Path(snakemake.output.page).parent, params.title, params.seed)
