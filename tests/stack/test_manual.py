"""The manual is true: its examples run, and what it names exists. tests/manual.py explains the marks on blocks."""

import contextlib
import dataclasses
import re
import shutil

import manual
import pytest
from manual import ROOT, ManualError, Page

from shared.catalogues import DEMO_ARTIST
from shared.settings import Settings

README = Page(ROOT / "README.md")
# Operating comes last, since it stops the stack.
DOCS = [Page(path) for path in sorted(ROOT.glob("docs/*.md"), key=lambda path: (path.stem == "operating", path))]
PAGES = [README, *DOCS, Page(ROOT / "sixteen/sample/README.md")]
SETTINGS = {f"SIXTEEN_{name.upper()}": default for name, default in dataclasses.asdict(Settings()).items()}
SOURCE = re.compile(r"(?<![\w./-])(?:bench|deploy|docs|experiments|scripts|services|shared|sixteen|tests)/[\w./-]*")


def named(page):
    return str(page.path.relative_to(ROOT))


def examples(page):
    return [block for block in page.blocks() if "not run" not in block.marks]


def follow(page, home):
    for block in examples(page):
        manual.run(block, home, home.folder.parent)


@pytest.fixture(scope="module")
def reader(new_home, tmp_path_factory):
    """One who has run the demo, has a folder `my-songs`, and has followed the README. Any page may come next."""
    folder = tmp_path_factory.mktemp("manual")
    for name, style in ("my-songs", "storyteller"), ("demo", "boom-bap"):
        (folder / name).mkdir()
        for song in sorted(ROOT.glob(f"sixteen/sample/{style}/*.txt"))[:4]:
            shutil.copy(song, folder / name)
    with contextlib.closing(new_home(folder / "home")) as home:
        home.run("ingest", "demo", "--artist", DEMO_ARTIST)  # the demo, on fewer songs
        home.run("train", "--minutes", 0.01)
        follow(README, home)
        yield home


@pytest.fixture
def page_of(tmp_path):
    def page(text):
        (tmp_path / "page.md").write_text(text)
        return Page(tmp_path / "page.md")

    return page


CURL = "curl -s 'http://127.0.0.1:1616/v1/"
CLASH = """verses?wait=60' --json '{"end_word": "rain", "ban": "rain"}'"""


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("```sh\nsixteen write --lines 0\ntrue\n```", "exited with 1"),
        ("```sh\ncat missing.txt | cat\n```", "exited with 1"),
        ("<!-- exits: 1 -->\n```sh\ntrue\n```", "exited with 0"),
        ("```console\n$ echo one; echo two\ntwo\none\n```", "did not print 'one'"),
        (f"```sh\n{CURL}poems'\n```", r"got \['404'\]"),
        ("```sh\ncurl -s http://127.0.0.1:1616/metrics\n```", "no JSON"),
        (f"```sh\n{CURL}{CLASH}\n```", "a job is failed"),
        (f'```sh\n{CURL}artists\'\n```\n```json\n{{"artists": [{{"age": 1}}]}}\n```', "has no age"),
        (f'```sh\n{CURL}artists\'\n```\n```json\n{{"artists": 2}}\n```', "answer.artists is"),
        ("```sh\npip --version\n```", "cannot run 'pip'"),
        ("```bash\ntrue\n```", "must be one of"),
        ("<!-- not run -->\n```sh\ntrue\n```", "gives no reason"),
        ("<!-- not run: slow -->\nWords.\n\n```sh\ntrue\n```", "on no shell block"),
    ],
    ids=lambda value: "page" if "\n" in value else value,
)
def test_a_broken_example_fails(reader, page_of, text, problem):
    with pytest.raises(ManualError, match=problem):
        follow(page_of(text), reader)


def test_the_api_page_lists_exactly_the_requests_that_the_gateway_takes(reader):
    paths = reader.http.get("/openapi.json").json()["paths"]
    served = {f"{method.upper()} {path}" for path, item in paths.items() for method in item if method != "parameters"}
    listed = re.findall(r"`((?:GET|POST|PUT|PATCH|DELETE) /[\w/]+)", (ROOT / "docs/api.md").read_text())
    assert {re.sub(r"/[A-Z]+$", "/*", request) for request in listed} == {re.sub("{.*}", "*", s) for s in served}


@pytest.mark.parametrize("page", [page for page in DOCS if examples(page)], ids=named)
def test_the_examples_run(reader, page):
    follow(page, reader)


def wrong_names(page):
    """Whatever a page names that does not exist."""
    scripts = "".join(
        path.read_text() for top in ("bench", "experiments", "scripts") for path in ROOT.glob(f"{top}/**/*.py")
    )
    options = {name for _, command in manual.commands() for option in command.params for name in option.opts}
    for link in page.links():
        path, _, anchor = link.partition("#")
        target = page.path.parent / path if path else page.path
        if not target.exists() or (anchor and anchor not in Page(target).anchors()):
            yield link
    yield from (name for name in re.findall(r"SIXTEEN_\w+", page.text) if name not in SETTINGS)
    for code in page.code():
        yield from (path for path in SOURCE.findall(code) if not (ROOT / path).exists())
        for module in re.findall(r"python -m ([\w.]+)", code):
            path = ROOT / module.replace(".", "/")
            if not (path.with_suffix(".py").exists() or (path / "__main__.py").exists()):
                yield module
        if re.match(r"--[a-z]|python -m ", code):
            known = options | {"--help", *re.findall(r'"(--[\w-]+)"', scripts)}
            yield from (name for name in re.findall(r"--[\w-]+", code) if name not in known)
        for words in manual.invocations(code):
            try:
                manual.resolve(words)
            except ManualError as error:
                yield str(error)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_what_a_page_names_exists(page):
    assert list(wrong_names(page)) == []


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("[a](gone.md)", "gone.md"),
        ("![a](gone.svg)", "gone.svg"),
        ("# A `title`\n[a](#a-title) [b](page.md#other)", "page.md#other"),
        ("`SIXTEEN_PORT`, `SIXTEEN_COLOUR`", "SIXTEEN_COLOUR"),
        ("| a |\n|---|\n| `shared/store.py`, `shared/shop.py` |", "shared/shop.py"),
        ("`python -m bench.press`", "bench.press"),
        ("`--lines`, `--bars 4`", "--bars"),
        ("`sixteen models forget`", "There is no `sixteen models forget`"),
        ("`train --lines`", "`sixteen train` has no --lines"),
        ("`sixteen write --language polite`", "--language cannot be polite"),
        ("<!-- not run: slow -->\n```sh\nA=1 sixteen up \\\n  --fast > log\n```", "`sixteen up` has no --fast"),
    ],
)
def test_a_wrong_name_is_found(page_of, text, wrong):
    assert list(wrong_names(page_of(text))) == [wrong]


def test_every_command_and_option_is_documented():
    code = [code for page in PAGES for code in page.code()]
    shown = {manual.resolve(words) for line in code for words in manual.invocations(line)}
    assert {path for path, _ in manual.commands()} - shown == set()
    options = {name for _, command in manual.commands() for option in command.params for name in option.opts}
    assert {name for name in options if name.startswith("--")} - set(re.findall(r"--[\w-]+", " ".join(code))) == set()


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_documented_with_its_default(name):
    [cell] = re.findall(rf"^\| `{name}` \|([^|]*)\|", (ROOT / "docs/operating.md").read_text(), re.MULTILINE)
    default, shown = SETTINGS[name], cell.strip(" `")
    if default and isinstance(default, int):
        assert shown in (str(default), f"{default:,}", f"{default / 2**20:g} MiB", f"{default / 2**30:g} GiB")
    elif default and isinstance(default, str):
        assert shown == default


def test_the_readme_leads_to_every_page():
    assert {named(page) for page in DOCS} - set(README.links()) == set()
