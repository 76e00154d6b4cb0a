# Snakemake leaves a deleted file deleted while all that follows from it is up to date.
# So the named targets ask for every artifact, and not for the report alone.


def ordering_artifacts():
    replicates, files = range(settings["replicates"]), []
    for method in CHOSEN_ORDERING:
        files += expand(rules.evaluate_ordering.output, replicate=replicates, method=method)
        for noise, level in noise_settings(method):
            setting = {"replicate": replicates, "noise": noise, "level": level}
            source = rules.generate_examples if noise == "none" else rules.add_noise
            files += expand(
                [*source.output, *rules.train_ordering.output], method=method, **setting
            )
    for step in (rules.collect_ordering, rules.test_ordering, rules.tabulate_ordering):
        files += step.output
    if with_sushi():
        files += [*rules.tabulate_sushi.output, *rules.tabulate_sushi.input.cases]
        files += [*rules.tabulate_sushi.input.subsets, *rules.weigh_sushi_attributes.output]
    return [*files, *rules.plot_ordering.output]


def label_ranking_artifacts():
    files = [fold_losses(*run) for run in runs()]
    for reading, dataset in {(reading, dataset) for reading, dataset, _ in runs()}:
        folder = reading if dataset in KEBI else "slides"
        arrays = [*rules.delete_labels.input, *rules.delete_labels.output]
        files += expand(arrays, reading=folder, dataset=dataset)
    maps = [*rules.fit_clusters.output, *rules.plot_clusters.output]
    files += expand(maps, dataset=mapped(), method=CLUSTERERS)
    for step in (rules.collect_label_ranking, rules.test_label_ranking, rules.plot_label_ranking):
        files += step.output
    return [*files, *rules.tabulate_label_ranking.output]


def survey_artifacts(wildcards=None):
    return expand([*rules.report_survey.input, *rules.report_survey.output], survey=SURVEYS)


def every_artifact(wildcards):
    of_part = {
        "ordering": ordering_artifacts,
        "label_ranking": label_ranking_artifacts,
        "surveys": survey_artifacts,
        "benchmark": lambda: rules.benchmark_section.output,
    }
    files = [file for part in parts() for file in of_part[part]()]
    return sorted(set(map(str, [*files, *rules.assemble_report.output])))
