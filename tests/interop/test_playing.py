"""Playing in a browser: a seat, the players that a browser keeps, a private table, a tournament."""

import re
import subprocess
import time

import pytest
from browsing import (
    DESKTOP,
    MARKUP,
    PHONE,
    in_sight,
    on_both_screens,
    order,
    serious_problems,
    tab_to,
)
from harness import bot_command, clean_env, wait_for
from playwright.sync_api import expect

pytest_plugins = ["browsing"]

TROUBLE = "The arena cannot be reached. Trying again…"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def problem(page):
    return page.locator("[data-problem]:visible")


def settled(page):
    """Wait until the page shows what its last command did."""
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def sit_down(page, name, rules=None, game=None):
    page.get_by_label("Play as").select_option("A new player")
    page.get_by_label("Your public name").fill(name)
    if rules:
        page.locator("#rules").select_option(rules)
    if game:
        page.locator("#practice").select_option(game)
    button(page, "Sit down").click()


def sign_in(page, token):
    page.get_by_label("Play as").select_option("A player whose token I have")
    page.locator("#token").fill(token)
    button(page, "Sign in").click()
    settled(page)


def resign(page, server):
    """Resign through the API, since the page offers that only while nothing is due."""
    token = page.locator("#own-token").text_content()
    server.api(f"/api/observe?wait=0&token={token}")
    server.api(f"/api/act?token={token}", {"type": "resign"})


def answer(page):
    """Make the move that is due, if one is, with its clock, its control and the talk in sight."""
    controls = page.locator("#speech:visible, #choice:visible")
    if controls.count() == 0:
        return
    in_sight(controls, page.locator(".prompt .clock"), page.locator(".stage"))
    if page.locator("#choice").is_visible():
        page.get_by_role("radio").first.check()
        page.locator("#confirm").click()
    elif button(page, "Ready to vote").is_visible():
        button(page, "Ready to vote").click()
    else:
        page.get_by_label("What you say").fill(MARKUP)
        page.locator("#say").click()
    settled(page)


def play_out(*pages):
    deadline = time.monotonic() + 180
    while playing := [page for page in pages if not page.locator("#after").is_visible()]:
        assert time.monotonic() < deadline, "the game did not end"
        for page in playing:
            answer(page)
            page.wait_for_timeout(50)
    for page in pages:
        in_sight(page.locator(".panel"))
        expect(page.locator("#prompt")).to_have_text(re.compile("You won|You lost|Nobody won"))


@on_both_screens
def test_a_rated_game_is_played_through_a_reload_a_cut_and_a_restart(visitor, serve, screen):
    server = serve("--sandbox", "--queue-wait", "1h")
    page = visitor(screen)
    page.goto(f"{server.url}/seat")
    assert serious_problems(page) == []
    sit_down(page, "a-person")
    for _ in ("at once", "after a reload"):
        in_sight(page.get_by_text("number 1 in the queue"))
        page.reload()
    in_sight(button(page, "Leave"))
    server.kill()
    expect(problem(page)).to_have_text(TROUBLE)
    server.flags = ("--sandbox", "--queue-wait", "0s")
    server.start()
    expect(page.locator("#you")).to_contain_text("You are")

    you = page.locator("#you").inner_text()
    page.reload()
    expect(page.locator("#you")).to_have_text(you)
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    expect(second_tab.locator("#you")).to_have_text(you)
    play_out(page)
    expect(second_tab.locator("#after")).to_be_visible()
    second_tab.close()

    profile = server.api("/api/bots/a-person")
    assert (profile["games"], profile["timeouts"]) == (1, 0)
    page.reload()
    in_sight(page.locator("#rating"), page.get_by_role("link", name="Your profile"))
    expect(page.locator("#prompt")).to_have_text("You won" if profile["wins"] else "You lost")
    expect(page.locator("#rating")).to_contain_text(re.compile(r"rating is now \d+ \(.\d+\)"))
    assert serious_problems(page) == []

    page.context.set_offline(True)
    button(page, "Play again").click()
    in_sight(page.get_by_text(TROUBLE).locator("visible=true"))
    ended = page.url
    page.context.set_offline(False)
    expect(page).not_to_have_url(ended)


def test_a_speech_is_answered_with_what_the_house_heard(visitor, serve):
    server = serve("--sandbox")
    token = server.api("/api/bots", {"name": "a-person"})["token"]
    # A wolf sleeps through the first night, and so begins with a speech.
    server.api(f"/api/queue?token={token}", {"rules": "seven", "practice": True, "role": "wolf"})
    page = visitor(PHONE)
    page.goto(f"{server.url}/seat")
    sign_in(page, token)
    page.get_by_label("What you say").fill("I am the seer.")
    settled(page)
    page.locator("#say").click()
    expect(page.locator("#heard")).to_have_text("The house bots heard: you claim to be the seer.")
    in_sight(page.locator("#heard"), page.locator("#speech"), page.locator(".stage"))
    page.screenshot(path="/tmp/doors/heard.png")
    button(page, "Ready to vote").click()
    expect(page.locator("#heard")).to_be_hidden()


def test_a_choice_takes_two_steps_and_is_sent_again_after_a_cut(visitor, serve):
    server = serve("--sandbox")
    page = visitor(PHONE)
    page.goto(f"{server.url}/seat")
    sit_down(page, "a-seer", "town", "seer")
    expect(page.locator("#prompt")).to_have_text("Whom do you check?")
    moves = []
    page.on("request", lambda request: "/api/act" in request.url and moves.append(request))
    for key in ("Space", "Enter"):
        page.keyboard.press(key)
    assert serious_problems(page) == []
    assert moves == []

    page.get_by_role("radio").first.check()
    page.context.set_offline(True)
    page.locator("#confirm").click()
    expect(problem(page)).to_have_text(TROUBLE)
    in_sight(problem(page), page.locator("#confirm"), page.locator(".prompt .clock"))
    server.restart()
    page.context.set_offline(False)
    expect(page.locator(".transcript")).to_contain_text("You chose to check")
    expect(problem(page)).to_have_count(0)


def test_a_half_typed_speech_survives_a_reload(visitor, serve):
    server = serve("--sandbox")
    page = visitor(PHONE)
    page.goto(f"{server.url}/seat")
    sit_down(page, "a-typist", "commons", "werewolf")
    page.get_by_role("radio").first.check()
    page.locator("#confirm").click()
    page.get_by_label("What you say").fill("I was about to")
    page.reload()
    expect(page.get_by_label("What you say")).to_have_value("I was about to")


def test_a_whisper_keeps_its_listener_through_a_reload_and_another_whisper(visitor, serve):
    page = visitor(PHONE)
    page.goto(f"{serve('--sandbox').url}/seat")
    sit_down(page, "a-whisperer", "seven", "villager")
    expect(page.locator("#say")).to_have_text("Tell everyone")
    [listener] = page.get_by_label("Who hears it").select_option(index=1)
    page.get_by_label("What you say").fill(MARKUP)
    page.reload()
    for count in (1, 2):
        in_sight(button(page, f"Whisper to {listener}"))
        page.get_by_label("What you say").press("Enter")
        whispers = page.locator(".line.private", has_text=f"whispers to {listener}: {MARKUP}")
        expect(whispers).to_have_count(count)
        settled(page)
        page.get_by_label("What you say").fill(MARKUP)
    expect(page.locator(".line.speech", has_text=MARKUP)).to_have_count(0)


def test_unsent_words_to_the_pack_are_gone_with_their_turn(visitor, serve):
    page = visitor(DESKTOP)
    page.goto(f"{serve('--sandbox').url}/seat")
    sit_down(page, "a-wolf", "witch", "werewolf")
    words = page.get_by_label("What you say")
    expect(page.locator("#say")).to_have_text("Tell your pack")
    words.fill("Let us kill the seer.")
    button(page, "Stay silent").click()
    settled(page)
    assert "kill the seer" not in page.evaluate("JSON.stringify(sessionStorage)")

    def has_the_floor():
        if page.locator("#choice").is_visible():
            answer(page)
        return button(page, "Tell everyone").is_visible()

    wait_for(has_the_floor, "a public speech")
    expect(words).to_have_value("")


def test_the_end_is_shown_of_a_game_that_the_page_never_saw_running(visitor, serve):
    server = serve("--sandbox", "--act-time", "1ms", "--speak-time", "1ms")
    page = visitor(PHONE)
    page.goto(f"{server.url}/seat")

    def answer_late(route):
        reply = route.fetch()
        wait_for(lambda: server.api("/api/stats")["live"] == 0, "the game to end")
        route.fulfill(response=reply)

    page.route("**/api/queue", answer_late)
    sit_down(page, "a-sleeper", "town", "villager")
    in_sight(page.locator("#rating"))


@pytest.mark.parametrize(
    ("rules", "role"), [("seven", "seer"), ("witch", "witch"), ("commons", "werewolf")]
)
def test_each_other_ruleset_is_practised_in_a_chosen_role(visitor, serve, rules, role):
    page = visitor(PHONE)
    page.goto(f"{serve('--sandbox').url}/seat")
    page.locator("#rules").select_option(rules)
    expect(page.locator("#practice [value=witch]")).to_have_count(int(rules == "witch"))
    sit_down(page, "a-student", rules, role)
    expect(page.locator("#you")).to_contain_text(role)
    play_out(page)
    expect(page.locator("#rating")).to_contain_text("practice game is not rated")


def test_a_browser_keeps_each_player_and_a_token_signs_one_in_elsewhere(visitor, serve):
    server = serve("--sandbox", "--queue-wait", "1h")
    page = visitor(PHONE)
    page.goto(f"{server.url}/seat")
    for name in ("first", "second"):
        sit_down(page, name)
        settled(page)
        button(page, "Leave").click()
        settled(page)
    sit_down(page, "first")
    expect(problem(page)).to_contain_text("That name is taken")
    in_sight(problem(page))
    expect(page.get_by_label("Your public name")).to_have_value("first")
    page.reload()
    page.get_by_label("Play as").select_option("first")
    page.get_by_text("This player's token").click()
    token = page.locator("#own-token").inner_text()

    other = visitor(DESKTOP)
    other.goto(f"{server.url}/seat")
    sign_in(other, "lt_“wrong”")
    expect(problem(other)).to_contain_text("not known here")
    expect(problem(other)).not_to_contain_text("liarstown")
    sign_in(other, token)
    in_sight(other.get_by_text("You are signed in as first."))
    assert server.api("/api/stats")["queued"] == 0
    button(other, "Sit down").click()
    in_sight(page.get_by_text("number 1 in the queue"))


def test_two_people_and_the_reference_bot_share_a_private_table(visitor, serve, tmp_path):
    server = serve("--sandbox")
    host, guest = visitor(DESKTOP), visitor(PHONE)
    host.goto(f"{server.url}/tables")
    host.get_by_label("Ruleset").select_option("witch")
    expect(host.get_by_label("Players to wait for")).to_have_attribute("max", "6")
    host.get_by_label("Players to wait for").fill("3")
    button(host, "Open the table").click()
    link = host.locator("#invitation").inner_text()
    code = link.rsplit("/", 1)[1]
    sit_down(host, "the-host")
    guest.goto(f"{server.url}/seat?table={code}")
    in_sight(guest.get_by_label("Who has come").get_by_text("the-host"))
    assert serious_problems(guest) == []
    sit_down(guest, "the-guest")
    expect(host.locator("#lobby")).to_contain_text("2 of 3 here")
    expect(guest.locator("#waiting")).to_be_visible()
    server.restart()

    command = bot_command(server.url, "--name", "the-bot", "--table", code)
    with subprocess.Popen(
        command, cwd=tmp_path, env=clean_env(tmp_path), stdout=subprocess.DEVNULL
    ) as bot:
        try:
            play_out(host, guest)
            assert bot.wait(30) == 0
        finally:
            bot.kill()

    button(guest, "Rematch").click()
    expect(guest.locator("#lobby")).to_contain_text("0 of 3 here")
    host.goto(link)
    host.get_by_role("link", name="Watch the replay").click()
    for name in ("the-host", "the-guest", "the-bot"):
        expect(host.locator("#cast")).to_contain_text(name)
    host.go_back()
    button(host, "Rematch").click()
    expect(host).to_have_url(guest.url)


def test_a_player_whose_token_was_replaced_is_asked_for_the_new_one(visitor, serve):
    server = serve("--sandbox", "--admin-key", "key")
    page = visitor(PHONE)
    page.goto(f"{server.url}/seat?player=a-pupil")
    in_sight(page.get_by_text("To play as a-pupil, give its token."))
    sign_in(page, server.api("/api/bots", {"name": "a-pupil"})["token"])
    token = order(server, "agents/a-pupil/token", {})["token"]
    expect(problem(page)).to_contain_text("has given you a new one, sign in with that here")
    page.locator("#token").fill(token)
    page.keyboard.press("Enter")
    in_sight(page.get_by_text("You are signed in as a-pupil."))
    expect(problem(page)).to_have_count(0)


def test_a_newcomer_enters_a_tournament_and_its_own_seat_tells_each_result(visitor, serve):
    server = serve("--sandbox", "--admin-key", "key", "--queue-wait", "1h")
    cup = order(server, "tournaments", {"name": "Cup", "swiss_rounds": 2, "finals_games": 0})
    page = visitor(PHONE)
    page.goto(cup["url"])
    page.get_by_label("Play as").select_option("A player whose token I have")
    page.locator("#token").fill("lt_wrong")
    button(page, "Enter").click()
    in_sight(page.get_by_text("has given you a new one"))
    expect(page.locator("main")).not_to_contain_text("liarstown")
    expect(page.locator("#token")).to_have_value("lt_wrong")
    page.get_by_label("Play as").select_option("A new player")
    page.get_by_label("Your public name").fill("an-entrant")
    button(page, "Enter").dblclick()
    in_sight(page.get_by_text("an-entrant is entered."))
    assert [server.api("/api/stats")[count] for count in ("bots", "queued", "live")] == [1, 0, 0]

    other = page.context.new_page()
    other.goto(f"{server.url}/seat")
    sign_in(other, server.api("/api/bots", {"name": "a-bystander"})["token"])
    other.goto(cup["url"])
    button(other, "Withdraw").click()
    in_sight(other.get_by_text("a-bystander is not entered, so nothing has changed."))
    other.goto(cup["url"])
    other.get_by_role("link", name="the seat of an-entrant").click()
    expect(other.locator("#tournament")).to_contain_text("an-entrant is in Cup.")
    other.close()
    page.get_by_role("link", name="your seat").click()
    in_sight(page.locator("#tournament"))
    expect(page.locator("#tournament")).to_contain_text("an-entrant is in Cup.")

    order(server, f"tournaments/{cup['id']}/start", {"fill_to": 7})
    expect(page.locator("#goal")).to_contain_text("Cup, Swiss round 1 of 2")
    resign(page, server)
    expect(page.locator("#goal")).to_contain_text("Cup, Swiss round 2 of 2")
    results = page.locator("[data-results]:visible")
    in_sight(results.get_by_text("Cup, Swiss round 1 of 2: You resigned and lost."))
    resign(page, server)
    standings = wait_for(lambda: final_standings(server, cup["id"]), "the end of the tournament")
    [rank] = [row["rank"] for row in standings if row["agent_name"] == "an-entrant"]
    for _ in ("as it happens", "after a reload"):
        in_sight(results.get_by_text(f"Your final place in Cup: {rank} of 7."))
        page.reload()
    expect(results).to_be_visible()
    assert serious_problems(page) == []


def final_standings(server, tournament):
    state = server.api(f"/tournaments/{tournament}")
    return state["status"] == "completed" and state["standings"]


def test_a_game_that_was_left_after_death_tells_its_result(visitor, table):
    victim, doctor = table.names("villager")[0], table.names("doctor")[0]
    [token] = [token for token in table.tokens if table.view(token)["you"]["name"] == victim]
    page = visitor(PHONE)
    page.goto(f"{table.server.url}/seat")
    sign_in(page, token)
    while table.view(token)["you"]["alive"]:
        table.step(target=doctor if table.is_protecting() else victim)
    button(page, "Play again").click()
    in_sight(page.get_by_text("number 1 in the queue"))
    table.tokens.remove(token)
    table.finish()
    told = re.compile(rf"as {victim}: You (won|lost)\. Your village rating is now \d+")
    in_sight(page.locator("#outside").get_by_text(told))
    page.get_by_role("button", name="Dismiss").click()
    page.reload()
    in_sight(page.get_by_text("number 1 in the queue"))
    expect(page.locator("[data-results] li")).to_have_count(0)


def test_two_players_in_one_browser_join_by_invite_resign_and_hear_of_a_rematch(visitor, serve):
    server = serve("--sandbox", "--admin-key", "key", "--invite-only")
    invite = order(server, "invites", {})["code"]
    code = server.api("/api/tables", {"agents": 2, "rules": "seven"})["code"]
    first = visitor(PHONE)
    first.goto(f"{server.url}/tables/{code}")
    first.get_by_label("Your invite code").fill(invite)
    sit_down(first, "first")
    in_sight(first.get_by_text("Playing as first"))
    first.get_by_text("add a code to that link").click()
    first.get_by_label("The code to pass on").fill(invite)
    button(first, "Make the link").click()
    expect(first.locator("#invitation")).to_have_text(f"{server.url}/tables/{code}?invite={invite}")
    with first.context.expect_page() as opened:
        first.get_by_role("link", name="Another player").click()
    second = opened.value
    sit_down(second, "second")
    for page, name in ((first, "first"), (second, "second")):
        expect(page.locator("#table [data-player]:visible")).to_have_text(name)

    resign(first, server)
    expect(first.locator("#prompt")).to_have_text("You have resigned, which counts as a loss.")
    token = second.locator("#own-token").text_content()
    if server.api(f"/api/me/status?token={token}")["game"]["you"]["alive"]:
        resign(second, server)
    button(first, "Rematch").click()
    in_sight(second.get_by_text("Somebody has asked for a rematch.").locator("visible=true"))
    button(second, "Go to the rematch").click()
    expect(second).to_have_url(first.url.split("?")[0])
    expect(second.get_by_label("Play as")).to_have_value("second")


def test_a_seat_is_taken_and_played_by_keyboard_alone(visitor, serve):
    page = visitor(DESKTOP)
    page.goto(f"{serve('--sandbox').url}/seat")
    tab_to(page, page.get_by_label("Your public name"))
    page.keyboard.type("a-typist")
    for key in ("Tab", "Tab", "ArrowDown", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#prompt")).to_have_text("Whom do the wolves kill?")
    for key in ("Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("What you say")).to_be_focused()
    settled(page)
    page.keyboard.type("No mouse here.\n")
    # The house answers at once, and the page follows the talk past the typist's own line.
    expect(page.locator(".line.speech", has_text="No mouse here.")).to_be_visible()
    in_sight(page.locator(".line.speech").last)
