"""Reads the manual, and runs its examples.

Every `sh` and `console` block is run by bash, and must exit with 0. In a `console` block the commands follow `$ `, and
the other lines must be among what they print, in order. Each curl must get a 200 with JSON, and any job in it must be
done. A `json` block straight after shows the last answer: each of its fields must be there, with a value of that type.

A comment on the line above a block, which readers do not see, changes that:

    <!-- not run: REASON -->          its commands and options are only looked up
    <!-- output varies: REASON -->    it is run, but what it prints is not compared
    <!-- exits: 1 -->                 it must fail, with this code
    <!-- answers: 202 200 -->         the status that each curl must get
"""

import dataclasses
import json
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import click
from markdown_it import MarkdownIt

from sixteen.cli import cli

ROOT = Path(__file__).parents[1]
_SHELLS, _OTHER_LANGUAGES = ("sh", "console"), ("json", "text")
_MARK = re.compile(r"<!-- (not run|output varies|exits|answers): (\S.*) -->")
_GATEWAY = "http://127.0.0.1:1616"
# These would reach beyond the test's own folder and stack.
_OUTSIDE = re.compile(r"\b(pip|docker|sudo)\b|\bscripts/|0\.0\.0\.0|://(?!127\.0\.0\.1:1616\b)")
_MINUTES = 0.01  # for every training, whatever the example allows
_PRELUDE = f"""
set -euo pipefail
sixteen() {{
  if [ "$1" = train ]; then command sixteen "$@" --minutes {_MINUTES}; else command sixteen "$@"; fi
}}
curl() {{
  local call=$CALLS/$(( $(ls "$CALLS" | wc -l) + 100 ))
  mkdir "$call"
  command curl --noproxy '*' --silent --write-out '%{{stderr}}%{{http_code}}' "$@" 2>"$call/status" | tee "$call/body"
}}
"""


class ManualError(AssertionError):
    pass


@dataclasses.dataclass
class Block:
    place: str
    script: str
    output: list[str]
    marks: dict[str, str]
    answer: object = None


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self._tokens = MarkdownIt().enable("table").parse(self.text)
        self._inline = [child for token in self._tokens for child in token.children or ()]

    def blocks(self):
        blocks, marks, before = [], {}, None
        for token in self._tokens:
            place = f"{self.path.name}:{token.map[0] + 1 if token.map else 0}"
            if token.type == "html_block" and token.content.startswith("<!--"):
                if not (mark := _MARK.fullmatch(token.content.strip())):
                    raise ManualError(f"{place}: {token.content.strip()} is not a mark, or gives no reason")
                marks[mark[1]] = mark[2]
            elif token.type == "fence" and token.info in _SHELLS:
                blocks.append(Block(place, *_parted(token), marks))
                marks = {}
            elif marks:
                raise ManualError(f"{place}: the mark above is on no shell block")
            elif token.type == "fence" and token.info == "json" and before in _SHELLS:
                blocks[-1].answer = json.loads(token.content)
            elif token.type in ("fence", "code_block") and token.info not in _OTHER_LANGUAGES:
                raise ManualError(f"{place}: a block must be one of {_SHELLS + _OTHER_LANGUAGES}")
            before = token.info
        return blocks

    def inline_code(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    def code(self):
        return self.inline_code() + [line for block in self.blocks() for line in _lines(block.script)]

    def links(self):
        targets = [token.attrs.get("href") or token.attrs.get("src") for token in self._inline]
        return [target for target in targets if target and "://" not in target]

    def anchors(self):
        """As GitHub makes them."""
        titles = [self._tokens[at + 1].content for at, token in enumerate(self._tokens) if token.type == "heading_open"]
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def _parted(fence):
    """A block's commands, and the output that it shows."""
    if fence.info == "sh":
        return fence.content, []
    lines = fence.content.splitlines()
    commands = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    return "\n".join(commands), [line for line in lines if line and not line.startswith("$ ")]


def _lines(script):
    return script.replace("\\\n", " ").splitlines()


def run(block, home, folder):
    """In `folder`, against the stack of `home`."""
    if outside := _OUTSIDE.search(block.script):
        raise ManualError(f"{block.place}: a test cannot run {outside[0]!r}. Put <!-- not run: REASON --> above it")
    script = block.script.replace(_GATEWAY, f"http://127.0.0.1:{home.port}")
    script = re.sub(r'"minutes": [\d.]+', f'"minutes": {_MINUTES}', script)
    with tempfile.TemporaryDirectory() as calls:
        ran = subprocess.run(
            ["bash", "-c", _PRELUDE + script],
            cwd=folder,
            env=home.env | {"CALLS": calls},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        problems = [*_in_output(block, ran), *_in_answers(block, sorted(Path(calls).iterdir()))]
    if problems:
        raise ManualError(f"{block.place}: {'; '.join(problems)}\n\n{block.script}\n{ran.stdout}")


def _in_output(block, ran):
    if ran.returncode != int(block.marks.get("exits", 0)) or "Traceback" in ran.stdout:
        yield f"it exited with {ran.returncode}"
    printed = (line.rstrip() for line in ran.stdout.splitlines())
    if "output varies" not in block.marks and (absent := [line for line in block.output if line not in printed]):
        yield f"it did not print {absent[0]!r}"


def _in_answers(block, calls):
    statuses, bodies = [], []
    for call in calls:
        statuses.append((call / "status").read_text())
        try:
            bodies.append(json.loads((call / "body").read_text(encoding="utf-8")))
        except ValueError:
            bodies.append({})
            yield "curl got no JSON"
    expected = block.marks.get("answers", "200 " * len(calls)).split()
    if statuses != expected:
        yield f"curl got {statuses}, not {expected}"
    for status, body in zip(statuses, bodies, strict=True):
        if status == "200" and "ended" in body and body["status"] != "done":
            yield f"a job is {body['status']}"
    if block.answer is not None:
        yield from _unlike(block.answer, bodies[-1] if bodies else None, "answer")


def _unlike(shown, real, name):
    """Ids, times and words differ from run to run, so only the values that clients branch on must be the same."""
    if type(shown) is not type(real) or (name.endswith((".status", ".code", ".kind")) and shown != real):
        yield f"{name} is {real!r}, not {shown!r}"
    elif isinstance(shown, dict):
        for key, value in shown.items():
            yield from _unlike(value, real[key], f"{name}.{key}") if key in real else [f"{name} has no {key}"]
    elif isinstance(shown, list) and shown:
        yield from _unlike(shown[0], real[0], f"{name}[0]") if real else [f"{name} is empty"]


def commands(group=cli, path=()):
    """Every command, by its words after `sixteen`."""
    for name, command in getattr(group, "commands", {}).items():
        yield (*path, name), command
        yield from commands(command, (*path, name))


def invocations(code):
    """The words after each `sixteen` in a line of code. A bare `train --base` counts too."""
    if (bare := re.match(r"(\w+) --", code)) and bare[1] in cli.commands:
        code = f"sixteen {code}"
    for found in re.finditer(r"(?:^|[\s(])sixteen (?=[\w-])", code):
        lexer = shlex.shlex(code[found.end() :], posix=True, punctuation_chars=True)
        lexer.whitespace_split, words = True, []
        while (word := lexer.get_token()) is not None and not (word and word[0] in lexer.punctuation_chars):
            words.append(word)
        yield words


def resolve(words):
    """The command that these words name. They may leave out its arguments, as prose does."""
    command, path, rest = cli, (), iter(words)
    for word in rest:
        if re.match(r"--?[a-z]", word):
            options = {name: option for option in command.get_params(click.Context(command)) for name in option.opts}
            if not (option := options.get(word)):
                raise ManualError(f"`{' '.join(('sixteen', *path))}` has no {word}")
            value = None if option.is_flag else next(rest, None)
            if value and value not in getattr(option.type, "choices", [value]):
                raise ManualError(f"{word} cannot be {value}")
        elif isinstance(command, click.Group):
            path += (word,)
            if not (command := command.commands.get(word)):
                raise ManualError(f"There is no `sixteen {' '.join(path)}`")
    return path
