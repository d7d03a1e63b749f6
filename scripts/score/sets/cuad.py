"""Contracts, with six of CUAD's labels each. The questions are model-written."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

CHOSEN = (
    "GpaqAcquisitionHoldingsInc_20200123_S-4A_EX-10.8_11951679_EX-10.8_Service Agreement",
    "ReynoldsConsumerProductsInc_20191115_S-1_EX-10.18_11896469_EX-10.18_Supply Agreement",
    "ICORECONNECTINC_10_13_2010-EX-7.1-Strategic Alliance Agreement",
    "WELLSFARGOMORTGAGEBACKEDSECURITIES2006-6TRUST_05_11_2006-EX-10.3-Yield Maintenance Agreement",
    "LIMEENERGYCO_09_09_1999-EX-10-DISTRIBUTOR AGREEMENT",
    "AzulSa_20170303_F-1A_EX-10.3_9943903_EX-10.3_Maintenance Agreement2",
    "BNLFINANCIALCORP_03_30_2007-EX-10.8-OUTSOURCING AGREEMENT",
    "ELFBEAUTY,INC_07_02_2020-EX-10.1-COOPERATION AGREEMENT",
    "ALLISONTRANSMISSIONHOLDINGSINC_12_15_2014-EX-99.1-COOPERATION AGREEMENT",
    "PANDIONTHERAPEUTICSHOLDCOLLC_05_22_2020-EX-10.17-CONSULTING AGREEMENT",
    "ANIXABIOSCIENCESINC_06_09_2020-EX-10.1-COLLABORATION AGREEMENT",
    "VARIABLESEPARATEACCOUNT_04_30_2014-EX-13.C-UNCONDITIONAL CAPITAL MAINTENANCE AGREEMENT",
)
LAW_QUESTION = "Which state's or country's law governs this contract?"
DATE_QUESTION = "What is the date of this contract?"
# By CUAD's name for the clause.
CLAUSE_QUESTIONS = {
    "Termination For Convenience": "Can a party terminate this contract without cause?",
    "Anti-Assignment": "Is consent or notice required to assign this contract to a third party?",
    "Audit Rights": "Does a party have the right to audit the other's books, records or premises?",
    "Insurance": "Must a party maintain insurance?",
}


@dataclass(frozen=True)
class Contract:
    file: Path
    law: str
    dated: date
    # Whether it has each of CLAUSE_QUESTIONS.
    has: dict[str, bool]


# Questions on all the contracts, each with the test for one that it should list.
LISTS: dict[str, Callable[[Contract], bool]] = {
    "Which of these contracts are governed by the law of New York?": lambda it: (
        it.law == "New York"
    ),
    "List all the contracts that are dated before 2016.": lambda it: it.dated.year < 2016,
    "Which contracts require a party to maintain insurance?": lambda it: it.has["Insurance"],
    "Which of the contracts have no audit right?": lambda it: not it.has["Audit Rights"],
}


def contracts(data: Path) -> list[Contract]:
    folder = data / "law3027-advanced-legal-analytics/data/CUAD_v1"
    files = {file.stem: file for file in (folder / "full_contract_pdf").rglob("*.*")}
    with (folder / "master_clauses.csv").open(encoding="utf-8", newline="") as lines:
        labels = {Path(row["Filename"]).stem: row for row in csv.DictReader(lines)}
    return [
        Contract(
            file=files[name],
            law=labels[name]["Governing Law-Answer"],
            dated=datetime.strptime(labels[name]["Agreement Date-Answer"], "%m/%d/%y").date(),
            has={clause: labels[name][f"{clause}-Answer"] == "Yes" for clause in CLAUSE_QUESTIONS},
        )
        for name in CHOSEN
    ]
