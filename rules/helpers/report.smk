# Input functions that say what each target's report shows.

from snakemake import __version__ as SNAKEMAKE_VERSION

# The parts that each report shows, by the report's folder under results/.
PAGES = {
    "": ["ordering", "label_ranking", "surveys"],
    "full/": ["ordering", "label_ranking", "surveys"],
    "ordering/": ["ordering"],
    "label_ranking/": ["label_ranking"],
    "benchmark/": ["benchmark"],
}


def section_files(page):
    folder = "results/full" if page == "full/" else "results"
    return [f"{folder}/{part}/section.json" for part in PAGES[page] if part != "surveys"]


def page_section_files(wildcards):
    return section_files(wildcards.page)


def page_survey_reports(wildcards):
    surveys = CONFIGURED_SURVEYS if "surveys" in PAGES[wildcards.page] else []
    return expand(rules.report_survey.output.page, survey=surveys)
