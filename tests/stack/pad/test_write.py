import json
import re
from pathlib import Path

from playwright.sync_api import expect

COUPLETS = [
    "🔥 I woke up late with the rent on my mind",
    "Coffee gone cold and I'm running behind",
    "Landlord knocking and he's asking for cash",
    "Hop on my bike and I'm gone in a flash",
]


def lines(page):
    return page.input_value("#text").split("\n")


def says(page, text):
    expect(page.locator("#write-status")).to_contain_text(text)


def family(page, word):
    return page.locator("mark", has_text=word).last.get_attribute("data-family")


def test_rhymes_light_up_as_you_type_and_leave_no_job_behind(page, stack):
    expect(page.locator("#scores")).to_contain_text("appear here as you write")
    before = stack.http.get("/v1/jobs").json()["jobs"]
    page.fill("#text", "\n".join(COUPLETS)[:-5])
    page.keyboard.type("flash")
    expect(page.locator("mark", has_text="flash")).to_be_visible()
    assert family(page, "mind") == family(page, "behind") != family(page, "cash") == family(page, "flash")
    assert page.locator("mark", has_text="mind").text_content().endswith("mind")
    assert page.locator(".margin").all_text_contents() == ["A10", "A10", "B10", "B10"]
    expect(page.locator(".score small")).to_have_text([re.compile(r"Sixteen Demo: 0\.\d\d")] * 2)
    assert stack.http.get("/v1/jobs").json()["jobs"][0]["id"] == before[0]["id"]


def test_a_copied_run_is_underlined_with_its_source(page, stack):
    song = json.loads(stack.http.get("/v1/songs", params={"artist": "Sixteen Demo"}).text.splitlines()[0])
    page.fill("#text", f"{COUPLETS[1]}\n{song['verses'][0][0]}")
    expect(page.locator(".copies")).to_contain_text(song["title"])
    first, second = page.locator(".line").all()
    assert (first.locator("u").count(), second.get_attribute("data-source")) == (0, f"copies “{song['title']}”")
    assert "".join(second.locator("u").all_text_contents()).count(" ") >= 4


def test_a_verse_with_every_control_then_locks_rewriting_and_undo(page):
    page.click("summary")
    asked = {"topic": "rain", "first_line": "zorbly nights", "include": "Blarx gang; the rent", "end_word": "home"}
    asked |= {"ban": "money", "lines": "4", "scheme": "AABB", "syllables": "10", "rhyme_depth": "1", "seed": "1"}
    for name, value in (asked | {"temperature": "0.8", "max_copy": "5"}).items():
        page.fill(f"#controls [name={name}]", value)
    page.keyboard.press("Enter")
    says(page, "seed 1")
    written = lines(page)
    assert (len(written), written[0], written[-1].split()[-1]) == (4, "zorbly nights", "home")
    assert all(phrase in "\n".join(written) for phrase in ("Blarx gang", "the rent"))

    page.click("text=Clear these")
    page.locator(".lock").first.click()
    page.focus("#text")
    page.keyboard.press("Alt+l")  # the caret is in the last line
    page.click("#ask-rewrite")
    says(page, "Rewrote 2 lines")
    rewritten = lines(page)
    assert [old == new for old, new in zip(written, rewritten, strict=True)] == [True, False, False, True]
    page.keyboard.press("Control+z")
    assert lines(page) == written
    page.click("#redo")
    assert lines(page) == rewritten


def test_a_refusal_and_an_outage_say_what_happened(page):
    page.fill("#controls [name=include]", "rain")
    page.fill("#controls [name=ban]", "rain")
    page.click("#ask-verse")
    says(page, "both required and banned")
    page.route("**/v1/verses*", lambda route: route.abort())
    page.click("#ask-verse")
    says(page, "Sixteen does not answer")


def test_next_lines_finishing_and_rhymes_by_keyboard_alone(page, share_vowels):
    page.fill("#text", COUPLETS[2])
    page.keyboard.press("Control+Enter")
    expect(offered := page.locator("[role=menuitem] span")).to_have_count(5)
    second = offered.nth(1).text_content()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert lines(page) == [COUPLETS[2], second]
    assert share_vowels(*lines(page))

    page.keyboard.type("\nSo I")
    page.keyboard.press("Control+Shift+Enter")
    expect(page.locator("#choices")).to_be_visible()
    page.keyboard.press("1")
    assert re.fullmatch(r"So I \w.*", lines(page)[2])

    page.keyboard.type("\nout in the rain")
    page.keyboard.press("Control+Shift+ArrowLeft")
    page.locator(".chip").first.press("Enter")
    assert share_vowels(lines(page)[3], "rain")
    assert lines(page)[3].startswith("out in the ")


def test_a_late_answer_never_overwrites_newer_typing(page):
    held = []
    page.route(re.compile("/v1/(rewrites|lines|verses)"), lambda route: held.append(route))

    def late(button, typed, said):
        with page.expect_request(re.compile("/v1/(rewrites|lines|verses)")):
            page.click(button)
        page.focus("#text")
        page.keyboard.type(typed)
        while not held:
            page.wait_for_timeout(20)
        held.pop().continue_()
        says(page, said)

    page.fill("#text", "\n".join(COUPLETS))
    late("#ask-rewrite", " mine", "Rewrote 3 lines, and left 1")
    assert lines(page)[3] == f"{COUPLETS[3]} mine"
    late("#ask-next", " too", "You kept typing")
    expect(page.locator("#choices")).to_be_hidden()
    late("#ask-verse", " and", "Written")
    page.keyboard.type(" more")
    assert (len(lines(page)), lines(page)[3]) == (21, f"{COUPLETS[3]} mine too and more")


def test_drafts_are_named_survive_a_reload_and_can_be_taken_away(page):
    page.fill("#draft-name", name := "<b>Rent</b> day")
    page.fill("#text", text := "\n".join(COUPLETS))
    page.keyboard.press("Alt+l")
    page.click("#new-draft")
    page.keyboard.type("second thoughts")
    page.reload()
    expect(page.locator("#text")).to_have_value("second thoughts")
    page.select_option("#drafts", label=name)
    assert (page.input_value("#text"), page.locator(".locked").count()) == (text, 1)
    page.click("#copy")
    says(page, "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == text
    with page.expect_download() as download:
        page.click("#download")
    assert Path(download.value.path()).read_text() == f"{text}\n"
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#delete-draft")
    expect(page.locator("#drafts option")).to_have_text(["second thoughts"])


def test_the_highlights_wrap_with_the_text_and_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.fill("#text", "\n".join([*COUPLETS, "x" * 90, "\ttabs  and   spaces " * 4] * 4))
    assert page.evaluate("text.scrollHeight - text.clientHeight") == 0
    natural = page.evaluate("text.style.height = '1px', text.scrollHeight")
    assert abs(natural - page.locator(".mirror").bounding_box()["height"]) < 2
    for view in ("write", "battle", "catalogue", "rate"):
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(f"#{view}")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_battle_shows_which_words_answer_which(page, share_vowels):
    page.click("nav >> text=Battle")
    for number in (1, 2):
        page.get_by_label("Your line").fill(COUPLETS[2])
        page.keyboard.press("Enter")
        expect(page.locator("#rounds li")).to_have_count(number)
    first, second = page.locator(".theirs p").all_text_contents()
    assert first != second
    asked, answered = (page.locator(f"#rounds li:first-child .{side} mark").last for side in ("yours", "theirs"))
    assert asked.get_attribute("data-family") == answered.get_attribute("data-family")
    assert share_vowels(asked.text_content(), answered.text_content())


def test_the_api_docs_are_served_here_and_can_make_a_request(stack, visit):
    page = visit(stack, "/docs")
    page.click("[data-path='/v1/artists'] >> nth=-1")
    page.click("text=Execute")
    expect(page.locator(".live-responses-table")).to_contain_text("Sixteen Demo")


def test_the_content_policy_stops_markup_and_inline_scripts(stack, browser):
    with browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{stack.port}/")
        attempt = "() => { try { document.body.innerHTML = '<b>'; } catch (error) { return error.message; } }"
        assert "TrustedHTML" in page.evaluate(attempt)
    assert "unsafe" not in stack.http.get("/").headers["Content-Security-Policy"]
