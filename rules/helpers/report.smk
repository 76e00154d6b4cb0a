# What each target's page shows.

from snakemake import __version__ as SNAKEMAKE_VERSION

# For each page's folder under results/, the parts that it shows.
PAGES = {
    "": ["ordering", "label_ranking", "surveys"],
    "full/": ["ordering", "label_ranking", "surveys"],
    "ordering/": ["ordering"],
    "label_ranking/": ["label_ranking"],
    "benchmark/": ["benchmark"],
}


def sections_of(page):
    folder = "results/full" if page == "full/" else "results"
    return [f"{folder}/{part}/section.json" for part in PAGES[page] if part != "surveys"]


def page_sections(wildcards):
    return sections_of(wildcards.page)


def page_surveys(wildcards):
    surveys = CONFIGURED if "surveys" in PAGES[wildcards.page] else []
    return expand(rules.report_survey.output, survey=surveys)
