"""Brings a graph to this release's format, through the numbered files of this package.

A migration is `NNNN_name.cypher`, or `NNNN_name.py` with a function `migrate_data(store)`, or both, in which
case the Cypher runs first. It must be repeatable, and must accept a graph in which some nodes already have
the new format: a restore applies it again to the nodes of an older backup. An empty database gets only
the last definition of each index and constraint, so these belong in the Cypher files.
"""

import re
from collections.abc import Collection
from importlib import import_module
from importlib.resources import files
from importlib.resources.abc import Traversable

from more_itertools import partition
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from talentgraph.errors import InputError, TalentGraphError
from talentgraph.graph.store import Store, Transaction, load_query

_PACKAGE = "talentgraph.pipeline.migrations"
_MIGRATIONS = [
    (int(match[1]), file)
    for file in sorted(files(_PACKAGE).iterdir(), key=lambda file: file.name)
    if (match := re.fullmatch(r"(\d+)_\w+\.(?:cypher|py)", file.name))
]
FORMAT_VERSION = max(number for number, _ in _MIGRATIONS)
_SCHEMA_STATEMENT = re.compile(
    r"^(?P<action>CREATE|DROP) (?:\w+ )?(?:INDEX|CONSTRAINT) (?P<name>\w+)", re.MULTILINE
)
# A statement can fail or deadlock while another process runs it too, and succeeds afterwards.
_retry_statement = retry(
    retry=retry_if_exception_type(TalentGraphError),
    stop=stop_after_attempt(20),
    wait=wait_fixed(0.25),
    reraise=True,
)


def read_unique_properties() -> dict[str, str]:
    """Return the unique property of each label. A node that has both belongs to this product."""
    return dict(
        re.findall(r"FOR \(\w+:(\w+)\) REQUIRE \w+\.(\w+)", "\n".join(_collect_schema_statements().values()))
    )


def _collect_schema_statements() -> dict[str, str]:
    """Return the statement of each index and constraint that the migrations leave, by name."""
    statements = {}
    for _, file in _MIGRATIONS:
        for statement in _read_statements(file) if file.name.endswith(".cypher") else ():
            if match := _SCHEMA_STATEMENT.search(statement):
                statements[match["name"]] = statement if match["action"] == "CREATE" else ""
    return {name: statement for name, statement in statements.items() if statement}


def migrate_graph(store: Store) -> None:
    """Apply the migrations that the graph lacks, or refuse a graph of a newer format.

    Neo4j cannot change the schema and record the version in one transaction, so each statement is
    written to be repeatable, which makes a crash harmless.
    """
    version = store.read(load_query("read_format_version"))[0]["version"]
    if version > FORMAT_VERSION:
        raise InputError(
            "graph_format_too_new",
            "This graph has format {version}, and this talentgraph reads formats up to {max_version}; "
            "upgrade talentgraph to open it.",
            version=version,
            max_version=FORMAT_VERSION,
        )
    if version == FORMAT_VERSION:
        return
    if store.read(load_query("is_database_empty", __package__))[0]["is_empty"]:
        create_schema(store)
    else:
        apply_migrations(store, version)
    store.write(load_query("set_format_version", __package__), version=FORMAT_VERSION)


@_retry_statement
def create_schema(store: Store) -> None:
    """Create the indexes and constraints that the graph lacks, and wait until they are built."""
    existing_names = {row["name"] for row in store.read(load_query("list_index_names", __package__))}
    missing = (text for name, text in _collect_schema_statements().items() if name not in existing_names)
    # Neo4j builds the indexes of one transaction in one scan, which reads each indexed property of each
    # indexed node. Beside an index on `Entity`, a vector index would read the vectors of all rare entities.
    for statements in partition(lambda statement: "VECTOR INDEX" in statement, missing):
        with store.open_session() as session, session.begin_transaction() as transaction:
            for statement in statements:
                Transaction(transaction).run(statement)
    store.read("CALL db.awaitIndexes(86400)")


def drop_schema(store: Store, labels: Collection[str]) -> None:
    """Drop the indexes and constraints of the migrations that are on one of `labels`."""
    for name, statement in _collect_schema_statements().items():
        if re.findall(r"FOR \(\w+:(\w+)", statement)[0] in labels:
            _run_statement(
                store, f"DROP {'CONSTRAINT' if 'REQUIRE' in statement else 'INDEX'} {name} IF EXISTS"
            )


def apply_migrations(store: Store, from_version: int) -> None:
    """Apply every migration above `from_version`, without recording the format."""
    for number, file in _MIGRATIONS:
        if number <= from_version:
            continue
        if file.name.endswith(".py"):
            import_module(f"{_PACKAGE}.{file.name.removesuffix('.py')}").migrate_data(store)
        else:
            for statement in _read_statements(file):
                _run_statement(store, statement)
    store.read("CALL db.awaitIndexes(3600)")


def _read_statements(file: Traversable) -> list[str]:
    return list(filter(str.strip, file.read_text(encoding="utf-8").split(";\n")))


@_retry_statement
def _run_statement(store: Store, statement: str) -> None:
    # Only an auto-commit statement may change a large graph in several transactions.
    with store.open_session() as session:
        Transaction(session).run(statement)
