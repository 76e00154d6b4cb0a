"""This module reads one part of a file: a sheet, a file in a zip, or the only table."""

from dataclasses import dataclass, replace

from rankwright.options import ReadOptions
from rankwright.readers.account import Responses
from rankwright.readers.cleaning.finish import finish
from rankwright.readers.cleaning.respondents import count_skipped
from rankwright.readers.declared.asking import needs_roles
from rankwright.readers.declared.reading import proposals_with_roles
from rankwright.readers.declared.roles import checked
from rankwright.readers.filters import Filter
from rankwright.readers.guess.choose import choose, titles_of
from rankwright.readers.guess.complete import Settled, from_proposal, from_reading
from rankwright.readers.guess.orders import lacks_header
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene
from rankwright.readers.guess.unlisted import version_column
from rankwright.readers.layouts.forms import parse
from rankwright.readers.reading import Reading
from rankwright.readers.side_tables import table_in
from rankwright.readers.tables import qualtrics
from rankwright.readers.tables.design import ADDED, with_design
from rankwright.readers.tables.grid import Grid
from rankwright.readers.tables.product_fields import with_products
from rankwright.readers.tables.table import Table
from rankwright.readers.tables.tidy import table_of
from rankwright.readers.tables.workbook import refuse_uncalculated
from rankwright.readers.words import RESPONDENT, SUMMARY, TASK

_NOT_DESIGNED = (
    "--design needs answers such as MD_1_b or CBC_Random1, or a column 'task' and the positions "
    "picked in 'chosen', 'best' or 'worst'."
)


@dataclass(frozen=True)
class Part:
    """This holds one table with its possible readings.

    Attributes:
        scene: The table and the user's options.
        saved: The reading that the user gave, if any.
        proposals: The guessed readings, if none was given.
        has_header: Whether the table has a header.
        sheet: The part's name, if `--sheet` is needed to choose it.
        filter: The conditions of `--where`.
    """

    scene: Scene
    saved: Reading | None
    proposals: list[Proposal]
    has_header: bool
    sheet: str | None
    filter: Filter

    @property
    def is_likely(self) -> bool:
        return bool(self.saved) or any(
            proposal.strength > ProposalStrength.LAST_RESORT or not proposal.doubt
            for proposal in self.proposals
            if not proposal.needs_roles
        )

    @property
    def questions(self) -> list[str]:
        """Return the name by which `--question` can choose each question."""
        return titles_of(self.scene, self.proposals)

    def read(self, respondent_table: Table | None) -> Responses:
        reading, entries, weight_reason = self._settled(respondent_table)
        table = self.scene.table
        if respondent_table is not None and self.filter.on_people:
            table = self.filter.people_of(table, entries, reading, respondent_table)
            entries = parse(table, reading)
        responses = finish(
            entries, replace(reading, sheet=self.sheet), respondent_table, weight_reason
        )
        account = replace(
            responses.account,
            question=_text_of_question(table, reading),
            skipped=count_skipped(table, entries, reading),
            where=self.filter.plain,
        )
        return replace(responses, account=account)

    def _settled(self, respondent_table: Table | None) -> Settled:
        if self.saved:
            return from_reading(self.scene, self.saved, respondent_table)
        proposal = choose(self.scene, self.proposals)
        if proposal.needs_roles:
            raise needs_roles(self.scene.table, self.scene.options, proposal.doubt)
        proposal = replace(proposal, reading=replace(proposal.reading, header=self.has_header))
        settled = from_proposal(self.scene, proposal, respondent_table)
        is_designed = any(name.startswith(ADDED) for name in settled.reading.columns)
        if self.scene.options.design is not None and not is_designed:
            raise self.scene.table.error(_NOT_DESIGNED)
        return settled


def _text_of_question(table: Table, reading: Reading) -> str:
    answers = reading.with_roles(
        dict.fromkeys(["respondent", "weight", "covariates", "anchor", "prompt", "would_buy"], ())
    )
    texts = {column.question for name in answers.columns for column in table.called(name)} - {""}
    return texts.pop() if len(texts) == 1 else reading.question or ""


def part_of(
    grid: Grid,
    options: ReadOptions,
    saved: Reading | None,
    respondent_table: Table | None = None,
    is_alone: bool = True,
) -> Part:
    """Prepare a grid and propose readings for it. Raise an error if none is found."""
    table = table_of(grid, saved.header if saved else True)
    declared = Reading("", options.roles).columns
    names_a_header = any(map(table.called, [*options.columns, *declared]))
    has_header = saved.header if saved else names_a_header or not lacks_header(table)
    if not (saved or has_header):
        table = table_of(grid, has_header=False)
    table = replace(table, decimal=options.decimal)
    if grid.weight and not (options.weight or saved):
        options = replace(options, weight=grid.weight)
        note = f"The file itself names '{grid.weight}' as its weight. --weight none leaves it out."
        table = replace(table, notes=[*table.notes, note])
    if not options.keep_previews:
        table = qualtrics.without_trials(table)
    row_filter = Filter.of(options.where, table, respondent_table)
    table = with_products(row_filter.rows_of(table))
    # After filtering, such a column may hold 1 in every row, and be mistaken for an item.
    keys = RESPONDENT | TASK
    filtered_on = [
        condition.column.name
        for condition in row_filter.on_rows
        if not keys.match(condition.column.header) and condition.column.name not in declared
    ]
    options = replace(options, unused=[*options.unused, *filtered_on])
    if options.design is not None:
        named = {**(saved.roles if saved else {}), **options.roles}.get("version")
        guessed = None if saved else version_column(Scene(table, options))
        version = table.named(named[0]) if named else guessed
        table = with_design(table, table_in(options.design, options.encoding), version)
    scene = Scene(table, checked(options, table))
    sheet = options.sheet or (None if is_alone else grid.part)
    if saved:
        table.named(next(iter(saved.columns), table.columns[0].name))
        return Part(scene, saved, [], has_header, sheet, row_filter)
    refuse_uncalculated(
        table, [column for column in scene.free if not SUMMARY.occur_in(column.header)]
    )
    scene, proposals = proposals_with_roles(scene, has_header)
    if not proposals and options.design is not None:
        raise table.error(_NOT_DESIGNED)
    if not proposals:
        raise needs_roles(table, options)
    return Part(scene, None, proposals, has_header, sheet, row_filter)
