import gzip
import os
import random
import re
import subprocess
import sys
from email.message import EmailMessage
from pathlib import Path

import pytest

from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.files import read_files
from talentgraph.records import Document, DocumentKind
from tests.support.sample_files import (
    CV,
    build_docx,
    build_odt,
    build_plain_pdf,
    build_zip,
    read_document,
    read_failure,
    save_to_bytes,
    write_and_read,
)

LETTER = "Ana Silva\n\nDear Ms Jones,\nI am applying for the post, and have experience of Sage.\nYours,\nAna"


def get_statuses(results):
    return {result.id: "document" if isinstance(result, Document) else result.status for result in results}


def build_mail(body, attachments):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ana@example.org", "Application"
    mail.set_content(body)
    for name, content in attachments:
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    return mail


def test_every_zip_member_gets_a_result(tmp_path):
    files = {
        "ana/cv.pdf": build_plain_pdf(),
        "ana/letter.txt": LETTER,
        "ana/~$cv.docx": "lock",
        "__MACOSX/ana/._cv.pdf": "fork",
        "bo/both.txt": f"{LETTER}\n{CV}",
        "bo/Cover_Letter.txt": "I would love this job.",
        "broken.pdf": "404 Not Found",
        "empty.docx": "",
        "more.zip": build_zip({"cv.docx": save_to_bytes(build_docx())}),
        "noise.txt": random.Random(0).randbytes(500),
        "tool.exe": b"MZ\0\0",
    }
    assert get_statuses(write_and_read(tmp_path, "all.zip", build_zip(files), source="s")) == {
        "s:all.zip/ana/cv.pdf": "document",
        "s:all.zip/ana/letter.txt": "skipped",
        "s:all.zip/ana/~$cv.docx": "skipped",
        "s:all.zip/__MACOSX/ana/._cv.pdf": "skipped",
        "s:all.zip/bo/both.txt": "document",
        "s:all.zip/bo/Cover_Letter.txt": "skipped",
        "s:all.zip/broken.pdf": "failed",
        "s:all.zip/empty.docx": "failed",
        "s:all.zip/more.zip/cv.docx": "document",
        "s:all.zip/noise.txt": "failed",
        "s:all.zip/tool.exe": "skipped",
    }


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("README.md", "# Applications\n\nExported on Monday.\n\n## Contact\n\nAsk in the office.", "README"),
        ("SOURCE.md", "These CVs came from the old system.", "README"),
        ("LICENSE", "All rights reserved.", "licence"),
        (
            "resume-builder.txt",
            "Copyright 2020 Acme\n\nPermission is hereby granted",
            "licence",
        ),
        ("scan 3.txt", "Acme Academy\nThis is to certify that\nAna Silva\nhas passed SQL", "certificate"),
        ("Ana_Silva_certificate_2021.txt", "Ana Silva\nFirst aid at work", "certificate"),
        ("ana.txt", "My portfolio\nProjects\nA logo\nContact\nana@example.org", "portfolio"),
        ("ana.txt", LETTER, "cover letter"),
    ],
)
def test_non_cv_files_are_skipped(tmp_path, name, text, kind):
    [result] = write_and_read(tmp_path, name, text)
    assert (result.status, result.reason.split(",")[0]) == ("skipped", f"It is a {kind}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ana.txt", "Python and SQL developer"),
        ("ana.txt", "Nurse with a midwifery diploma"),
        ("Portfolio Manager.txt", "Portfolio Manager"),
        ("Driver with HGV licence.txt", "Ten years on the road."),
        ("CV and portfolio.txt", "Ana Silva, illustrator"),
        ("README.txt", CV),
        ("ana.txt", f"{CV}\nThis is to certify that the above is true."),
    ],
)
def test_a_short_or_unusual_cv_is_kept(tmp_path, name, text):
    assert read_document(tmp_path, name, text).text == text


def test_an_archive_writes_nothing(tmp_path):
    archive = build_zip({"../../out.txt": CV, str(tmp_path / "absolute.txt"): CV})
    assert [result.text for result in write_and_read(tmp_path, "a/b/all.zip", archive)] == [CV, CV]
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["all.zip"]


def test_a_message_gives_its_attachments_or_else_its_own_text(tmp_path):
    mail = build_mail(
        LETTER, [("cv.pdf", build_plain_pdf()), ("cv.pdf", build_plain_pdf(["Bo Li", "Welder"]))]
    )
    mail.add_attachment(build_mail("Forwarded.", [("cv.txt", CV.encode())]), filename="old.eml")
    assert get_statuses(write_and_read(tmp_path, "m.eml", bytes(mail), source="s")) == {
        "s:m.eml/cv.pdf": "document",
        "s:m.eml/2/cv.pdf": "document",
        "s:m.eml/old.eml/cv.txt": "document",
        "s:m.eml/old.eml": "skipped",
        "s:m.eml": "skipped",
    }
    assert read_document(tmp_path, "pasted.eml", bytes(build_mail(CV, []))).text == CV
    assert read_failure(tmp_path, "cut.eml", bytes(mail)[:900]).code == "mail_damaged"


def test_default_ids_depend_on_the_canonical_path(tmp_path, monkeypatch):
    for directory in "ab":
        write_and_read(tmp_path, f"{directory}/ads.jsonl", '{"id": 1, "text": "Weld."}')
        write_and_read(tmp_path, f"{directory}/Ana Silva.txt", CV)
    ids = [document.id for document in read_files([tmp_path], DocumentKind.CV)]
    assert len(set(ids)) == 4
    assert re.fullmatch(r"Ana-Silva~[0-9a-f]{10} ads~[0-9a-f]{10}:1", " ".join(ids[:2]))
    monkeypatch.chdir(tmp_path / "a")
    assert next(read_files([Path("../b/ads.jsonl")], DocumentKind.CV)).id == ids[3]


def test_duplicate_ids_are_rejected(tmp_path):
    for directory, text in (("a", CV), ("b", "Bo Li\nWelder"), ("c", CV)):
        write_and_read(tmp_path, f"{directory}/cv.txt", text)
    first, conflict, copy = read_files(
        [tmp_path / directory for directory in "abc"], DocumentKind.CV, source="s"
    )
    assert (first.id, conflict.status, copy.status) == ("s:cv.txt", "failed", "skipped")
    assert first.origin in conflict.reason


def test_path_filter_selects_files(tmp_path):
    new = read_document(tmp_path, "new.txt", CV)
    write_and_read(tmp_path, "old.txt", CV)
    assert list(read_files([tmp_path], DocumentKind.CV, path_filter=lambda path: path.stem == "new")) == [new]
    assert list(read_files([tmp_path], DocumentKind.CV, path_filter=lambda path: False)) == []


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(InputError, match="missing does not exist"):
        read_files([tmp_path, tmp_path / "missing"], DocumentKind.CV)


@pytest.mark.posix
def test_hidden_directories_symlinks_and_pipes(tmp_path):
    assert [result.status for result in read_files([tmp_path], DocumentKind.CV)] == ["failed"]
    write_and_read(tmp_path, ".git/notes.txt", CV)
    write_and_read(tmp_path, "cv.txt", CV)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.pdf").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe")
    assert get_statuses(read_files([tmp_path], DocumentKind.CV, source="s")) == {
        "s:.git": "skipped",
        "s:cv.txt": "document",
        "s:gone.pdf": "failed",
        "s:pipe": "failed",
    }


def test_limits(tmp_path, monkeypatch):
    nested = CV.encode()
    for _ in range(limits.MAX_ARCHIVE_DEPTH + 1):
        nested = build_zip({"more": nested})
    assert read_failure(tmp_path, "deep.zip", nested).code == "archive_too_deep"
    assert (
        read_failure(tmp_path, "big.txt.gz", gzip.compress(b"a" * (limits.MAX_FILE_BYTES + 1), 1)).code
        == "input_file_too_large"
    )
    assert read_failure(tmp_path, "a.jsonl", "a" * limits.MAX_LINE_BYTES).code == "line_too_long"
    monkeypatch.setattr(limits, "MAX_ARCHIVE_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_ARCHIVE_FILES", 3)
    assert read_failure(tmp_path, "big.zip", build_zip({"a.txt": "a" * 1001})).code == "archive_too_large"
    assert (
        read_failure(tmp_path, "many.zip", build_zip(dict.fromkeys("abcd", "a"))).code == "archive_too_large"
    )
    assert (
        read_failure(tmp_path, "in.zip", build_zip({"a.zip": build_zip(dict.fromkeys("abc", "a"))})).code
        == "archive_too_large"
    )


def test_every_corrupted_file_gets_a_result(tmp_path):
    rng = random.Random(0)
    originals = {
        "pdf": build_plain_pdf(),
        "odt": build_odt(f"<text:p>{CV}</text:p>"),
        "zip": build_zip({"a.txt": CV, "b.txt": CV}),
        "eml": bytes(build_mail(CV, [("cv.txt", CV.encode())])),
        "csv": b'id,text,posted\n1,"Weld, cut.",25/12/2024\n2,Bake.,4 May 2024\n',
        "json": b'{"jobs": [{"id": 1, "text": "Weld.", "basics": {"name": "Ana"}, "work": [{"name": "A"}]}]}',
        "jsonl.gz": gzip.compress(b'{"id": 1, "text": "Weld."}\n' * 3, mtime=0),
    }
    for extension, original in originals.items():
        for number in range(40):
            data = bytearray(original[: rng.randrange(len(original))] if number % 4 == 0 else original)
            for _ in range(rng.randrange(1, 4) if data else 0):
                data[rng.randrange(len(data))] = rng.randrange(256)
            (tmp_path / f"{number}.{extension}").write_bytes(data)
    results = list(read_files([tmp_path], DocumentKind.CV))
    reported = {re.split("[/:#]", result.origin.removeprefix(f"{tmp_path}/"))[0] for result in results}
    assert reported == {path.name for path in tmp_path.iterdir()}
    assert all(result.text if isinstance(result, Document) else result.reason for result in results)


def test_plain_files_load_no_format_library_and_start_no_process(tmp_path):
    write_and_read(tmp_path, "cv.txt", CV)
    write_and_read(tmp_path, "cvs.jsonl", '{"text": "Welder"}')
    script = (
        "import pathlib, subprocess, sys; from talentgraph.ingest.files import DocumentKind, read_files;"
        "del subprocess.Popen; documents = read_files([pathlib.Path(sys.argv[1])], DocumentKind.CV);"
        "print(len([document.text for document in documents]),"
        "*{'pypdfium2', 'lxml', 'openpyxl', 'selectolax'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "2\n"
