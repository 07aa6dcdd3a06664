"""The works that a methods paragraph may cite."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

_JRSS = "Journal of the Royal Statistical Society, Series B"


class Work(NamedTuple):
    short: str  # as running text names it
    kind: str
    fields: Mapping[str, object]  # in BibTeX's own notation


def _article(
    short: str, author: str, title: str, journal: str, issue: tuple[int, ...], pages: str, doi: str
) -> Work:
    """`issue` is the volume, and the number if it has one."""
    fields = {"author": author, "title": title, "journal": journal, "year": short[-4:]}
    numbers = dict(zip(("volume", "number"), issue, strict=False))
    return Work(short, "article", {**fields, **numbers, "pages": pages, "doi": doi})


def _talk(short: str, author: str, title: str, book: str, pages: str, **more: str) -> Work:
    fields = {"author": author, "title": title, "booktitle": book, "year": short[-4:]}
    return Work(short, "inproceedings", {**fields, "pages": pages, **more})


WORKS = frozendict(
    arthur2007=_talk(
        "Arthur & Vassilvitskii, 2007",
        "Arthur, D. and Vassilvitskii, S.",
        "{k-means++}: The advantages of careful seeding",
        "Proceedings of the Eighteenth Annual ACM-SIAM Symposium on Discrete Algorithms",
        "1027--1035",
    ),
    campello2013=_talk(
        "Campello et al., 2013",
        "Campello, R. J. G. B. and Moulavi, D. and Sander, J.",
        "Density-based clustering based on hierarchical density estimates",
        "Advances in Knowledge Discovery and Data Mining (PAKDD 2013)",
        "160--172",
        doi="10.1007/978-3-642-37456-2_14",
    ),
    dempster1977=_article(
        "Dempster et al., 1977",
        "Dempster, A. P. and Laird, N. M. and Rubin, D. B.",
        "Maximum likelihood from incomplete data via the {EM} algorithm",
        _JRSS,
        (39, 1),
        "1--38",
        "10.1111/j.2517-6161.1977.tb01600.x",
    ),
    ester1996=_talk(
        "Ester et al., 1996",
        "Ester, M. and Kriegel, H.-P. and Sander, J. and Xu, X.",
        "A density-based algorithm for discovering clusters in large spatial databases with noise",
        "Proceedings of the 2nd International Conference on Knowledge Discovery and Data Mining",
        "226--231",
    ),
    hennig2007=_article(
        "Hennig, 2007",
        "Hennig, C.",
        "Cluster-wise assessment of cluster stability",
        r"Computational Statistics \& Data Analysis",
        (52, 1),
        "258--271",
        "10.1016/j.csda.2006.11.025",
    ),
    hubert1985=_article(
        "Hubert & Arabie, 1985",
        "Hubert, L. and Arabie, P.",
        "Comparing partitions",
        "Journal of Classification",
        (2, 1),
        "193--218",
        "10.1007/BF01908075",
    ),
    lloyd1982=_article(
        "Lloyd, 1982",
        "Lloyd, S. P.",
        "Least squares quantization in {PCM}",
        "IEEE Transactions on Information Theory",
        (28, 2),
        "129--137",
        "10.1109/TIT.1982.1056489",
    ),
    luxburg2007=_article(
        "von Luxburg, 2007",
        "von Luxburg, U.",
        "A tutorial on spectral clustering",
        "Statistics and Computing",
        (17, 4),
        "395--416",
        "10.1007/s11222-007-9033-z",
    ),
    muellner2011=Work(
        "Müllner, 2011",
        "misc",
        {
            "author": r"M{\"u}llner, D.",
            "title": "Modern hierarchical, agglomerative clustering algorithms",
            "howpublished": "arXiv:1109.2378",
            "year": 2011,
        },
    ),
    rousseeuw1987=_article(
        "Rousseeuw, 1987",
        "Rousseeuw, P. J.",
        "Silhouettes: A graphical aid to the interpretation and validation of cluster analysis",
        "Journal of Computational and Applied Mathematics",
        (20,),
        "53--65",
        "10.1016/0377-0427(87)90125-7",
    ),
    schwarz1978=_article(
        "Schwarz, 1978",
        "Schwarz, G.",
        "Estimating the dimension of a model",
        "The Annals of Statistics",
        (6, 2),
        "461--464",
        "10.1214/aos/1176344136",
    ),
    tibshirani2001=_article(
        "Tibshirani et al., 2001",
        "Tibshirani, R. and Walther, G. and Hastie, T.",
        "Estimating the number of clusters in a data set via the gap statistic",
        _JRSS,
        (63, 2),
        "411--423",
        "10.1111/1467-9868.00293",
    ),
    wang2011=_article(
        "Wang & Song, 2011",
        "Wang, H. and Song, M.",
        "{Ckmeans.1d.dp}: Optimal k-means clustering in one dimension by dynamic programming",
        "The R Journal",
        (3, 2),
        "29--33",
        "10.32614/RJ-2011-015",
    ),
    ward1963=_article(
        "Ward, 1963",
        "Ward, Jr., J. H.",
        "Hierarchical grouping to optimize an objective function",
        "Journal of the American Statistical Association",
        (58, 301),
        "236--244",
        "10.1080/01621459.1963.10500845",
    ),
    zelnik2004=_talk(
        "Zelnik-Manor & Perona, 2004",
        "Zelnik-Manor, L. and Perona, P.",
        "Self-tuning spectral clustering",
        "Advances in Neural Information Processing Systems 17",
        "1601--1608",
    ),
)


def cite_key(work: str) -> str:
    """Prefixed, so as not to repeat a key of the author's own bibliography."""
    return f"clusterreel:{work}"


def bibtex(works: Iterable[str]) -> str:
    def entry(work: str) -> str:
        fields = "".join(f"  {name} = {{{value}}},\n" for name, value in WORKS[work].fields.items())
        return f"@{WORKS[work].kind}{{{cite_key(work)},\n{fields}}}\n"

    return "\n".join(map(entry, works))
