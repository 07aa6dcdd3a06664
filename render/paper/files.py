"""The LaTeX and BibTeX files of a run."""

from collections.abc import Mapping, Sequence

from clusterreel.algorithms.core.run import Run
from clusterreel.render.paper.latex import document, escaped
from clusterreel.render.paper.macros import numbers_tex
from clusterreel.render.paper.methods import Methods
from clusterreel.render.paper.references import WORKS, bibtex, cite_key
from clusterreel.render.paper.tables import Sheet
from clusterreel.words import Words


def latex_files(run: Run, sheets: Mapping[str, Sheet], words: Words) -> dict[str, str]:
    return {
        "numbers.tex": numbers_tex(run, words),
        "methods.tex": document(Methods.of(run, words).lines(escaped, _cite)),
        # BibTeX refuses a repeated entry, so any one lesson's file serves a whole paper.
        "references.bib": bibtex(WORKS),
        **{f"tables/{name}.tex": sheet.latex() for name, sheet in sheets.items()},
    }


def _cite(works: Sequence[str]) -> str:
    return rf"~\cite{{{','.join(map(cite_key, works))}}}"
