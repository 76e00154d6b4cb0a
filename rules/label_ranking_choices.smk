# The other sensible readings of what the paper on clustering leaves open.


rule vary_label_ranking:
    """One method under every reading of one choice, on the main run's folds."""
    input:
        data=choice_data_files,
        main=choice_fold_files,
        reread=reread_files,
        published=published("label_ranking"),
        code=sources("vary_label_ranking", ranker_choice_modules),
    output:
        "results/label_ranking/sensitivity/{choice}/{method}.csv",
    log:
        "logs/label_ranking/vary/{choice}/{method}.log",
    benchmark:
        "logs/times/vary_label_ranking/{method}/{choice}.tsv"
    priority: BEFORE_FITS
    conda:
        "../envs/rankwright.yaml"
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        seed=SEED,
        paper=PAPERS["label_ranking"].key,
        entry=plain(ranker_entry),
        name=method_name,
        protocol=ranker_protocol,
        choice=plain(ranker_choice),
        offered=choice_settings,
        loaders=choice_loaders,
        software=COMPUTING,
    script:
        "../scripts/vary_label_ranking.py"
