"""What a user of the command line can do about each error code. A template takes the error's parameters."""

REMEDIES: dict[str, str] = {
    "correction_not_found": "`talentgraph corrections list` shows the codes.",
    "cuda_unavailable": "To run without a GPU, use --device cpu.",
    "dev_corpus_required": "Give them with --dev, or leave out --patience.",
    "encoder_download_failed": "You can also run `taxonomy load` without --encoder.",
    "file_exists": "Choose another name, or pass --force to replace it.",
    "gpu_out_of_memory": "To run without the GPU, use --device cpu.",
    "graph_empty": "Load ads or CVs with `talentgraph ingest` first.",
    "model_file_missing": "Give a directory that `tagger train` wrote.",
    "no_corrected_documents": "Use `corrections add` or `remove` first.",
    "not_parked": "`talentgraph queue status` lists what is.",
    "preferred_on_candidate": "Leave out --preferred for a candidate.",
    "queue_not_configured": "Set it, or run `talentgraph up`.",
    "restore_not_confirmed": "Pass --yes to replace it.",
    "token_not_found": "`talentgraph tokens list` shows the names.",
    "unknown_label": "Choose one of {choices}.",
    "unsupported_model_labels": "Its labels must be among {supported_labels}.",
}
