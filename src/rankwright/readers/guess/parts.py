"""One table of a file, with the readings that it may have."""

from dataclasses import dataclass, replace

from rankwright.options import ReadOptions
from rankwright.readers.account import Responses
from rankwright.readers.cleaning.finish import finish
from rankwright.readers.cleaning.respondents import count_skipped
from rankwright.readers.doubts import Doubt
from rankwright.readers.filters import Filter
from rankwright.readers.guess.choose import choose, nothing_found, proposals_for, titles_of
from rankwright.readers.guess.complete import Settled, from_proposal, from_reading
from rankwright.readers.guess.orders import lacks_header
from rankwright.readers.guess.proposal import Proposal, ProposalStrength, Scene
from rankwright.readers.guess.unlisted import version_column
from rankwright.readers.layouts.forms import parse
from rankwright.readers.reading import Reading
from rankwright.readers.side_tables import side_table
from rankwright.readers.tables import qualtrics
from rankwright.readers.tables.design import ADDED, with_design
from rankwright.readers.tables.grid import Grid
from rankwright.readers.tables.product_fields import with_products
from rankwright.readers.tables.table import Table
from rankwright.readers.tables.tidy import table_of
from rankwright.readers.tables.workbook import refuse_uncalculated
from rankwright.readers.words import RESPONDENT, SUMMARY, TASK


@dataclass(frozen=True)
class Part:
    """It has a `saved` reading, or else `proposals`. `sheet` is its name, if it needs one."""

    scene: Scene
    saved: Reading | None
    proposals: list[Proposal]
    has_header: bool
    sheet: str | None
    filter: Filter

    @property
    def is_likely(self) -> bool:
        return bool(self.saved) or any(
            own.strength > ProposalStrength.LAST_RESORT or not own.doubt for own in self.proposals
        )

    @property
    def questions(self) -> list[str]:
        """What `--question` may call each."""
        return titles_of(self.scene, self.proposals)

    def read(self, beside: Table | None) -> Responses:
        reading, entries, why_kind = self._settled(beside)
        table = self.scene.table
        if beside is not None and self.filter.on_people:
            table = self.filter.people_of(table, entries, reading, beside)
            entries = parse(table, reading)
        responses = finish(entries, replace(reading, sheet=self.sheet), beside, why_kind)
        account = replace(
            responses.account,
            question=_text_of_question(table, reading),
            skipped=count_skipped(table, entries, reading),
            where=self.filter.plain,
        )
        return replace(responses, account=account)

    def _settled(self, beside: Table | None) -> Settled:
        if self.saved:
            return from_reading(self.scene, self.saved, beside)
        proposal = choose(self.scene, self.proposals)
        proposal = replace(proposal, reading=replace(proposal.reading, header=self.has_header))
        settled = from_proposal(self.scene, proposal, beside)
        is_designed = any(name.startswith(ADDED) for name in settled.reading.columns)
        if self.scene.options.design is not None and not is_designed:
            raise self.scene.table.error("--design needs answers such as MD_1_b or CBC_Random1.")
        return settled


def _text_of_question(table: Table, reading: Reading) -> str:
    answers = reading.with_roles(
        dict.fromkeys(["respondent", "weight", "covariates", "anchor"], ())
    )
    texts = {column.question for name in answers.columns for column in table.called(name)} - {""}
    return texts.pop() if len(texts) == 1 else reading.question or ""


def part_of(
    grid: Grid,
    options: ReadOptions,
    saved: Reading | None,
    beside: Table | None = None,
    is_alone: bool = True,
) -> Part:
    """Refuses a table that has no reading at all. `beside` is the table of respondents."""
    table = table_of(grid, saved.header if saved else True)
    names_a_header = any(map(table.called, options.columns))
    has_header = saved.header if saved else names_a_header or not lacks_header(table)
    if not (saved or has_header):
        table = table_of(grid, has_header=False)
    if not options.keep_previews:
        table = qualtrics.without_trials(table)
    chosen = Filter.of(options.where, table, beside)
    table = with_products(chosen.rows_of(table))
    # A column that holds 1 in every row that is left would pass for an item.
    keys = RESPONDENT | TASK
    idle = [own.column.name for own in chosen.on_rows if not keys.match(own.column.header)]
    options = replace(options, unused=[*options.unused, *idle])
    if options.design is not None:
        named = [table.named(name) for name in saved.roles.get("version", ())] if saved else []
        version = next(iter(named), None) if saved else version_column(Scene(table, options))
        table = with_design(table, side_table(options.design, options.encoding), version)
    scene = Scene(table, options)
    sheet = options.sheet or (None if is_alone else grid.part)
    if saved:
        table.named(next(iter(saved.columns), table.columns[0].name))
        return Part(scene, saved, [], has_header, sheet, chosen)
    refuse_uncalculated(table, [own for own in scene.free if not SUMMARY.occur_in(own.header)])
    proposals = proposals_for(scene, has_header)
    if not proposals:
        raise Doubt(" ".join([str(nothing_found(scene)), *grid.notes]))
    return Part(scene, None, proposals, has_header, sheet, chosen)
