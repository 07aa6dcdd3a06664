"""From a table as it was found to the dataset that an algorithm runs on."""

from dataclasses import replace
from typing import Any

import numpy as np

from clusterreel.data import notes
from clusterreel.data.choice import (
    Choice,
    asked_columns,
    choose,
    column_names,
    find_column,
    named_columns,
    require_numbers,
)
from clusterreel.data.dataset import Dataset, Needs
from clusterreel.data.forms import Form, Glyphs
from clusterreel.data.given_labels import GivenLabels, unlabelled_rows
from clusterreel.data.glyphs import pixel_columns
from clusterreel.data.matrices import matrix_in
from clusterreel.data.no_data import without_codes
from clusterreel.data.notation import NO_CODES, missing_numbers
from clusterreel.data.preparing import about_metric, about_steps, preparation_of, require_directions
from clusterreel.data.series import curves_in
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Column, Table, Texts
from clusterreel.data.totals import total_rows
from clusterreel.data.truth_and_weights import (
    all_weightless,
    checked_weights,
    classes,
    descriptor,
    given_column,
    names_a_column,
    weighed_rows,
    weightless_rows,
)
from clusterreel.data.values import Values, check_magnitudes, gather, gather_filled, is_present
from clusterreel.data.wording import counted, quoted
from clusterreel.errors import InputError
from clusterreel.words import Phrase


def assemble(table: Table, needs: Needs, settings: DataSettings) -> Dataset:
    names = column_names(table)
    codes = missing_numbers(settings.missing)
    reserved: dict[int, str] = {}

    def reserve(option: str, given: Any) -> tuple[Column | None, str | None]:
        if not names_a_column(given):
            return None if given is None else given_column(option, given, table.rows), None
        position = find_column(option, given, names)
        reserved[position] = option
        return table.columns[position], names[position]

    named = _index_called(settings.names, table, names) or reserve("names", settings.names)[0]
    described = named_columns("describe", settings.describe, names)
    # Text is left out anyway, and may still serve as the id of labels.csv.
    reserved = {i: why for i, why in reserved.items() if not table.columns[i].kind}
    reserved |= {i: "describe" for i in described if not table.columns[i].kind}
    truth, _ = reserve("truth", settings.truth)
    labellings = [reserve("labels", asked)[0] for asked in needs.labels]
    given = [classes(column, None, settings.missing) for column in labellings if column]
    weights, weights_name = reserve("weights", needs.weights)
    weighed = weighed_rows(weights) if weights else None
    if weights and weights_name:
        require_numbers(weights, weights_name)
        weighed = is_present(np.asarray(weights.numbers), codes)

    wanted, excluded = asked_columns(names, settings)
    form: Form | None = Glyphs(*settings.glyphs) if settings.glyphs else table.photo
    if isinstance(form, Glyphs):
        wanted = pixel_columns(form, table, names, wanted, {*reserved, *excluded})
    gathered = gather_filled if settings.impute else gather

    def select(table: Table) -> tuple[Choice, list[Phrase], Values]:
        choice = choose(table, names, wanted, reserved, needs.one_column, codes, excluded)
        unwanted = [*total_rows(table, choice.features), *weightless_rows(weights)]
        unwanted += unlabelled_rows([rows for rows, _ in given])
        values = gathered(table, choice.features, codes, weighed, [rows for rows, _ in unwanted])
        if values is None and weights and weights.numbers is not None and not weights.numbers.any():
            raise all_weightless()
        if values is None:
            raise _no_complete_row(table, choice.features, names, codes)
        return choice, [note for _, note in unwanted], values

    matrix = None
    if settings.metric == "precomputed" or not (settings.metric or needs.one_column or form):
        offered = wanted or [i for i in range(len(names)) if i not in (*reserved, *excluded)]
        matrix = matrix_in(table, names, offered, asked=settings.metric is not None)
    if matrix:
        (features, values), row_notes = matrix, list[Phrase]()
        choice = choose(table, names, features, reserved, needs.one_column, codes, excluded)
        if not choice.identifier and features[0] == 1 and 0 in offered:
            choice = replace(choice, identifier=table.columns[0])
    else:
        # Codes lie at the ends of a column's range, which copying the values gives for nothing.
        choice, row_notes, values = select(table)
        missing = (NO_CODES,) if form else settings.missing  # 99 and 255 are shades like any other
        cleared = without_codes(table, choice.features, values, names, missing, codes)
        if cleared is not table:
            choice, row_notes, values = select(table := cleared)
    columns = tuple(names[i] for i in choice.features)
    check_magnitudes(values, columns, settings.scale != "none")
    preparation = preparation_of(values, names, choice.features, settings, needs, bool(matrix))
    if table.photo and (choice.features != [*range(len(names))] or truth):
        form = None  # a picture's film needs whole colours, and has no place for known classes
    elif not (form or matrix):
        form = curves_in(columns, values.matrix)

    truth_codes, truth_names = (
        classes(truth, values.used, settings.missing) if truth else (None, ())
    )
    identifier = choice.identifier or (named if names_a_column(settings.names) else None)
    data = Dataset(
        values.matrix,
        columns,
        preparation=preparation,
        used=values.used,
        weights=checked_weights(weights, values.used) if weights else None,
        weights_column=weights_name and str(needs.weights),
        truth=truth_codes,
        truth_names=truth_names,
        id_column=((identifier.header or "").strip() or "id") if identifier else None,
        ids=Texts(identifier.cells) if identifier else None,
        names=Texts(named.cells) if named else None,
        descriptors=tuple(descriptor(table.columns[i], names[i], settings) for i in described),
        form=form,
        given=tuple(
            GivenLabels.of(asked, rows if values.used is None else rows[values.used], called)
            for asked, (rows, called) in zip(needs.labels, given, strict=True)
        ),
        notes=(
            *table.notes,
            *notes.about_columns(table, choice, columns, preparation),
            *row_notes,
            *(
                notes.about_pixels(table.photo, values)
                if table.photo
                else notes.about_values(values, columns, preparation, not settings.glyphs)
            ),
            *about_steps(preparation, columns),
            *about_metric(preparation.metric, settings, columns),
        ),
        settings=settings.recorded(),
    )
    require_directions(data)
    return data


def _index_called(given: Any, table: Table, names: list[str]) -> Column | None:
    """Row names that are no column answer to their own name, and to "index"."""
    if table.index and isinstance(given, str) and given not in names:
        return table.index if given in (table.index.header, "index") else None
    return None


def _no_complete_row(
    table: Table, features: list[int], names: list[str], codes: list[float]
) -> InputError:
    filled = {i: is_present(np.asarray(table.columns[i].numbers), codes).sum() for i in features}
    worst = min(filled, key=filled.__getitem__)
    return InputError(
        f"Every row has a missing or infinite value: {quoted(names[worst])} has a number in "
        f"{filled[worst]:,} of {counted(table.rows, 'row')}. Choose fuller --columns."
    )
