"""How each server in the race is started and asked. The peers are in peers/package.json."""

import json
import platform
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from harness import Bridge, Json, StdioServer
from over_http import HttpServer, http_bridge, http_server
from shop import Row

PEERS = Path(__file__).parent / "peers" / "node_modules"


@dataclass(frozen=True)
class Runner:
    name: str
    tool: str
    on_stdio: Callable[[], StdioServer]
    on_http: Callable[[], AbstractContextManager[HttpServer]]
    rows_of: Callable[[Json], list[Row]]
    masks: bool = False


def erp_bridge(url: str) -> Runner:
    settings = {"DATABASE_URL": url}
    return Runner(
        "erp-bridge",
        "run_readonly_query",
        lambda: Bridge(settings),
        lambda: http_bridge(settings),
        lambda result: list(result["rows"]),
        masks=True,
    )


def toolbox(url: str, folder: Path) -> Runner:
    """Its program, without the Node.js launcher; with one tool, and no log of requests."""
    parts = urlsplit(url)
    source: dict[str, Json] = {"type": "sqlite", "database": parts.path[1:]}
    if parts.scheme != "sqlite":
        source |= {"type": "postgres", "host": parts.hostname, "port": parts.port}
        source |= {"user": parts.username, "password": parts.password}
    tool = {"type": f"{source['type']}-execute-sql", "source": "shop", "description": "Runs SQL."}
    config = folder / f"toolbox-{source['type']}.yaml"
    documents = [{"kind": "source", "name": "shop", **source}, {"kind": "tool", "name": "sql", **tool}]
    config.write_text(
        "---\n".join("".join(f"{key}: {value}\n" for key, value in each.items()) for each in documents)
    )
    program = PEERS / "@toolbox-sdk/server-linux-x64/bin/toolbox"
    if not program.exists():
        raise RuntimeError(f"The MCP Toolbox has no package for {platform.machine()}.")
    program.chmod(0o755)
    command = [str(program), f"--config={config}", "--log-level=error"]
    command += ["--disable-version-check", "--disable-reload"]
    return Runner(
        "Toolbox",
        "sql",
        lambda: StdioServer([*command, "--stdio"], {}, quiet=True),
        lambda: http_server([*command, "--address=127.0.0.1"], {}),
        lambda result: [list(json.loads(row["text"]).values()) for row in result["content"]],
    )


def dbhub(url: str) -> Runner:
    command = [shutil.which("node") or "node", str(PEERS / "@bytebase/dbhub/dist/index.js")]
    command += ["--dsn", url, "--transport"]

    def rows_of(result: Json) -> list[Row]:
        [statement] = json.loads(result["content"][0]["text"])["data"]["statements"]
        return [list(row.values()) for row in statement["rows"]]

    return Runner(
        "DBHub",
        "execute_sql",
        lambda: StdioServer([*command, "stdio"], {}, quiet=True),
        lambda: http_server([*command, "http", "--host", "127.0.0.1"], {}),
        rows_of,
    )


def runners(url: str, folder: Path) -> list[Runner]:
    """Ours first."""
    return [erp_bridge(url), toolbox(url, folder), dbhub(url)]
