# Snakemake leaves a deleted file deleted while all that follows from it is up to date.
# So the named targets ask for every artifact, and not for the report alone.


def ordering_artifacts(full):
    files = list(rules.judge_ordering.input.predictions)
    files += expand(rules.tabulate_ordering.output, number=EXAMPLE_TABLES)
    files += rules.judge_ordering.output
    files += rules.plot_ordering.output
    files += sensitivity_files("ordering", PLAN.ordering_choices(full))
    if PLAN.has_source("sushi", full):
        files += rules.tabulate_sushi.input.cases
        files += rules.tabulate_sushi.input.draws
        files += rules.tabulate_sushi.input.subsets
        files += rules.weigh_sushi_attributes.output
        files += rules.tabulate_sushi.output
    return files


def label_ranking_artifacts(full):
    jobs = PLAN.ranker_jobs(full)
    tasks = [task for task in TASKS if PLAN.task_jobs(task, full)]
    mapped = PLAN.mapped_datasets(full)
    folders = {job.folder for job in jobs}
    return [
        *expand("results/label_ranking/data/{folder}.npz", folder=folders),
        *fold_files(jobs),
        *cluster_files(mapped, "csv"),
        *cluster_files(mapped, "npz"),
        *expand(rules.plot_clusters.output, dataset=mapped),
        *sensitivity_files("label_ranking", PLAN.ranker_choices(full)),
        *expand(rules.collect_label_ranking.output, full=full),
        *expand(rules.test_label_ranking.output, full=full),
        *expand(rules.tabulate_label_ranking.output, full=full),
        *expand(rules.tabulate_task.output, full=full, task=tasks),
        *expand(rules.plot_label_ranking.output, full=full),
    ]


def survey_artifacts(wildcards=None):
    files = [*stored(STORED).values(), *rules.export_survey.output, *rules.report_survey.output]
    files += rules.draw_survey_charts.output
    return [*expand(files, survey=SURVEYS), *expand(rules.report_study.output, study=STUDIES)]


def artifacts(page):
    """The input function of the target whose page is in this folder."""
    full = page if page == "full/" else ""

    def every_artifact(wildcards):
        files = [*sections_of(page), *expand(rules.assemble_report.output, page=page)]
        if "ordering" in PAGES[page]:
            files += ordering_artifacts(full)
        if "label_ranking" in PAGES[page]:
            files += label_ranking_artifacts(full)
        if "surveys" in PAGES[page]:
            files += survey_artifacts()
        if "benchmark" in PAGES[page]:
            files += rules.benchmark_section.output
        return sorted(set(map(str, files)))

    return every_artifact
