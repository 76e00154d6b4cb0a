# The paper on clustering leaves some choices open. This rule tries other readings of each.


rule vary_label_ranking:
    """Run one method under every reading of one open choice, on the main run's folds."""
    input:
        data=choice_data_files,
        main=choice_main_run_files,
        reread=reloaded_source_files,
        published=published_file("label_ranking"),
        code=script_and_imports("vary_label_ranking", ranker_choice_modules),
    output:
        "results/label_ranking/sensitivity/{choice}/{method}.csv",
    log:
        "logs/label_ranking/vary/{choice}/{method}.log",
    benchmark:
        "logs/times/vary_label_ranking/{method}/{choice}.tsv"
    priority: PREPARE_PRIORITY
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        seed=SEED,
        paper=PAPERS["label_ranking"].key,
        entry=ranker_entry_fields,
        name=method_name,
        protocol=ranker_protocol,
        choice=ranker_choice_fields,
        offered=choice_settings,
        loaders=choice_loaders,
        software=COMPUTING_VERSIONS,
    script:
        "../scripts/vary_label_ranking.py"
