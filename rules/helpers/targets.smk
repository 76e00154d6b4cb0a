# Input functions for the named targets.
# Snakemake does not remake a deleted file while everything made from it is up to date.
# So each target asks for all its files, and not only for its report.


def all_ordering_files(full):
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


def all_label_ranking_files(full):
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


def all_survey_files(wildcards):
    files = [
        *stored_step_files(STORED).values(),
        *rules.export_survey.output,
        *rules.report_survey.output,
    ]
    files += rules.draw_survey_charts.output
    return [*expand(files, survey=SURVEYS), *expand(rules.report_study.output, study=STUDIES)]


def target_files(page, wildcards):
    """Return all the files of the target whose report is in the folder `page` under results/."""
    full = page if page == "full/" else ""
    files = [*section_files(page), *expand(rules.assemble_report.output, page=page)]
    if "ordering" in PAGES[page]:
        files += all_ordering_files(full)
    if "label_ranking" in PAGES[page]:
        files += all_label_ranking_files(full)
    if "surveys" in PAGES[page]:
        files += all_survey_files(wildcards)
    if "benchmark" in PAGES[page]:
        files += rules.benchmark_section.output
    return sorted(set(map(str, files)))


def default_target_files(wildcards):
    return target_files("", wildcards)


def ordering_target_files(wildcards):
    return target_files("ordering/", wildcards)


def label_ranking_target_files(wildcards):
    return target_files("label_ranking/", wildcards)


def full_target_files(wildcards):
    return target_files("full/", wildcards)


def benchmark_target_files(wildcards):
    return target_files("benchmark/", wildcards)
