"""Short texts that are true or false of a document."""

import csv
from dataclasses import dataclass
from pathlib import Path

from .files import json_list

# The ids in each of SummEdits' domains.
SUMMEDITS = {
    "ectsum": """
        ectsum_OXY_q4_2021_30 ectsum_DLB_q2_2021_24 ectsum_DLB_q2_2021_14 ectsum_MTB_q3_2021_15
        ectsum_SNA_q1_2021_20 ectsum_BG_q1_2021_25 ectsum_CLH_q1_2020_32 ectsum_DD_q1_2021_29
        ectsum_AN_q1_2021_28 ectsum_AN_q1_2021_14 ectsum_MDC_q3_2020_26 ectsum_AN_q1_2021_3
        ectsum_OXY_q4_2021_15 ectsum_MDC_q3_2020_18 ectsum_BG_q1_2021_1 ectsum_SNA_q1_2021_17
        ectsum_CPA_q3_2021_24 ectsum_DD_q1_2021_5 ectsum_CPA_q3_2021_16 ectsum_CLH_q1_2020_22
        ectsum_BG_q1_2021_5 ectsum_CTS_q3_2020_18 ectsum_MTB_q3_2021_21 ectsum_CTS_q3_2020_26
        ectsum_CPA_q3_2021_28 ectsum_CTS_q3_2020_15 ectsum_SNA_q1_2021_30 ectsum_OXY_q4_2021_17
        ectsum_OXY_q4_2021_10 ectsum_MTB_q3_2021_20 ectsum_CTS_q3_2020_1 ectsum_MTB_q3_2021_7
    """,
    "news": """
        63f9455b8d931ba6e664fb9c_34 63f9455b8d931ba6e664fb9f_11 63f9455b8d931ba6e664fb90_3
        63f9455b8d931ba6e664fb90_11 63f9455b8d931ba6e664fb94_24 63f9455b8d931ba6e664fb94_22
        63f9455b8d931ba6e664fb84_19 63f9455b8d931ba6e664fb9c_2 63f9455b8d931ba6e664fb90_9
        63f9455b8d931ba6e664fb8c_13 63fe83a6822983eae8845b4c_25 63f9455b8d931ba6e664fb9c_23
        63fe83a6822983eae8845b4c_28 63f9455b8d931ba6e664fb90_18 63f9455b8d931ba6e664fba1_3
        63f9455b8d931ba6e664fb9f_5 63f9455b8d931ba6e664fba1_24 63f9455b8d931ba6e664fb99_5
        63fe83a6822983eae8845b4c_23 63f9455b8d931ba6e664fb99_og 63f9455b8d931ba6e664fb99_4
        63f9455b8d931ba6e664fb9f_1 63f9455b8d931ba6e664fb8c_18 63f9455b8d931ba6e664fb99_30
        63f9455b8d931ba6e664fb9f_10 63f9455b8d931ba6e664fba1_26 63f9455b8d931ba6e664fb94_7
        63f9455b8d931ba6e664fba1_5 63f9455b8d931ba6e664fb97_3 63f9455b8d931ba6e664fba1_7
        63f9455b8d931ba6e664fba1_10 63f9455b8d931ba6e664fba1_20
    """,
    "samsum": """
        samsum_train_13728828_0 samsum_train_13716446_19 samsum_train_13681303_7
        samsum_train_13821102_27 samsum_train_13828284_0 samsum_train_13716446_18
        samsum_train_13611860_1 samsum_train_13828754_16 samsum_train_13828284_26
        samsum_train_13828284_7 samsum_train_13681303_6 samsum_train_13716074_23
        samsum_train_13716446_3 samsum_train_13828754_8 samsum_train_13820270_28
        samsum_train_13611860_24 samsum_train_13820970_27 samsum_train_13821102_31
        samsum_train_13716446_5 samsum_train_13716446_4 samsum_train_13828754_26
        samsum_train_13828284_29 samsum_train_13611860_13 samsum_train_13611860_4
        samsum_train_13681303_5 samsum_train_13611860_27 samsum_train_13611860_21
        samsum_train_13821102_4 samsum_train_13728828_og samsum_train_13716074_22
        samsum_train_13828284_og samsum_train_13611860_og
    """,
    "scitldr": """
        r1evOhEKvH_8 Bki1Ct1AW_12 rJgMlhRctm_22 HkglHcSj2N_13 rJgMlhRctm_3 B1gtK0NKwr_13
        rJgMlhRctm_30 rJgMlhRctm_18 rJg6Zh5Xer_28 Bki1Ct1AW_25 rJgMlhRctm_14 BkxmKgHtwH_12
        Bki1Ct1AW_1 B1gtK0NKwr_38 BkzeUiRcY7_25 rJIN_4lA-_9 BkxmKgHtwH_28 BkxmKgHtwH_16
        BkxmKgHtwH_og rJIN_4lA-_20 r1evOhEKvH_28 rJIN_4lA-_og Bki1Ct1AW_6 r1evOhEKvH_7
        rJg6Zh5Xer_25 B1gtK0NKwr_29 Bki1Ct1AW_21 rJgMlhRctm_16 B1gtK0NKwr_3 B1gtK0NKwr_12
        B1gtK0NKwr_og rJgMlhRctm_2
    """,
    "sales_email": """
        sales_email_1_10 sales_email_26_9 sales_email_1_5 sales_email_4_27 sales_email_3_18
        sales_email_2_5 sales_email_28_31 sales_email_2_16 sales_email_26_11 sales_email_2_25
        sales_email_9_31 sales_email_16_9 sales_email_1_0 sales_email_7_1 sales_email_15_14
        sales_email_1_11 sales_email_4_31 sales_email_3_23 sales_email_2_3 sales_email_1_og
        sales_email_9_11 sales_email_30_og sales_email_30_4 sales_email_3_3 sales_email_7_7
        sales_email_9_10 sales_email_16_og sales_email_2_og sales_email_9_og sales_email_15_og
        sales_email_28_9 sales_email_28_30
    """,
}
# LegalBench's tasks, each with the hypothesis of ContractNLI that its clauses are labelled for.
CONTRACT_NLI = {
    "confidentiality_of_agreement": (
        "The Receiving Party shall not disclose the fact that Agreement was agreed or negotiated."
    ),
    "inclusion_of_verbally_conveyed_information": (
        "Confidential Information may include verbally conveyed information."
    ),
    "no_licensing": (
        "The Agreement shall not grant Receiving Party any right to Confidential Information."
    ),
    "permissible_acquirement_of_similar_information": (
        "The Receiving Party may acquire information similar to Confidential Information from"
        " a third party."
    ),
    "permissible_development_of_similar_information": (
        "The Receiving Party may independently develop information similar to Confidential "
        "Information."
    ),
    "return_of_confidential_information": (
        "The Receiving Party shall destroy or return some Confidential Information upon the "
        "termination of Agreement."
    ),
    "sharing_with_third-parties": (
        "The Receiving Party may share some Confidential Information with some third-parties "
        "(including consultants, agents and professional advisors)."
    ),
}


@dataclass(frozen=True)
class Statement:
    name: str
    text: str
    document: str
    is_true: bool


def summedits(data: Path, domain: str) -> list[Statement]:
    rows = json_list(data / f"factualNLG/data/summedits/summedits_{domain}.json")
    by_id = {row["id"]: row for row in rows}
    chosen = (by_id[name] for name in SUMMEDITS[domain].split())
    return [Statement(row["id"], row["summary"], row["doc"], row["label"] == 1) for row in chosen]


def contract_nli(data: Path, task: str) -> list[Statement]:
    file = data / f"legalbench/tasks/contract_nli_{task}/train.tsv"
    with file.open(encoding="utf-8", newline="") as lines:
        return [
            Statement(
                name=f"{task}_{row['index']}",
                text=CONTRACT_NLI[task],
                document=row["text"].strip(),
                is_true=row["answer"] == "Yes",
            )
            for row in csv.DictReader(lines, delimiter="\t")
        ]


def statements(data: Path) -> list[Statement]:
    summaries = [it for domain in SUMMEDITS for it in summedits(data, domain)]
    return summaries + [it for task in CONTRACT_NLI for it in contract_nli(data, task)]
