"""One function for each table of docs/quality.md. Each gives its cases' scores as they come."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from measures import f1, gives_date, gives_figure, is_on, is_right, rouge
from program import Carrel, Json
from sets import cuad, questions, statements, tatqa, texts, xquad

# A case's name, and what it adds to each figure.
Scored = tuple[str, dict[str, float]]

OPENING_WORDS = 300
# A summary's key terms must stand among its first so many words.
TERMS_WORDS = 250


def distinct(pages: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(pages))


def ranks(carrel: Carrel, question: str, file: Path, labelled: frozenset[int]) -> dict[str, float]:
    hits = carrel.run("search", question, "--doc", file, "--limit", "20")["hits"]
    pages = distinct(hit["page"] for hit in hits)
    places = {"first": pages[:1], "among five": pages[:5]}
    return {name: not labelled.isdisjoint(it) for name, it in places.items()}


def is_supported(reply: Json) -> bool:
    return bool(reply["claims"]) and all(claim["supported"] for claim in reply["claims"])


def trust(reply: Json, right: bool) -> dict[str, float]:
    """Either figure is easy to raise at the other's cost."""
    scores: dict[str, float] = {}
    if reply["found"] and is_supported(reply):
        scores["trusted"] = right
    if right:
        scores["unmarked"] = is_supported(reply)
    return scores


def search(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    cases = questions.financebench(data) + questions.mmlongbench(data)
    for case in [it for it in cases if it.pages][::every]:
        yield case.name, ranks(carrel, case.text, case.file, case.pages)


def languages(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    for case in xquad.questions(data)[::every]:
        file = carrel.file("articles.txt", case.document)
        scores = ranks(carrel, case.text, file, frozenset([case.page]))
        asked_in = "English" if case.is_across_languages else "its language"
        yield case.name, {f"{name}, in {asked_in}": score for name, score in scores.items()}


def marks(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    for case in statements.statements(data)[::every]:
        reply = carrel.run("check", case.text, "--doc", carrel.file("document.md", case.document))
        figure = "true texts that pass" if case.is_true else "false texts that don't"
        yield case.name, {figure: is_supported(reply) == case.is_true}


def figures(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    for case in tatqa.questions(data)[::every]:
        reply = carrel.write("ask", case.text, "--doc", carrel.file("document.md", case.document))
        figure, most = ("worked out", 8) if case.needs_arithmetic else ("looked up", 3)
        right = reply["found"] and gives_figure(reply["answer"], case.value, among=most)
        yield case.name, {figure: right, **trust(reply, right)}


def answers(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    """FinanceBench is left out: its answers are prose, which words alone can't judge."""
    for case in questions.mmlongbench(data)[::every]:
        reply = carrel.write("ask", case.text, "--doc", case.file)
        if not case.pages:
            yield case.name, {"refused": not reply["found"], **trust(reply, right=False)}
            continue
        pages = [page["text"] for page in carrel.run("extract", case.file)["pages"]]
        quoted = distinct(
            it["page"] for it in reply["citations"] if is_on(pages[it["page"] - 1], it["quote"])
        )
        right = reply["found"] and is_right(reply["answer"], case.expected())
        cited = not case.pages.isdisjoint(quoted[:3])
        yield case.name, {"right": right, "cited": cited, **trust(reply, right)}


def cell_scores(cell: Json, sort: str, right: bool) -> dict[str, float]:
    mark = "marked supported" if is_supported(cell) else "marked unsure"
    return dict.fromkeys(["all", sort, *([mark] if cell["claims"] else [])], right)


def tables(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    asked = (cuad.LAW_QUESTION, cuad.DATE_QUESTION, *cuad.CLAUSE_QUESTIONS.values())
    columns = [part for question in asked for part in ("--column", question)]
    for contract in cuad.contracts(data)[::every]:
        (row,) = carrel.write("table", *columns, "--doc", contract.file)["rows"]
        law, dated, *clauses = row["cells"]
        name, facts = contract.file.stem, "the law and the date"
        is_law = law["found"] and is_right(law["answer"], [contract.law])
        is_date = dated.get("value") == contract.dated.isoformat()
        yield f"{name}: law", cell_scores(law, facts, is_law)
        yield f"{name}: date", cell_scores(dated, facts, is_date)
        for cell, (clause, is_there) in zip(clauses, contract.has.items(), strict=True):
            sort = "a clause that is there" if is_there else "a clause that is not"
            says_yes = cell.get("value") is True
            yield f"{name}: {clause}", cell_scores(cell, sort, says_yes == is_there)


def lists(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    contracts = cuad.contracts(data)
    documents = [part for it in contracts for part in ("--doc", it.file)]
    for question, belongs in list(cuad.LISTS.items())[::every]:
        matches = carrel.write("ask", question, *documents).get("matches", [])
        wanted = [it.file.name for it in contracts if belongs(it)]
        yield question, {"F1": f1({it["file"] for it in matches}, wanted)}


def summaries(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    for text in texts.texts(data)[::every]:
        reply = carrel.write("summarize", carrel.file(f"{text.name}.txt", text.body))
        opening = " ".join(text.body.split()[:OPENING_WORDS])
        scores = {
            f"ROUGE-{size}{of}": rouge(size, summary, text.summaries)
            for of, summary in (("", reply["answer"]), (" of the opening", opening))
            for size in (1, 2)
        }
        (coverage,) = reply["coverage"]
        yield text.name, scores | {"read whole": len(coverage["read"]) == coverage["pages"]}


def terms(carrel: Carrel, data: Path, every: int) -> Iterator[Scored]:
    for contract in cuad.contracts(data)[::every]:
        start = " ".join(
            carrel.write("summarize", contract.file)["answer"].split(" ")[:TERMS_WORDS]
        )
        is_dated = any(gives_date(line, contract.dated) for line in start.splitlines())
        yield contract.file.stem, {"law": contract.law in start, "date": is_dated}


TASKS = {
    task.__name__: task
    for task in (search, languages, marks, figures, answers, tables, lists, summaries, terms)
}
