"""Watching in a browser: a live game to its end, a replay, the home page and the puzzle."""

import re

import pytest
from browsing import (
    DESKTOP,
    MARKUP,
    PHONE,
    Table,
    in_sight,
    on_both_screens,
    serious_problems,
    tab_to,
)
from harness import Server
from playwright.sync_api import expect

pytest_plugins = ["browsing"]

HIDE_TAB = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def seat(page, name):
    return page.locator(f'.seat[data-name="{name}"]')


def speech(page, text):
    return page.locator(".line.speech", has_text=text)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"), "--sandbox", "--queue-wait", "1h")
    server.start()
    try:
        table = Table(server)
        table.finish()
        yield table
    finally:
        server.stop()


@on_both_screens
def test_a_live_game_is_followed_to_its_end_through_every_break(visitor, table, screen):
    page = visitor(screen)
    page.goto(table.url)
    wolf, victim = table.names("werewolf")[0], table.names("villager")[0]
    seer, doctor = table.names("seer")[0], table.names("doctor")[0]
    for name in (wolf, victim, seer):
        seat(page, name).click()
    expect(page.locator("[data-marks]")).to_contain_text("2 at most")

    while table.step(MARKUP, doctor if table.is_protecting() else victim) != "speak":
        pass
    in_sight(speech(page, MARKUP), page.locator(".stage"), page.locator("[data-marks]"))
    expect(page.locator(".seat", has_text="speaking")).to_have_count(1)
    expect(page.locator(".clock")).to_have_text(re.compile(r"\d+ s"))
    # The dead villager gives up its mark, and the wolf keeps its own.
    expect(seat(page, victim)).to_have_class(re.compile("is-dead"))
    seat(page, seer).click()
    expect(page.locator("[data-marks]")).to_contain_text(f"{wolf} and {seer}")
    assert serious_problems(page) == []

    page.reload()
    in_sight(speech(page, MARKUP))
    page.context.set_offline(True)
    in_sight(page.get_by_text("Reconnecting…"))
    table.speak("Said during the cut.")
    page.context.set_offline(False)
    in_sight(speech(page, "during the cut"))
    table.server.restart()
    table.speak("Said after the restart.")
    in_sight(speech(page, "after the restart"))
    expect(page.locator(".line.speech")).to_have_count(3)
    assert "private plan" not in page.content()

    table.finish()
    for _ in ("as it happens", "after a reload"):
        in_sight(page.locator("#result"), page.locator(".stage"))
        expect(page.locator("#result")).to_contain_text(re.compile("win.*The last vote", re.S))
        expect(page.locator("[data-score]")).to_have_text("You found 1 of 2 wolves.")
        expect(page.locator(".seat [data-role=werewolf]")).to_have_count(2)
        expect(page.locator(".seat:enabled")).to_have_count(0)
        page.reload()
    page.get_by_role("slider").fill("0")
    expect(page.locator(".when")).to_have_text("Night 1")
    expect(page.locator(".seat:enabled")).to_have_count(0)


@on_both_screens
def test_a_live_table_is_paused_read_back_and_rejoined_and_then_replayed(visitor, table, screen):
    for number in range(10):
        table.speak(f"Speech {number}. " + "I wonder. " * 12)
    page = visitor(screen)
    page.goto(table.url)
    current, go_live = page.locator(".is-current"), page.locator("[data-latest]")
    tab_to(page, page.get_by_role("button", name="Pause"))
    page.keyboard.press("Enter")
    table.speak("Said during the pause.")
    expect(speech(page, "during the pause")).to_have_class(re.compile("is-ahead"))
    expect(current).to_contain_text("Speech 9.")
    page.keyboard.press("Enter")
    expect(go_live).to_have_text("Live")

    page.locator(".scroller").evaluate("scroller => scroller.scrollTo(0, 0)")
    expect(go_live).to_have_text("Go live")
    table.speak("Said while reading back.")
    expect(speech(page, "while reading back")).to_be_attached()
    in_sight(page.locator("#l1"))
    go_live.click()
    in_sight(speech(page, "while reading back"), page.locator(".stage"), go_live)

    page.get_by_role("button", name="Pause").click()
    table.finish()
    expect(go_live).to_have_text("The end")
    expect(page.locator(".seat [data-role=werewolf]")).to_have_count(0)
    go_live.click()
    expect(page).to_have_url(f"{table.url}#result")
    page.get_by_role("link", name="Replay").click()
    expect(page.get_by_role("switch")).to_be_visible()
    expect(page.locator("#l1")).to_be_in_viewport()


def test_tabbing_through_a_replay_neither_moves_it_nor_gives_it_away(visitor, finished):
    page = visitor(DESKTOP)
    page.goto(finished.url)
    line = page.locator(".is-current").get_attribute("id")
    assert tab_to(page, page.get_by_role("button", name="Play")) <= 12
    tab_to(page, page.get_by_role("link", name="Private table"))
    expect(page.locator(".is-current")).to_have_id(line)
    expect(page.locator(".seat:enabled")).to_have_count(8)
    tab_to(page, page.get_by_role("slider"))
    page.keyboard.press("End")
    tab_to(page, page.get_by_role("link", name="Next game"))


def test_a_game_stays_live_where_streams_are_held_back(visitor, table):
    page = visitor(PHONE)
    page.route("**/events*", lambda route: None)
    page.goto(table.url)
    table.speak("Said past the tunnel.")
    in_sight(speech(page, "past the tunnel"))


def test_hidden_tabs_let_go_of_their_streams_and_catch_up(visitor, table):
    first = visitor(DESKTOP)
    for page in [first, *(first.context.new_page() for _ in range(6))]:
        # The seventh would never load if six streams were open.
        with page.expect_response("**/events*"):
            page.goto(table.url)
        page.evaluate(HIDE_TAB, True)
    table.speak("Said to nobody.")
    first.evaluate(HIDE_TAB, False)
    in_sight(speech(first, "to nobody"))


@on_both_screens
def test_one_position_drives_a_replays_stage_transcript_and_url(visitor, finished, screen):
    page = visitor(screen)
    page.goto(finished.url)
    current, wolves = page.locator(".is-current"), page.locator(".seat [data-role=werewolf]")
    in_sight(page.locator(".stage"), page.locator(".controls"), current)
    expect(wolves).to_have_count(0)
    expect(page.locator("#cast")).to_be_hidden()
    assert serious_problems(page) == []

    page.get_by_role("slider").fill("6")
    expect(page.locator(".is-speaking")).to_contain_text(current.get_attribute("data-from"))
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile(r"#l(9|\d\d)$"))
    page.get_by_role("button", name="Pause").click()
    line = current.get_attribute("id")
    expect(page).to_have_url(f"{finished.url}#{line}")
    page.reload()
    expect(current).to_have_id(line)
    in_sight(current, page.locator(".stage"))

    page.get_by_role("link", name="Skip to the result").click()
    in_sight(page.locator("#result"))
    expect(wolves).to_have_count(2)
    expect(page.locator("#cast")).to_contain_text("Verified")
    page.locator(".scroller").evaluate("scroller => scroller.scrollTo(0, 0)")
    expect(page.locator(".when")).to_have_text("Day 1")
    expect(wolves).to_have_count(0)

    page.goto(f"{finished.url}#l2")
    expect(current).to_have_id("l2")
    expect(page.locator(".when")).to_have_text("Night 1")
    expect(page.locator(".is-dead")).to_have_count(0)
    page.goto("about:blank")
    page.goto(f"{finished.url}#s12")
    in_sight(page.locator("#s12.is-current"))
    expect(page.get_by_role("switch")).to_be_checked()
    page.get_by_role("switch").uncheck()
    expect(page.get_by_text("A private plan.").first).to_be_hidden()
    expect(current).to_have_id("l2")


def test_a_replay_and_its_spoiler_switch_need_no_script(visitor, finished):
    page = visitor(PHONE, java_script_enabled=False)
    page.goto(f"{finished.url}#result")
    in_sight(page.locator("#result"))
    expect(page.locator("#s1")).to_be_hidden()
    page.get_by_role("switch").check()
    expect(page.locator("#s1")).to_be_visible()


def test_the_puzzle_counts_a_double_tap_once_and_stays_solved(visitor, finished):
    page = visitor(PHONE)
    page.goto(f"{finished.server.url}/daily")
    assert finished.id not in page.content()
    suspects = page.get_by_role("checkbox").all()
    suspects[0].check()
    page.get_by_role("button", name="Accuse them").click()
    in_sight(page.get_by_role("alert"))
    expect(suspects[0]).to_be_checked()
    suspects[1].check()
    page.locator("#answer form").evaluate(
        """form => fetch("/daily", {
            method: "POST", body: new URLSearchParams(new FormData(form)), redirect: "manual",
        }).then(() => {})"""
    )
    page.get_by_role("button", name="Accuse them").click()
    in_sight(page.get_by_text("You are the first to guess today."))
    page.goto(f"{finished.server.url}/daily")
    in_sight(page.get_by_role("heading", name="of 2 wolves"))
    expect(page.locator(".seat [data-role=werewolf]")).to_have_count(2)
    assert serious_problems(page) == []


@on_both_screens
def test_a_new_installs_first_screen_shows_somebody_speaking(visitor, serve, screen):
    server = serve()
    page = visitor(screen, permissions=["clipboard-read", "clipboard-write"])
    page.goto(server.url)
    expect(page.locator(".preview")).to_contain_text("town rules")
    in_sight(page.locator(".line.speech b").last, page.locator(".is-speaking"))
    assert page.evaluate("scrollY") == 0
    page.get_by_role("button", name="Copy").click()
    assert f"{server.url}/join" in page.evaluate("navigator.clipboard.readText()")


@on_both_screens
def test_the_review_stays_in_view_and_each_link_highlights_what_it_quotes(
    visitor, finished, screen
):
    events = finished.server.api(f"/api/games/{finished.id}")["game"]["events"]
    death = next(line for line in events if line["kind"] == "death")
    said = next(line for line in events[death["i"] + 3 :] if line["kind"] == "speech")
    quotes = {death["i"]: death["text"], said["i"]: f'{said["from"]}: "{said["text"]}"'}
    # Each turning point ends on a later line than the one that it quotes.
    turns = [
        {"from_i": i - 1, "i": i + 1, "change": 0.2, "margin": 0.1, "text": text, "quoted": [i]}
        for i, text in quotes.items()
    ]
    chances = {0: 0.2, death["i"] + 1: 0.4, said["i"] + 1: 0.6, len(events) - 1: 1}
    curve = [{"i": i, "village_wins": chance, "margin": 0.05} for i, chance in chances.items()]
    review = {"rollouts": 99, "curve": curve, "turning_points": turns, "guests": []}
    replies = [{"status": 202, "json": {"status": "working"}}, {"json": review}]
    page = visitor(screen)
    page.route("**/review", lambda route: route.fulfill(**replies.pop(0)))
    page.goto(finished.url)
    expect(page.locator("[data-slider]")).to_be_visible()
    assert len(replies) == 2

    page.locator("#spoilers").check()
    plot, current = page.locator(".plot"), page.locator(".is-current")
    expect(plot).to_contain_text(re.compile("100%.*50%.*0%.*Day 1", re.S))
    for number, (line, chance) in enumerate([(death, 40), (said, 60)]):
        for link in (page.locator("#review a"), plot.get_by_role("link")):
            page.get_by_role("slider").fill("0")
            link.nth(number).click()
            expect(page.locator(".line").nth(line["i"])).to_have_class(re.compile("is-current"))
            expect(page.locator("#curve")).to_contain_text(f"{chance}% ± 5, from 99 playouts")
            in_sight(plot, current.locator("p"))
        expect(page.locator("#review a").nth(number)).to_contain_text(line["text"])
    assert serious_problems(page) == []
    page.locator("#spoilers").uncheck()
    expect(page.locator("#review")).to_be_hidden()
    expect(plot).to_be_hidden()


@on_both_screens
def test_the_stage_shows_claims_and_the_end_shows_the_lies(visitor, table, screen):
    page = visitor(screen)
    page.goto(table.url)
    doctor, seer = table.names("doctor")[0], table.names("seer")[0]
    # Everyone says the same, so all but the seer lie.
    claim = f"I am the seer. I vote for {doctor}."
    while table.step(claim, doctor) != "vote":
        pass
    expect(seat(page, seer).locator(".claim")).to_have_text("seer")
    expect(seat(page, seer).locator(".wants")).to_have_text(doctor)
    expect(page.locator(".lie")).to_have_count(0)
    assert serious_problems(page) == []

    table.finish()
    boldest = page.locator("[data-boldest]")
    expect(boldest).to_contain_text("claimed to be the seer")
    expect(page.locator(".wants")).to_have_count(0)
    lies = page.locator(".line .lie").count()
    assert lies >= 7
    page.get_by_label("Next lie").click()
    expect(page.locator(".lies")).to_contain_text(f"Lie 1 of {lies}")

    shared = visitor(screen)
    shared.goto(table.server.url + boldest.get_by_role("link").get_attribute("href"))
    mark = shared.locator(".is-current .lie")
    in_sight(mark, shared.locator(".lies"), shared.locator(".stage"))
    expect(mark).to_contain_text("machine-heard")
    expect(shared.locator(f'.line[data-from="{seer}"] .lie')).to_have_count(0)
    shared.get_by_label("Previous lie").click()
    expect(shared.locator(".lies")).to_contain_text(f"Lie {lies} of {lies}")
    expect(shared).to_have_url(f"{table.url}#{mark.get_attribute('id')}")
    assert serious_problems(shared) == []
    shared.locator("#spoilers").uncheck()
    expect(mark).to_be_hidden()
    expect(shared.locator(".lies")).to_be_hidden()
