"""Lists the files in directories and archives, and assigns their ids. Nothing is extracted to disk."""

import gzip
import hashlib
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, TypeAlias, cast

from talentgraph.errors import InputError
from talentgraph.ingest import limits
from talentgraph.ingest.readers import make_encrypted_file_error
from talentgraph.ingest.text_cleaning import clean_text

StreamOpener: TypeAlias = Callable[[], AbstractContextManager[IO[bytes]]]

_SYSTEM_FILE = re.compile(r"\.(?!\.?$).*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|.*~", re.IGNORECASE)


# A tool that discards modification times writes 1970 or 1980.
_MIN_FILE_DATE = date(1990, 1, 1)


@dataclass(slots=True)
class ArchiveBudget:
    """The bytes and files that one input may still expand to, shared by all its nested archives."""

    byte_count: int = field(default_factory=lambda: limits.MAX_ARCHIVE_BYTES)
    file_count: int = field(default_factory=lambda: limits.MAX_ARCHIVE_FILES)

    def consume(self, byte_count: int, file_count: int = 0) -> None:
        if byte_count > self.byte_count or file_count > self.file_count:
            raise InputError(
                "archive_too_large",
                "It unpacks to over {megabytes:,} MB or {file_count:,} files; split it.",
                megabytes=limits.MAX_ARCHIVE_BYTES // limits.MB,
                file_count=limits.MAX_ARCHIVE_FILES,
            )
        self.byte_count -= byte_count
        self.file_count -= file_count


@dataclass(frozen=True)
class InputFile:
    """A file on disk, in an archive or attached to a message."""

    origin: str
    canonical_path: str
    """Independent of the working directory and of symbolic links."""
    relative_path: str
    source: str | None
    open: StreamOpener
    is_system_file: bool = False
    depth: int = 0
    budget: ArchiveBudget = field(default_factory=ArchiveBudget)
    saved_on: date | None = None
    """The earliest date that the file, or an archive or message that holds it, is known to have had."""

    def with_earliest_date(self, day: date | None) -> "InputFile":
        is_earlier = day and _MIN_FILE_DATE < day < (self.saved_on or date.max)
        return replace(self, saved_on=day) if is_earlier else self

    @property
    def name(self) -> str:
        return PurePath(self.origin).name

    @property
    def id(self) -> str:
        return f"{self.source}:{clean_text(self.relative_path)}" if self.source else self.id_prefix

    @cached_property
    def id_prefix(self) -> str:
        """The prefix of the id of each record in the file."""
        if self.source:
            return self.source
        stem = PurePosixPath(PurePath(self.canonical_path).name.removesuffix(".gz")).stem
        slug = re.sub(r"\W+", "-", clean_text(stem)).strip("-")[:60] or "file"
        # Ten hex digits distinguish 100,000 files that are all named cv.pdf.
        return f"{slug}~{hashlib.sha256(os.fsencode(self.canonical_path)).hexdigest()[:10]}"

    def make_member(self, name: str, open: StreamOpener) -> "InputFile":
        name = clean_text(name).replace("\\", "/")
        return replace(
            self,
            origin=f"{self.origin}/{name}",
            canonical_path=f"{self.canonical_path}/{name}",
            relative_path=f"{self.relative_path}/{name}",
            open=open,
            is_system_file=any(map(_SYSTEM_FILE.fullmatch, name.split("/"))),
            depth=self._compute_member_depth(),
        )

    def make_gzip_member(self) -> "InputFile":
        @contextmanager
        def open() -> Iterator[IO[bytes]]:
            with self.open() as compressed, gzip.open(compressed) as stream:
                self.budget.consume(1)
                try:
                    yield cast(IO[bytes], stream)
                finally:
                    self.budget.byte_count -= stream.tell()

        return replace(self, open=open, depth=self._compute_member_depth())

    def _compute_member_depth(self) -> int:
        if self.depth >= limits.MAX_ARCHIVE_DEPTH:
            raise InputError(
                "archive_too_deep",
                "It is nested over {limit} archives deep; unpack it first.",
                limit=limits.MAX_ARCHIVE_DEPTH,
            )
        return self.depth + 1

    def read_bytes(self, limit: int) -> bytes:
        with self.open() as stream:
            return read_with_size_limit(stream, limit)


def read_with_size_limit(stream: IO[bytes], limit: int) -> bytes:
    if len(data := stream.read(limit + 1)) > limit:
        raise InputError(
            "input_file_too_large",
            "The file is over the limit of {megabytes} MB; split it or save it smaller.",
            megabytes=limit // limits.MB,
        )
    return data


def discover_files(
    root: Path, source: str | None, path_filter: Callable[[Path], bool] | None
) -> Iterator[InputFile]:
    """Yield `root` or the files under it in name order, and each hidden or unreadable directory."""
    visited: set[str] = set()
    pending = [root]
    while pending:
        path = pending.pop()
        canonical_path = os.path.realpath(path)
        is_system_file = bool(_SYSTEM_FILE.fullmatch(path.name)) and (path != root or not path.is_dir())
        if os.path.isdir(path) and os.access(path, os.R_OK) and not is_system_file:  # noqa: PTH112
            if canonical_path not in visited:
                visited.add(canonical_path)
                pending += sorted(path.iterdir(), reverse=True)
            continue
        if path_filter and not path_filter(path):
            continue
        relative_path = path.name if path == root else path.relative_to(root).as_posix()
        origin = os.fsencode(path).decode(errors="replace")
        yield InputFile(
            origin, canonical_path, relative_path, source, partial(_open_regular_file, path), is_system_file
        ).with_earliest_date(_get_modification_date(path))


def make_uploaded_file(name: str, content: bytes, source: str | None) -> InputFile:
    """Wrap an upload. It has no directory, so a hash of `content` distinguishes equal names."""
    name = PurePosixPath(clean_text(name).replace("\\", "/")).name or "file"
    canonical_path = f"{hashlib.sha256(content).hexdigest()[:16]}/{name}"
    return InputFile(
        name,
        canonical_path,
        canonical_path,
        source,
        partial(io.BytesIO, content),
        bool(_SYSTEM_FILE.fullmatch(name)),
    )


def list_archive_members(file: InputFile, archive: zipfile.ZipFile) -> list[InputFile]:
    members = sorted((info for info in archive.infolist() if not info.is_dir()), key=_decode_zip_member_name)
    # A member never yields more than its stated size, so the sum can be trusted.
    file.budget.consume(sum(info.file_size for info in members), len(members))
    return [
        file.make_member(
            _decode_zip_member_name(info), partial(_open_zip_member, archive, info)
        ).with_earliest_date(_get_zip_member_date(info))
        for info in members
    ]


def _get_modification_date(path: Path) -> date | None:
    with suppress(OSError, ValueError, OverflowError):
        return date.fromtimestamp(path.stat().st_mtime)
    return None


def _get_zip_member_date(info: zipfile.ZipInfo) -> date | None:
    with suppress(ValueError):
        return date(*info.date_time[:3])
    return None


def _decode_zip_member_name(info: zipfile.ZipInfo) -> str:
    """Return the member's name. macOS writes UTF-8 names without setting the UTF-8 flag."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _open_regular_file(path: Path) -> IO[bytes]:
    # Opening a pipe would block indefinitely.
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError("not_regular_file", "It is a pipe or a device; save its content to a file.")
    return path.open("rb")


def _open_zip_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise make_encrypted_file_error()
    # The other methods do not decompress incrementally, so memory use would be unbounded.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            "compression_unsupported", "Its compression method is not supported; unpack the archive first."
        )
    return archive.open(info)
