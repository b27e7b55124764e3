"""Rewrite the list of Neo4j's jars and their SHA-256, so that users need no Maven.

Run it with Maven on the path: `python scripts/list_jars.py 5.26.30`.
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

BROWSER_VERSION = "5.24.0"
JAR_LIST = Path("talentgraph/graph/local/jars.txt")

POM = """
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>talentgraph</groupId><artifactId>jars</artifactId><version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{release}</version>
      <!-- Only neo4j-admin reads Parquet. -->
      <exclusions>
        <exclusion><groupId>blue.strategic.parquet</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{browser}</version>
    </dependency>
  </dependencies>
</project>
"""


def write_jar_list(release: str, repository: Path) -> None:
    with tempfile.TemporaryDirectory() as directory:
        pom = POM.format(release=release, browser=BROWSER_VERSION)
        Path(directory, "pom.xml").write_text(pom, encoding="utf-8")
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true", "-DoutputDirectory=jars"]
        subprocess.run(
            ["mvn", "--quiet", "dependency:copy-dependencies", *options], cwd=directory, check=True
        )
        root = Path(directory, "jars")
        lines = [
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()} {jar.relative_to(root).as_posix()}\n"
            for jar in sorted(root.rglob("*.jar"))
        ]
    (repository / JAR_LIST).write_text("".join(lines), encoding="utf-8")
    print(f"Listed {len(lines)} jars of Neo4j {release}.", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_jar_list(sys.argv[1], Path(__file__).parents[1])
