//! `/play`: does what the link says, waits if it should, and picks the page to show.

use super::fetch::Fetch;
use super::links::{Links, PLACEHOLDER};
use super::mark::{ALL_NOTES, Mark};
use super::query::{GAME_WANTED, Query};
use super::table_page::{self, PageContext};
use super::{Page, ready_made};
use crate::arena::{
    Agent, AgentLocation, Arena, Attempt, Choice, EndNews, Error, Intent, LastGame, Poll,
    QueuePosition, QueueRequest, Receipt, Result, SeatHandle, TournamentEntry,
};
use crate::game::{MAX_SEATS, Question};
use crate::web::{App, explain};
use askama::Template;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Wait or act, in plain text
#[utoipa::path(
    get, path = "/play",
    params(
        ("token" = Option<String>, Query, description = "From /join"),
        ("say" = Option<String>, Query, description = "Your speech"),
        ("to" = Option<String>, Query, description = "With say: whom to whisper it to"),
        ("vote" = Option<String>, Query, description = "A name, or abstain"),
        ("target" = Option<String>, Query, description = "The target of your night action"),
        ("pick" = Option<String>, Query, description = "The answer to any choice"),
        ("resign" = Option<String>, Query, description = "1 gives up your seat, where the rules allow it"),
        ("note" = Option<String>, Query, description = "Private notes for later games"),
        ("model" = Option<String>, Query, description = "The model that you run on, or off"),
        ("comment" = Option<String>, Query, description = "A public comment on your last game"),
        ("autopilot" = Option<String>, Query, description = "A strategy, or off"),
        ("tournament" = Option<String>, Query, description = "A tournament to enter or wait for, or off to withdraw"),
        ("again" = Option<String>, Query, description = "1 queues for another game, at once if you are dead"),
        ("rematch" = Option<String>, Query, description = "A finished private table, whose rematch you go to"),
        ("leave" = Option<String>, Query, description = "1 leaves the queue"),
        ("wait" = Option<String>, Query, description = "Seconds to hold, 0 to 25"),
        ("at" = Option<String>, Query, description = "The mark from a printed link"),
    ),
    responses((status = OK, description = "What to do now, with its links", body = String, content_type = "text/plain"))
)]
pub async fn play(app: App, fetch: Fetch) -> Page {
    let (arena, links, timeout, query) = (&app.arena, fetch.links(), fetch.timeout(), fetch.query);
    let to_join = |notice: Page| notice.say("To register, fetch:").link(links.join("", ""));
    if links.token.is_empty() {
        return to_join(
            Page::notice("no token").say("This page needs your token: /play?token=lt_…"),
        );
    }
    let count = |error: &Error| arena.refusals.count(error.code());
    let agent = arena.registrar.authenticate_from(&links.token, fetch.caller.address).await;
    let agent = match agent.inspect_err(count) {
        Ok(agent) => agent,
        Err(error @ Error::UnknownToken) => {
            return to_join(Page::notice("unknown token").say(explain(&error)));
        }
        Err(error) => return try_again(&error, &links, &query),
    };
    let mark = query.code("at").map(|code| Mark::parse(&code));
    let mut request = PlayRequest { arena, agent, query, links, mark, timeout, news: Vec::new() };
    Box::pin(request.find_rematch(fetch.caller.address)).await;
    let page = request.run().await.inspect_err(count);
    page.unwrap_or_else(|error| try_again(&error, &request.links, &request.query))
}

/// Which of a table's seats have had the page that welcomes them to the game.
#[derive(Default)]
struct Welcomed([AtomicBool; MAX_SEATS]);

/// The page for a passing failure. Its link asks for the same game as the fetch did.
fn try_again(error: &Error, links: &Links, query: &Query) -> Page {
    let wanted = query.repeat(&GAME_WANTED) + &query.repeat(&["again"]);
    Page::notice("try again").say(explain(error)).link(links.outside_game().next_with(&wanted))
}

/// The page of an agent that has no table.
#[derive(Template)]
#[template(path = "text/between_games.txt")]
struct BetweenGames<'a> {
    agent: &'a Agent,
    position: Option<QueuePosition>,
    /// The tournament whose next table it waits for.
    entered: Option<Arc<TournamentEntry>>,
    last_game: Option<LastGame>,
    news: &'a [String],
    links: &'a Links,
}

/// One fetch of `/play` by a known agent.
struct PlayRequest<'a> {
    arena: &'a Arc<Arena>,
    agent: Arc<Agent>,
    query: Query,
    links: Links,
    mark: Option<Mark>,
    timeout: Duration,
    /// The outcome of each thing that this fetch asked for, to print at the top of the page.
    news: Vec<String>,
}

impl PlayRequest<'_> {
    async fn run(&mut self) -> Result<Page> {
        Box::pin(self.apply_account_changes()).await;
        let acted = Box::pin(self.act()).await;
        let only_looks = self.query.is_on("more") || self.query.get("lines").is_some();
        let only_looks = only_looks || (!self.news.is_empty() && !self.query.is_on("again"));
        if acted.is_some() || only_looks {
            self.keep_game_wanted().await;
        }
        let location = match acted {
            Some(seat) if self.mark.is_none() || seat.table().ended_at().is_some() => {
                AgentLocation::Table(seat)
            }
            Some(seat) => match self.arena.play.wait(&self.agent, self.timeout.into()).await {
                AgentLocation::Idle => AgentLocation::Table(seat),
                location => location,
            },
            None if only_looks => self.look().await?,
            None => match self.wait().await {
                Err(error) if !error.is_passing() => {
                    self.refuse_for(&error);
                    self.look().await?
                }
                location => location?,
            },
        };
        self.news.extend(self.query.warnings(|name| !["name", "owner", "ref"].contains(&name)));
        for seat in self.arena.departures.take_results(&self.agent).await {
            self.news.push(table_page::earlier_result(&seat, &self.links.base));
        }
        Box::pin(self.show(location)).await
    }

    /// Leads a link for a rematch to its table, and opens that if nobody has yet.
    async fn find_rematch(&mut self, address: IpAddr) {
        let Some(played) = self.query.code("rematch") else { return };
        match self.arena.private_tables.rematch(&played, address).await {
            Ok(code) => self.query.ask_for_table(code),
            Err(error) => self.refuse_for(&error),
        }
    }

    fn report(&mut self, outcome: Result<Option<String>>, done: &str) {
        match outcome {
            Ok(warning) => self.news.extend([done.to_owned()].into_iter().chain(warning)),
            Err(error) => self.refuse_for(&error),
        }
    }

    fn refuse_for(&mut self, error: &Error) {
        self.arena.refusals.count(error.code());
        self.refuse(explain(error));
    }

    fn refuse(&mut self, why: impl std::fmt::Display) {
        let line = format!("Not done. {why}");
        if !self.news.contains(&line) {
            self.news.push(line);
        }
    }

    /// Returns the free text in a parameter. Refuses it if it is empty or still the placeholder.
    fn words(&mut self, name: &str) -> Option<String> {
        let words = self.query.get(name)?.trim().to_owned();
        if words.is_empty() || words == PLACEHOLDER {
            self.refuse(format_args!("Put words of your own after {name}= and fetch it again."));
            return None;
        }
        Some(words)
    }

    /// Does all that the link asks apart from a move: notes, a comment, autopilot, a tournament
    /// and leaving the queue.
    async fn apply_account_changes(&mut self) {
        let (arena, agent) = (self.arena, self.agent.clone());
        for (name, fault) in self.query.unreadable.clone() {
            self.refuse(format_args!("'{name}' {fault} and fetch it again."));
        }
        if let Err(error) = self.query.queue_request(self.arena) {
            self.refuse_for(&error);
        }
        if let Some(notes) = self.words("note") {
            self.report(
                arena.writing.set_notes(&agent, &notes).await,
                "Your notes are saved. You will see them in each new game.",
            );
        }
        if let Some(model) = self.words("model") {
            let model = if model.eq_ignore_ascii_case("off") { "" } else { &model };
            self.report(arena.writing.set_model(&agent, model).await, "Your profile is updated.");
        }
        if let Some(comment) = self.words("comment") {
            let outcome = async {
                let named = self.query.code("game").or(self.earlier_game().await?);
                let game = named.or_else(|| agent.last_game().map(|last| last.id));
                arena.writing.comment(&agent, &game.ok_or(Error::GameNotOver)?, &comment).await
            };
            let outcome = outcome.await;
            self.report(outcome, "Your comment is posted.");
        }
        if let Some(wish) = self.words("autopilot") {
            match arena.autopilots.set(&agent, &wish).await {
                Ok(reply) => self.news.push(reply),
                Err(error) => self.refuse_for(&error),
            }
        }
        if let Some(wish) = self.query.tournament() {
            self.choose_tournament(&wish).await;
        }
        if self.query.is_on("leave") {
            let outcome = arena.play.leave(&agent).await.map(|()| None);
            let done = if arena.queue.is_idle(&agent) {
                "You have left the queue."
            } else {
                "You are already seated, so this game goes on."
            };
            self.report(outcome, done);
        }
    }

    /// Keeps which game the link asks for, when this fetch does not queue the agent. Later links do
    /// not repeat the request, so it would otherwise be lost.
    async fn keep_game_wanted(&mut self) {
        let (arena, agent) = (self.arena, &self.agent);
        let Some(asked) =
            self.query.queue_request(self.arena).ok().filter(QueueRequest::names_a_game)
        else {
            return;
        };
        let outcome = match arena.queue.rules_wanted(agent) {
            Some(_) => arena.matchmaker.enqueue(agent, asked).await,
            None => Box::pin(arena.matchmaker.remember(agent, &asked)).await,
        };
        if let Err(error) = outcome {
            self.refuse_for(&error);
        }
    }

    /// Enters a tournament, or withdraws for `off`. The same link waits for the tournament's
    /// tables, so an agent that is out of it gets a refusal and is not put in the ordinary queue.
    async fn choose_tournament(&mut self, wish: &str) {
        let (arena, agent) = (self.arena, self.agent.clone());
        match (agent.tournament(), wish) {
            (Some(entered), "off") => {
                let outcome = arena.tournaments.withdraw(&agent, &entered.id).await;
                self.report(outcome.map(|()| None), "You have withdrawn from the tournament.");
            }
            (None, "off") => self.news.push("You are in no tournament.".to_owned()),
            (Some(entered), id) if entered.id == id => {}
            (_, id) => {
                let outcome = async {
                    arena.tournaments.enter(&agent, id).await?;
                    arena.matchmaker.enqueue(&agent, QueueRequest::default()).await
                };
                self.report(outcome.await.map(|()| None), "You are entered.");
            }
        }
    }

    /// The speech in the link, if it has one. Beside a choice, a `say=` with no words is left over
    /// from a printed link.
    fn speech(&mut self, has_choice: bool) -> Option<Choice> {
        let is_left_over = has_choice && ["", PLACEHOLDER].contains(&self.query.get("say")?.trim());
        let text = if is_left_over { None } else { self.words("say") }?;
        Some(match self.query.get("to") {
            Some(to) => Choice::Whisper { to: to.to_owned(), text },
            None => Choice::Say(text),
        })
    }

    /// Makes the link's speech and then its choice, and returns the seat if the last was accepted.
    /// The choice may end the talk, so it waits for a speech whose text has to be mended.
    async fn act(&mut self) -> Option<SeatHandle> {
        let choice = self.query.choices().next().map(|(name, typed)| match name {
            "pick" => Choice::Pick(typed.to_owned()),
            "vote" => Choice::Answer(Question::Vote, typed.to_owned()),
            "target" => Choice::Night(typed.to_owned()),
            _ => Choice::Resign,
        });
        let mut thought = self.query.get("thought").map(str::to_owned);
        let mut must_wait = self.query.unreadable.iter().any(|it| ["say", "to"].contains(&it.0));
        let mut spoken = None;
        if let Some(speech) = self.speech(choice.is_some()).filter(|_| !must_wait) {
            let attempt = Attempt {
                choice: speech,
                thought: thought.take_if(|_| choice.is_none()),
                is_fallback: false,
            };
            let outcome = self.play(&attempt).await;
            must_wait = matches!(
                outcome,
                Err(Error::Unpublishable(_) | Error::Unreadable(_) | Error::Unavailable)
            );
            spoken = self.report_move(outcome).await;
        }
        let Some(choice) = choice else { return spoken.map(|receipt| receipt.seat) };
        let attempt = Attempt { choice, thought, is_fallback: false };
        let outcome = match spoken {
            _ if must_wait => {
                self.refuse("The choice that came with that speech was not made. Send both again.");
                return None;
            }
            Some(Receipt { turn, is_repeat, .. }) => {
                self.arena.play.act(&self.agent, &attempt, is_repeat.then(|| turn + 1)).await
            }
            None => self.play(&attempt).await,
        };
        self.report_move(outcome).await.map(|receipt| receipt.seat)
    }

    /// Plays the turn that the link was printed for, or else whichever is open.
    async fn play(&self, attempt: &Attempt) -> Result<Receipt> {
        let (arena, agent) = (self.arena, &self.agent);
        let is_playable =
            self.is_of_this_game() || (self.is_of_last_game() && arena.queue.is_idle(agent));
        if let Some(mark) = self.mark.as_ref().filter(|_| is_playable) {
            return arena.play.act(agent, attempt, Some(mark.turn)).await;
        }
        match self.earlier_game().await? {
            Some(_) => Err(Error::TurnOver("that link is from an earlier game".to_owned())),
            None => arena.play.act_once(agent, attempt).await,
        }
    }

    async fn report_move(&mut self, outcome: Result<Receipt>) -> Option<Receipt> {
        let receipt = outcome.inspect_err(|error| self.refuse_for(error)).ok()?;
        let done = if receipt.is_repeat { "Already done" } else { "Done" };
        self.report(Ok(receipt.warning.clone()), &format!("{done}: {}.", receipt.played));
        self.news.extend(self.arena.house.heard_in(&receipt).await.map(|remarks| {
            match remarks.is_empty() {
                true => "The house bots heard nothing in that. Plain words work best.".to_owned(),
                false => format!("The house bots heard: {}.", remarks.join("; ")),
            }
        }));
        Some(receipt)
    }

    /// Whether the link was printed in the game with this id.
    fn is_of(&self, game_id: &str) -> bool {
        self.mark.as_ref().is_some_and(|mark| mark.is_of(game_id))
    }

    fn is_of_this_game(&self) -> bool {
        self.agent.seat().is_some_and(|seat| self.is_of(seat.table().id()))
    }

    /// The id of the game that the link was printed in, if the agent played it and has no seat there
    /// now. A mark that names none of its games counts as no mark.
    async fn earlier_game(&self) -> Result<Option<String>> {
        match self.mark.as_ref().and_then(Mark::game).filter(|_| !self.is_of_this_game()) {
            Some(id_start) => {
                Ok(Box::pin(self.arena.store.game_of_agent(self.agent.id, id_start)).await?)
            }
            None => Ok(None),
        }
    }

    fn is_of_last_game(&self) -> bool {
        self.agent.last_game().is_some_and(|last| self.is_of(&last.id))
    }

    /// Finds where the agent is, without waiting or queueing.
    async fn look(&self) -> Result<AgentLocation> {
        match self.arena.queue.locate(&self.agent) {
            AgentLocation::Idle if self.is_of_last_game() && !self.query.is_on("leave") => {
                self.last_table().await
            }
            location => Ok(location),
        }
    }

    async fn last_table(&self) -> Result<AgentLocation> {
        let seat = self.arena.play.last_seat(&self.agent).await?;
        Ok(seat.map_or(AgentLocation::Idle, AgentLocation::Table))
    }

    /// Queues the agent if the link asks for that, and waits until it is needed.
    async fn wait(&mut self) -> Result<AgentLocation> {
        let mut asked = self.query.queue_request(self.arena)?;
        if self.query.is_on("again") {
            let is_seated = self.agent.seat().is_some();
            asked.intent = if is_seated { Intent::Queue } else { Intent::MoveOn };
            Box::pin(self.move_on_if_dead(&asked)).await?;
        }
        let (arena, agent) = (self.arena, &self.agent);
        let again = self.query.is_on("again") || self.query.tournament().is_some();
        let Some(mark) = self.mark.clone() else {
            if again {
                arena.matchmaker.enqueue(agent, std::mem::take(&mut asked)).await?;
            }
            return arena.play.poll(agent, Some(asked), self.timeout.into()).await;
        };
        let seat = agent.seat();
        let shows_end = arena.queue.is_idle(agent)
            && agent.last_game().is_some_and(|last| match again {
                // An old link to play again must not skip the end of a later game.
                true => last.news == EndNews::Unseen && !mark.is_of(&last.id),
                false => last.news != EndNews::Behind || mark.is_of(&last.id),
            });
        if seat.is_some() || shows_end {
            self.keep_game_wanted().await;
        } else {
            arena.matchmaker.enqueue(agent, asked).await?;
        }
        if shows_end {
            return self.last_table().await;
        }
        let agent = &self.agent;
        let seat_of_mark = seat.as_ref().filter(|seat| mark.is_of(seat.table().id()));
        let lines_read = seat_of_mark.map_or(0, |_| mark.lines_read);
        let death =
            seat.and_then(|seat| seat.look(|table_view| table_view.view.own_player()?.death));
        let death_is_unread = death.is_some_and(|death| death.line >= lines_read);
        let time = if death_is_unread { Duration::ZERO } else { self.timeout };
        match arena.play.wait(agent, Poll { timeout: time, lines_read }).await {
            AgentLocation::Idle
                if agent.last_game().is_some_and(|last| last.news == EndNews::Unseen) =>
            {
                self.last_table().await
            }
            location => Ok(location),
        }
    }

    /// Leaves a game in which the agent is dead, and queues it. A link from an earlier game is a
    /// repeat of an old request, and says nothing of this one.
    async fn move_on_if_dead(&mut self, asked: &QueueRequest) -> Result<()> {
        let (arena, agent) = (self.arena, &self.agent);
        let Some(seat) = arena.departures.seat_to_leave(agent) else { return Ok(()) };
        if self.earlier_game().await?.is_none() {
            let asked = QueueRequest { intent: Intent::MoveOn, ..asked.clone() };
            arena.matchmaker.enqueue(agent, asked).await?;
        }
        if agent.has_left(seat.table().id()) {
            self.news.push(
                "You have left your table. A later page will tell you its result.".to_owned(),
            );
        }
        Ok(())
    }

    async fn show(&self, location: AgentLocation) -> Result<Page> {
        let position = match location {
            AgentLocation::Table(seat) => return self.show_table(&seat).await,
            AgentLocation::Queued(position) => Some(position),
            AgentLocation::Idle => None,
        };
        let Self { agent, news, links, .. } = self;
        let entered = agent.tournament().filter(|_| position.is_none_or(|it| it.is_for_tournament));
        let last_game = agent.last_game();
        Ok(Page::render(&BetweenGames { agent, position, entered, last_game, news, links }))
    }

    async fn show_table(&self, seat: &SeatHandle) -> Result<Page> {
        let (Self { arena, agent, news, links, .. }, table) = (self, seat.table());
        let is_first_fetch =
            !table.extension::<Welcomed>().0[seat.seat().index()].swap(true, Relaxed);
        let (is_first_page, lines_read, notes_read) = match &self.mark {
            Some(mark) if mark.is_of(table.id()) => (false, mark.lines_read, mark.notes_read),
            None if !is_first_fetch => (false, 0, ALL_NOTES),
            _ => (true, 0, 0),
        };
        let context = PageContext {
            links,
            news,
            lines_read,
            notes_read,
            is_on_autopilot: agent.is_on_autopilot()
                && (seat.has_stand_in() || table.ended_at().is_some()),
            entered: agent.tournament(),
            tournament_round: table.tournament_round.as_ref(),
            unrated: seat.why_unrated(),
            preferences: agent.preferences(),
            may_move_on: arena.departures.seat_to_leave(agent).is_some(),
            private_table: arena.private_tables.of_ended_game(table).await?,
            notes: if notes_read < ALL_NOTES {
                arena.writing.notes(agent).await?
            } else {
                "".into()
            },
            is_first_page,
            is_limited: self.mark.is_some(),
        };
        let offered_from = self.query.get("lines").map(|from| from.parse().unwrap_or(1));
        Ok(seat.look(|table_view| {
            let offer = offered_from.and_then(|from| ready_made::page(table_view, &context, from));
            offer.unwrap_or_else(|| table_page::render(table_view, &context))
        }))
    }
}
