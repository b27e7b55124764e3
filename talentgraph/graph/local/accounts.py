"""Carries the Neo4j accounts that users added into a new system database, after a lost password."""

import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from talentgraph.graph.local.configuration import MIN_MEMORY_MB, NEO4J_USER
from talentgraph.graph.local.instance import DATABASE_DIRECTORIES, Neo4jInstance, ServerAddress, ServerProcess
from talentgraph.graph.store import Row, load_query


def read_accounts(source: Neo4jInstance, reader: Neo4jInstance, jar_directory: Path) -> list[Row]:
    """Return the added accounts of `source`, which must be stopped, with their password hashes.

    No command returns a hash, so `reader` opens a copy of the system store as its user database.
    """
    password = secrets.token_hex(16)
    try:
        for directory in DATABASE_DIRECTORIES:
            shutil.copytree(source.data / directory / "system", reader.data / directory / "neo4j")
        with (
            reader.launch_server(jar_directory, MIN_MEMORY_MB, password, ServerProcess())
            .to_address(password)
            .connect() as store
        ):
            return store.read(load_query("accounts/read_accounts"), excluded_name=NEO4J_USER)
    finally:
        reader.stop_processes()
        shutil.rmtree(reader.directory, ignore_errors=True)


def create_accounts(address: ServerAddress, accounts: Iterable[Row]) -> None:
    with address.connect() as store:
        for account in accounts:
            _algorithm, digest, salt, iterations = account["credentials"].split(",")
            # Neo4j's hash version 0 is SHA-256 with 1 iteration, and version 1 has 1,024.
            password_hash = f"{int(iterations != '1')},{digest},{salt}"
            store.write(
                load_query("accounts/create_account"), name=account["name"], password_hash=password_hash
            )
            if account["must_change_password"]:
                store.write(load_query("accounts/require_password_change"), name=account["name"])
