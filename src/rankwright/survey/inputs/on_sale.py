"""This module adds the market of `--products` to a survey."""

from dataclasses import replace

from rankwright.errors import RankwrightError
from rankwright.options import InputOptions
from rankwright.survey.data import Survey
from rankwright.survey.products.market import NO_MARKET
from rankwright.survey.products.product_table import MOST_CURVES, read_products


def with_products_on_sale(survey: Survey, options: InputOptions, notes: list[str]) -> Survey:
    if options.products is None:
        return survey
    if "market" not in survey.kinds:
        raise RankwrightError(f"{NO_MARKET} Leave out --products.")
    coding = survey.as_products().coding_without_position
    products, on_unused = read_products(
        options.products, coding, MOST_CURVES, options.encoding, is_real=True
    )
    notes += on_unused
    return replace(survey, on_sale=products)
