"""The stored tokens, and the revocations that keep a restore from bringing one back."""

from collections.abc import Collection

from talentgraph.graph.security.encryption import get_or_create_cipher, read_private_nodes
from talentgraph.graph.store import Row, Store, load_query


def store_token_if_absent(store: Store, token: Row) -> bool:
    """Store `token`, and return whether its name was free."""
    encrypted = get_or_create_cipher(store).encrypt_node(["Token"], token)
    return bool(store.write_under_lock(load_query("tokens/add_token"), token=encrypted)[0]["added"])


def list_tokens(store: Store) -> list[Row]:
    return sorted(read_private_nodes(store, "Token"), key=lambda token: token["name"])


def revoke_tokens(store: Store, digests: Collection[str]) -> None:
    cipher = get_or_create_cipher(store)
    revocations = [
        {
            "name": cipher.hash_value(token["name"]),
            "revocation": cipher.encrypt_node(["TokenRevocation"], {"digest": token["digest"]}),
        }
        for token in list_tokens(store)
        if token["digest"] in digests
    ]
    store.write_under_lock(load_query("tokens/revoke_tokens"), tokens=revocations, use_reserve=True)


def list_revoked_digests(store: Store) -> set[str]:
    return {revocation["digest"] for revocation in read_private_nodes(store, "TokenRevocation")}
