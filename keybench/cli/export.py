"""keybench export"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", metavar="DATASET", help="see `keybench list datasets`")
    parser.add_argument("--split", metavar="NAME", help="default: the one that a run evaluates")
    parser.add_argument("--with-gold", action="store_true", help="add the keyphrases or summaries")


def execute(arguments: argparse.Namespace) -> int:
    from keybench.data.catalog.named_sets import load_documents, manifest
    from keybench.data.keyword_lines import without_keyword_line
    from keybench.errors import InputError
    from keybench.methods.records import document_record, json_lines

    documents = load_documents(arguments.dataset, arguments.split)
    if arguments.with_gold and documents.name in manifest(arguments.dataset).stemmed_gold:
        raise InputError(
            f"This gold exists only stemmed, which a data file can't say: it would be stemmed twice. "
            f"Leave --with-gold out, and score with datasets=[{arguments.dataset}]."
        )
    is_keyphrases = manifest(arguments.dataset).task == "keyphrases"
    for document in map(without_keyword_line, documents) if is_keyphrases else documents:
        print(
            json_lines(
                [document_record(document if arguments.with_gold else document.without_gold())]
            ).decode(),
            end="",
        )
    return 0
