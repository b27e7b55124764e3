"""Word 97-2003, converted by LibreOffice."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from talentgraph.errors import InputError
from talentgraph.ingest.readers import ExtractedText, docx

_EXECUTABLES = (
    "soffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    "C:/Program Files/LibreOffice/program/soffice.exe",
)
# A document may link to pictures elsewhere, which LibreOffice would fetch.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks" oor:op="fuse"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution" oor:op="fuse"><value>true</value></prop>
</item></oor:items>"""


def find_libreoffice() -> str | None:
    return next(filter(None, map(shutil.which, _EXECUTABLES)), None)


def read_doc(data: bytes) -> ExtractedText:
    if not (soffice := find_libreoffice()):
        raise InputError(
            "libreoffice_missing", "Old .doc files need LibreOffice; install it, or save the file as DOCX."
        )
    # A separate profile keeps the conversion out of the user's running LibreOffice.
    profile = Path(tempfile.gettempdir(), "libreoffice")
    if not profile.exists():
        (profile / "user").mkdir(parents=True)
        (profile / "user/registrymodifications.xcu").write_text(_SETTINGS)
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "file.doc").write_bytes(data)
        options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--infilter=MS Word 97"]
        subprocess.run(
            [soffice, *options, "--convert-to", "docx", "file.doc"], cwd=directory, capture_output=True
        )
        converted = Path(directory, "file.docx")
        if not converted.exists():
            raise InputError(
                "doc_conversion_failed",
                "LibreOffice cannot open it: it is damaged or has a password; save it as DOCX.",
            )
        return docx.read_docx(converted.read_bytes())
