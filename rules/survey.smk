# These rules take a user's survey from its files to its report.
# The rules in the loop are generated from the questions in survey/answers.py.


rule read_survey:
    """Read the survey and its side tables, and match their keys."""
    input:
        survey_input_files,
        code=script_and_imports("read_survey", screening_modules),
    output:
        **stored_step_files(["survey", "reading"]),
    log:
        "logs/surveys/{survey}/read.log",
    benchmark:
        "logs/times/read_survey/{survey}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        settings=reading_settings,
        contents=survey_input_digests,
        software=READING_VERSIONS,
    script:
        "../scripts/read_survey.py"


for job_name, survey_job in SURVEY_JOBS.items():

    rule:
        """Answer some of the survey's questions."""
        name:
            job_name
        input:
            **stored_step_files(survey_job.takes),
            code=script_and_imports("answer_questions", *question_modules(survey_job)),
            # Only `code` is imported ahead, and most surveys need few of these.
            methods=script_and_imports("answer_questions", *method_modules(survey_job)),
        output:
            **stored_step_files(survey_job.stores),
        log:
            f"logs/surveys/{{survey}}/{job_name}.log",
        benchmark:
            f"logs/times/{job_name}/{{survey}}.tsv"
        conda:
            "../envs/rankwright.yaml"
        resources:
            mem_mb=4000,
            runtime=30,
        params:
            settings=settings_taken_by(survey_job),
            software=COMPUTING_VERSIONS,
        script:
            "../scripts/answer_questions.py"


rule export_survey:
    """Write the survey's tables, summary and model."""
    input:
        **stored_step_files(STORED),
        code=script_and_imports("export_survey", *QUESTION_MODULES),
    output:
        expand("results/surveys/{{survey}}/{name}", name=EXPORTED_FILES),
    log:
        "logs/surveys/{survey}/export.log",
    benchmark:
        "logs/times/export_survey/{survey}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/export_survey.py"


rule report_survey:
    """Write the survey's report and its slides."""
    input:
        **stored_step_files(STORED),
        templates=TEMPLATES,
        code=script_and_imports("report_survey", *QUESTION_MODULES),
    output:
        slides="results/surveys/{survey}/slides.pptx",
        page=report(
            "results/surveys/{survey}/report.html",
            caption="captions/survey.rst",
            category="Reports",
        ),
    log:
        "logs/surveys/{survey}/report.log",
    benchmark:
        "logs/times/report_survey/{survey}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        seed=SEED,
        title=survey_title,
        software=WRITING_VERSIONS,
    script:
        "../scripts/report_survey.py"


rule draw_survey_charts:
    """Save the report's charts as PNG and SVG files."""
    input:
        **stored_step_files(STORED),
        code=script_and_imports("draw_survey_charts", *QUESTION_MODULES),
    output:
        directory(f"results/surveys/{{survey}}/{CHARTS}"),
    log:
        "logs/surveys/{survey}/charts.log",
    benchmark:
        "logs/times/draw_survey_charts/{survey}.tsv"
    # This is the longest of the last steps, so it starts first and the others run beside it.
    priority: 1
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        software=WRITING_VERSIONS,
    script:
        "../scripts/draw_survey_charts.py"


rule report_study:
    """Write one report, one set of slides and one workbook for several questions."""
    input:
        steps=study_step_files,
        templates=TEMPLATES,
        code=script_and_imports("report_study", *QUESTION_MODULES),
    output:
        workbook="results/surveys/{study}/tables.xlsx",
        slides="results/surveys/{study}/slides.pptx",
        page=report(
            "results/surveys/{study}/report.html",
            caption="captions/survey.rst",
            category="Reports",
        ),
    log:
        "logs/surveys/{study}/study.log",
    benchmark:
        "logs/times/report_study/{study}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        seed=SEED,
        title=survey_title,
        folders=study_question_folders,
        software=WRITING_VERSIONS,
    script:
        "../scripts/report_study.py"
