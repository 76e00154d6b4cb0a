# A user's survey, from its files to its report. The rules between follow from survey/answers.py.


rule read_survey:
    """Read the survey and its side tables, and match their keys."""
    input:
        lambda wildcards: exports(survey_paths(wildcards)),
        code=sources("read_survey", screening_modules),
    output:
        **stored(["survey", "reading"]),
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
        contents=lambda wildcards: contents(survey_paths(wildcards)),
        software=READING,
    script:
        "../scripts/read_survey.py"


for job_name, survey_job in SURVEY_JOBS.items():

    rule:
        """Answer some of the survey's questions."""
        name:
            job_name
        input:
            **stored(survey_job.takes),
            code=sources("answer_questions", *modules_for(survey_job)),
        output:
            **stored(survey_job.stores),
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
            settings=settings_for(survey_job),
            software=COMPUTING,
        script:
            "../scripts/answer_questions.py"


rule export_survey:
    """The tables, the summary and the model."""
    input:
        **stored(STORED),
        code=sources("export_survey", *SHOWING),
    output:
        expand("results/surveys/{{survey}}/{name}", name=SURVEY_FILES[:-1]),
    log:
        "logs/surveys/{survey}/export.log",
    benchmark:
        "logs/times/export_survey/{survey}.tsv"
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        software=WRITING,
    script:
        "../scripts/export_survey.py"


rule report_survey:
    """The analyst's report."""
    input:
        **stored(STORED),
        templates=TEMPLATES,
        code=sources("report_survey", *SHOWING),
    output:
        report(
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
        software=WRITING,
    script:
        "../scripts/report_survey.py"


rule draw_survey_charts:
    """The report's charts as PNG and SVG files."""
    input:
        **stored(STORED),
        code=sources("draw_survey_charts", *SHOWING),
    output:
        directory(f"results/surveys/{{survey}}/{CHARTS}"),
    log:
        "logs/surveys/{survey}/charts.log",
    benchmark:
        "logs/times/draw_survey_charts/{survey}.tsv"
    # It is the longest of the last steps, so the others run beside it.
    priority: 1
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=4000,
    params:
        software=WRITING,
    script:
        "../scripts/draw_survey_charts.py"


rule report_study:
    """One report and one workbook for several questions."""
    input:
        steps=study_steps,
        templates=TEMPLATES,
        code=sources("report_study", *SHOWING),
    output:
        workbook="results/surveys/{study}/tables.xlsx",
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
        folders=lambda wildcards: list(STUDIES[wildcards.study]),
        software=WRITING,
    script:
        "../scripts/report_study.py"
