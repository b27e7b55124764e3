"""What a user of the pages or the REST API can do about each error code."""

REMEDIES: dict[str, str] = {
    "already_merged": "The list of duplicates shows joins.",
    "ambiguous_kind": "Choose its kind.",
    "ambiguous_name": "Choose one from the suggestions.",
    "correction_not_found": "The list of corrections shows the codes.",
    "corrupt_transaction_log": "The server's operator must run `talentgraph db repair`.",
    "dismissed_pair_is_merged": "They can be parted under Duplicates.",
    "document_parked": "Retry it from the queue's list.",
    "host_header_not_allowed": "The server's operator can start it with `--allow-host NAME`.",
    "insufficient_rebuild_space": "The server's operator must then run `talentgraph db rebuild`.",
    "newer_cv_merged": "They can be parted under Duplicates.",
    "not_merged": "The list of duplicates shows joins.",
    "not_parked": "The queue's list shows what is.",
    "person_erased": "If they ask to return, the server's operator can run `talentgraph readmit {receipt}`.",
    "possible_duplicate": "See the list of duplicates.",
    "preferred_on_candidate": "Do not mark it as preferred for a candidate.",
    "restore_interrupted": "The server's operator must run `talentgraph restore` again.",
    "source_name_taken": "Remove it first.",
    "source_not_found": "The list of sources shows the names.",
    "unknown_document_id": "Check its spelling.",
    "url_required": "Only the server's operator can add a folder.",
}
