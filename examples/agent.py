#!/usr/bin/env python3
"""Answers a question with erp-bridge's tools, and prints each call.

usage: agent.py [QUESTION] [ARGUMENTS FOR ERP-BRIDGE...]    without those arguments, the demo

LLM_BASE_URL, LLM_MODEL and, if it needs one, LLM_API_KEY name an OpenAI-compatible model.
With none of them set, a scripted plan answers one fixed question. ERP_BRIDGE names the program.
"""

import http.client
import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = Any

MOST_TURNS = 12
MODEL_TIMEOUT = 300
SCRIPTED_QUESTION = "Which customer has the most overdue, and on which invoices?"
KEY = os.environ.get("LLM_API_KEY", "").strip()


class Failure(Exception):
    """Its message is for the user."""


def hide_key(text: str) -> str:
    """A model's server may quote the key back. A placeholder such as "x" is part of other words."""
    return text.replace(KEY, "[LLM_API_KEY]") if len(KEY) >= 8 else text


def say(text: str) -> None:
    print(hide_key(text), flush=True)


def shorten(text: str, length: int = 160) -> str:
    line = " ".join(hide_key(text).split())
    return line if len(line) <= length else line[: length - 1] + "…"


@dataclass
class Outcome:
    text: str  # JSON, unless it failed
    failed: bool = False


class Bridge:
    """An MCP client, revision 2026-07-28, for a server on stdio."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self.requests = 0

    def request(self, method: str, **params: Json) -> Json:
        """The whole response, which has a result or an error."""
        assert self.process.stdin and self.process.stdout
        self.requests += 1
        params["_meta"] = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        message = {"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}
        try:
            os.write(self.process.stdin.fileno(), json.dumps(message).encode() + b"\n")
            return json.loads(self.process.stdout.readline())
        except (BrokenPipeError, ValueError):
            raise Failure("erp-bridge gave no MCP answer; check its arguments.") from None

    def call(self, tool: str, arguments: Json) -> Outcome:
        response = self.request("tools/call", name=tool, arguments=arguments)
        if "error" in response:
            return Outcome(response["error"]["message"], failed=True)
        return Outcome(response["result"]["content"][0]["text"], response["result"]["isError"])


class Toolbox:
    """Calls tools in plain view, and leaves the confirming of a write to the user."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self.previews: dict[str, Json] = {}

    def call(self, tool: str, arguments: str) -> Outcome:
        say(f"→ {tool} {' '.join(arguments.split())}")
        outcome = self.attempt(tool, arguments)
        say(f"  {'error: ' if outcome.failed else ''}{shorten(outcome.text)}")
        return outcome

    def attempt(self, tool: str, text: str) -> Outcome:
        try:
            arguments = json.loads(text.strip() or "{}")
        except ValueError as error:
            return Outcome(f"The arguments are not JSON: {error}. Call again.", failed=True)
        if not isinstance(arguments, dict):
            return Outcome("The arguments must be a JSON object. Call again.", failed=True)
        if arguments.get("confirmation") and not self.user_agrees(str(arguments["confirmation"])):
            return Outcome("The user has not agreed to this change.", failed=True)
        outcome = self.bridge.call(tool, arguments)
        if not outcome.failed and "preview" in (result := json.loads(outcome.text)):
            self.previews[result["confirmation"]] = result["preview"]
        return outcome

    def user_agrees(self, confirmation: str) -> bool:
        if confirmation not in self.previews:
            return False
        say(json.dumps(self.previews[confirmation], indent=2, ensure_ascii=False))
        say("Make this change? [y/N]")
        return sys.stdin.readline().strip().lower() in ("y", "yes")


@dataclass
class ToolCall:
    id: str
    tool: str
    arguments: str


@dataclass
class Reply:
    message: Json  # as it goes back into the conversation
    text: str
    calls: list[ToolCall]

    @staticmethod
    def of(completion: Json) -> "Reply":
        message = completion["choices"][0]["message"]
        calls = []
        for call in message.get("tool_calls") or []:
            given = call["function"].get("arguments") or ""
            arguments = given if isinstance(given, str) else json.dumps(given)
            calls.append(ToolCall(call["id"], call["function"]["name"], arguments))
        return Reply(message, str(message.get("content") or "").strip(), calls)


@dataclass
class Model:
    url: str
    name: str

    @staticmethod
    def from_environment() -> "Model | None":
        url, name = (os.environ.get(each, "").strip() for each in ("LLM_BASE_URL", "LLM_MODEL"))
        if not (url or name or KEY):
            return None
        if not url.startswith(("http://", "https://")):
            raise Failure("Set LLM_BASE_URL to the API's address, such as http://127.0.0.1:11434/v1.")
        if not name:
            raise Failure("Set LLM_MODEL to the model's name.")
        if not (KEY.isascii() and KEY.isprintable()):
            raise Failure("LLM_API_KEY holds a character that no key has; copy it again.")
        return Model(url.rstrip("/") + "/chat/completions", name)

    def reply(self, messages: list[Json], tools: list[Json]) -> Reply:
        body = json.dumps({"model": self.name, "messages": messages, "tools": tools}).encode()
        headers = {"Content-Type": "application/json", "User-Agent": "erp-bridge-example-agent"}
        try:
            request = urllib.request.Request(self.url, body, headers)
            if KEY:
                request.add_unredirected_header("Authorization", f"Bearer {KEY}")
            with urllib.request.urlopen(request, timeout=MODEL_TIMEOUT) as response:
                answer = response.read().decode(errors="replace")
        except urllib.error.HTTPError as error:
            # Without its text, which often has a part of the key.
            if error.code in (401, 403):
                raise Failure(f"The model's server refused LLM_API_KEY (HTTP {error.code}).") from None
            said = shorten(error.read().decode(errors="replace"), 400)
            raise Failure(f"{self.url} answered HTTP {error.code} for {self.name}: {said}") from None
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = getattr(error, "reason", error)
            raise Failure(f"No answer from {self.url}: {reason}. Check LLM_BASE_URL.") from None
        try:
            return Reply.of(json.loads(answer))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Failure(f"{self.url} sent no chat completion: {shorten(answer)}") from None


def ask_model(model: Model, question: str, toolbox: Toolbox) -> str:
    instructions = toolbox.bridge.request("server/discover")["result"].get("instructions", "")
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool["name"],
                "description": tool["description"],
                "parameters": tool["inputSchema"],
            },
        }
        for tool in toolbox.bridge.request("tools/list")["result"]["tools"]
    ]
    messages = [
        {"role": "system", "content": f"Answer from the tools' results alone. {instructions}"},
        {"role": "user", "content": question},
    ]
    for _ in range(MOST_TURNS):
        reply = model.reply(messages, tools)
        if not reply.calls:
            if not reply.text:
                raise Failure("The model gave neither an answer nor a call.")
            return reply.text
        messages.append(reply.message)
        for call in reply.calls:
            outcome = toolbox.call(call.tool, call.arguments)
            text = f"Error: {outcome.text}" if outcome.failed else outcome.text
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
    raise Failure(f"The model had no answer after {MOST_TURNS} turns; ask something narrower.")


def follow_script(toolbox: Toolbox) -> str:
    def call(tool: str, **arguments: Json) -> Json:
        outcome = toolbox.call(tool, json.dumps(arguments))
        if outcome.failed:
            raise Failure(f"The scripted plan needs {tool}, which failed: {outcome.text}")
        return json.loads(outcome.text, parse_float=str)  # amounts keep their digits

    aging = call("receivables_aging", limit=1)
    if not aging["partners"] or float(aging["partners"][0]["overdue"]) <= 0:
        return "No customer has anything overdue."
    worst = aging["partners"][0]
    late = call("list_invoices", partner_id=worst["partner_id"], overdue=True, limit=10)
    lines = [
        f"{worst.get('name', worst['partner_id'])} has {worst['overdue']} {aging['currency']} "
        f"overdue, of {aging['overdue']} for all customers.",
        *(
            f"- {each.get('number', each['id'])}: {each['amount_overdue']} {each['currency']}, "
            f"from {each['date']}"
            for each in late["invoices"]
        ),
    ]
    if late["total"] > late["count"]:
        lines.append(f"- and {late['total'] - late['count']} more")
    return "\n".join(lines)


def start_bridge(arguments: list[str]) -> subprocess.Popen[bytes]:
    checkout = Path(__file__).resolve().parent.parent / "scripts" / "run.sh"
    program = os.environ.get("ERP_BRIDGE") or (str(checkout) if checkout.exists() else "erp-bridge")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("LLM_")}
    try:
        return subprocess.Popen(
            [program, *arguments], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    except OSError as error:
        raise Failure(f"Cannot start {program}: {error.strerror}. Set ERP_BRIDGE.") from None


def main(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        return say(__doc__.strip())
    has_question = bool(arguments) and not arguments[0].startswith("-")
    question = arguments.pop(0) if has_question else SCRIPTED_QUESTION
    model = Model.from_environment()
    if model:
        say(f"Model: {model.name}\nQuestion: {question}\n")
    else:
        say("Scripted plan, not a model: LLM_BASE_URL and LLM_MODEL are not set.")
        if question != SCRIPTED_QUESTION:
            say("It cannot read your question, and answers its own.")
        say(f"Question: {SCRIPTED_QUESTION}\n")
    with start_bridge(arguments or ["--demo"]) as process:
        toolbox = Toolbox(Bridge(process))
        say("\n" + (ask_model(model, question, toolbox) if model else follow_script(toolbox)))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Failure as failure:
        sys.exit(hide_key(str(failure)))
    except KeyboardInterrupt:
        sys.exit(130)
