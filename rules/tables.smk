# Each published table has a target, which runs only what that table needs and prints it.


rule table3:
    """Print a published table beside ours."""
    input:
        **table_files("results/ordering/tables/table3"),
    log:
        "logs/tables/table3.log",
    localrule: True
    conda:
        "../envs/rankwright.yaml"
    shell:
        "cat {input.text:q} 2> {log:q}"


use rule table3 as table4 with:
    input:
        **table_files("results/ordering/tables/table4"),
    log:
        "logs/tables/table4.log",


use rule table3 as table5 with:
    input:
        **table_files("results/ordering/tables/table5"),
    log:
        "logs/tables/table5.log",


use rule table3 as table6 with:
    input:
        **table_files("results/ordering/tables/table6"),
    log:
        "logs/tables/table6.log",


use rule table3 as table7 with:
    input:
        **table_files("results/ordering/tables/table7"),
    log:
        "logs/tables/table7.log",


use rule table3 as table9 with:
    input:
        **table_files("results/ordering/tables/table9"),
    log:
        "logs/tables/table9.log",


use rule table3 as clustering_table with:
    input:
        **table_files("results/full/label_ranking/tables/clustering_table"),
    log:
        "logs/tables/clustering_table.log",


use rule table3 as prediction_table with:
    input:
        **table_files("results/full/label_ranking/tables/prediction_table"),
    log:
        "logs/tables/prediction_table.log",
