import csv
from pathlib import Path

from playwright.sync_api import expect

NAME = '=1+1 <img src=x onerror="alert(1)">'
TOKEN = "t" * 40
DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def bring_lyrics(page, songs):
    expect(page.locator("#banner")).to_contain_text("no lyrics yet")
    page.click("#ask-verse")
    expect(page.locator("#write-status")).to_contain_text("There is no voice yet")
    page.evaluate(DROP, [[song.name, song.read_text()] for song in songs] + [["<i>beat.mp3", "x"]])
    expect(page.locator("#upload-status")).to_contain_text("Say whose lyrics these are")
    page.keyboard.type(NAME)
    page.keyboard.press("Enter")
    expect(page.locator("#report")).to_contain_text(f"{NAME}: {len(songs)} added")
    expect(page.locator("#report")).to_contain_text("Dropped <i>beat.mp3")
    expect(page.locator("#profile svg")).to_contain_text("Rhyme density")


def train_twice_and_roll_back(page):
    page.click("#train")
    expect(page.locator("#catalogue:has(#cancel-training:visible) #curve .dot").first).to_be_visible()
    page.reload()  # it goes on being followed
    expect(page.locator("#go-write")).to_be_visible()
    page.click("#train")
    expect(page.locator("#versions tbody tr")).to_have_count(2)
    expect(page.locator("#versions tbody tr").last).to_contain_text("Passed")
    if (anyway := page.locator("text=Use anyway")).count():
        anyway.click()
    expect(page.locator("#versions-status")).to_have_text("Model 2 is serving.")
    page.click("#versions button:text('Roll back')")
    expect(page.locator("#versions-status")).to_have_text("Model 1 is serving.")


def rate(page):
    """The first answer is good on both counts, and the others bad."""
    page.click("nav >> text=Rate")
    expect(page.locator("#table")).to_contain_text("Nothing is rated yet")
    page.fill("#test-form textarea", '=cmd|"calc" <b>you never left the block</b>')
    page.click("#test-form button")
    for number in range(3):
        expect(page.locator("#trial-count")).to_have_text(f"Answer {number + 1} of 3")
        assert not {"fused", "itg", "pbsmt"} & set(page.locator("#rate").inner_text().split())
        grade = ["ArrowDown"] * 2 if number else ["Space"]
        for key in (*grade, "Tab", *grade, "Enter"):
            page.keyboard.press(key)
    rows = [row.locator("td").all_text_contents() for row in page.locator("#table tbody tr").all()]
    assert [row[:2] for row in rows] == [[engine, NAME] for engine in ("fused", "itg", "pbsmt")]
    assert sorted(row[2:] for row in rows) == [["0.0%"] * 4 + ["1"]] * 2 + [["100.0%"] * 4 + ["1"]]
    with page.expect_download() as download:
        page.click("#export")
    ratings = list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))
    assert [rating["fluency"] for rating in ratings] == ["good", "bad", "bad"]
    assert {(r["artist"], r["challenge"]) for r in ratings} == {
        (f"'{NAME}", '\'=cmd|"calc" <b>you never left the block</b>')
    }


def test_from_no_lyrics_to_a_verse_and_a_listening_test_behind_a_token(fresh, sample, visit):
    """One test, since each step needs the one before. The name and the lyrics are markup and formulas."""
    fresh.set(admin_tokens=TOKEN, token=TOKEN)
    fresh.run("up")
    page = visit(fresh)
    page.get_by_label("API token").fill(TOKEN)
    page.keyboard.press("Enter")
    bring_lyrics(page, sorted((sample / "trap").glob("*.txt"))[:6])
    train_twice_and_roll_back(page)
    page.click("#go-write")
    page.fill("#text", "<script>alert(1)</script> <u>mind</u>")
    page.click("#ask-verse")
    expect(page.locator(".margin")).to_have_count(17)
    assert page.locator(".line").first.text_content().startswith("<script>alert(1)</script> <u>mind</u>")
    rate(page)
    assert page.locator("main img, main script, #rate b, #catalogue i").count() == 0
