//! Scripted agents, and a table of eight that a test can steer.

use super::*;
use crate::arena::SeatHandle;

/// Plays one game by JSON, and returns the last view.
pub async fn play_by_json(bot: Bot) -> Value {
    bot.queue().await;
    loop {
        let view = bot.observe(25).await;
        if view["status"] == "ended" {
            return view;
        }
        let due = &view["action_required"];
        if !due.is_null() {
            let action = json!({"type": due["type"], "turn": due["turn"], "target": due["options"][0], "text": "I wonder."});
            bot.api.post("/api/act", action).await;
        }
    }
}

/// Plays one game by opening only links that a page printed, and returns every page.
pub async fn play_by_links(web: Client, name: &str) -> Vec<String> {
    let mut pages = vec![web.text(&format!("/join?name={name}")).await];
    loop {
        let page = pages.last().unwrap();
        let links = links(page);
        let more = links.iter().find(|link| link.ends_with("more=1"));
        if header(page).contains("GAME OVER") && more.is_none() {
            return pages;
        }
        let next = more.or_else(|| links.iter().find(|link| !link.ends_with('='))).unwrap();
        pages.push(web.text(next).await);
    }
}

/// Plays one game as clients of liars.town do, on the bare URL forms. Returns the last page.
pub async fn play_by_bare_urls(web: Client, name: &str) -> String {
    let bot = web.bot(name, &token_in(&web.text(&format!("/join?name={name}")).await));
    loop {
        let page = bot.play("").await;
        if header(&page).contains("GAME OVER") {
            return page;
        }
        if page.contains("ACTION REQUIRED") {
            let option =
                page.lines().find_map(|line| line.strip_prefix("Options: ")?.split(", ").next());
            let action = match option {
                Some(name) if page.contains("vote=NAME") => format!("&vote={name}"),
                Some(name) => format!("&target={name}"),
                None => "&say=I%20wonder.".to_owned(),
            };
            assert_has(&bot.play(&action).await, "\nDone: ");
        }
    }
}

pub fn token_in(page: &str) -> String {
    page[page.find("lt_").unwrap()..].split_whitespace().next().unwrap().to_owned()
}

pub fn game_id(page: &str) -> &str {
    header(page).split_once("game ").unwrap().1.split_once(' ').unwrap().0
}

/// Eight agents at one table. Left to itself it is peaceful: the wolves go for the doctor, who
/// guards itself, and everyone abstains.
pub struct Eight {
    pub id: String,
    pub players: Vec<Player>,
    pub speech: String,
}

#[derive(Clone)]
pub struct Player {
    bot: Bot,
    seat: SeatHandle,
    pub alias: String,
    pub role: &'static str,
}

impl std::ops::Deref for Player {
    type Target = Bot;
    fn deref(&self) -> &Bot {
        &self.bot
    }
}

impl Player {
    /// What is due, read without a request so that the server does not hear from the seat.
    pub fn due(&self) -> Option<&'static str> {
        self.seat.look(|table_view| Some(table_view.view.me.as_ref()?.ask?.question.word()))
    }

    pub fn turn(&self) -> u16 {
        self.seat.look(|table_view| table_view.view.me.as_ref().unwrap().turn)
    }

    pub async fn choose(&self, target: &str) -> Value {
        self.api.post("/api/act", json!({"type": self.due(), "target": target})).await
    }
}

impl Eight {
    pub async fn seated(town: &Town) -> Self {
        let mut bots = Vec::new();
        for number in 0..8 {
            bots.push(town.register(&format!("agent-{number}")).await);
            bots[number].queue().await;
        }
        Self::of(town, bots).await
    }

    pub async fn of(town: &Town, bots: Vec<Bot>) -> Self {
        let mut players = Vec::new();
        for bot in bots {
            let agent = town.arena().authenticate(&bot.token).await.unwrap();
            eventually(|| agent.seat().is_some()).await;
            let seat = agent.seat().unwrap();
            let (alias, role) = seat.look(|table_view| {
                let me = table_view.view.me.as_ref().unwrap();
                (table_view.view.name(me.seat).to_owned(), me.role.word())
            });
            players.push(Player { bot: town.bot(&bot.name, &bot.token), seat, alias, role });
        }
        Self {
            id: players[0].seat.table().id().to_owned(),
            players,
            speech: "I wonder.".to_owned(),
        }
    }

    pub async fn restart(self, town: Town) -> (Town, Self) {
        let town = town.restart().await;
        let table =
            Self::of(&town, self.players.into_iter().map(|player| player.bot).collect()).await;
        (town, table)
    }

    pub fn the(&self, role: &str) -> &Player {
        self.players.iter().find(|player| player.role == role).unwrap()
    }

    pub async fn play_for(&self, player: &Player) {
        let target =
            if player.due() == Some("vote") { "abstain" } else { &self.the("doctor").alias };
        player
            .api
            .post("/api/act", json!({"type": player.due(), "target": target, "text": self.speech}))
            .await;
    }

    /// Plays on until somebody is due who is `wanted`.
    pub async fn until(&self, wanted: impl Fn(&Player) -> bool) -> &Player {
        loop {
            let mut due = self.players.iter().filter(|player| player.due().is_some());
            match due.clone().find(|player| wanted(player)) {
                Some(player) => return player,
                None => self.play_for(due.next().expect("the game ended")).await,
            }
        }
    }

    pub async fn until_due(&self, action: &str) -> &Player {
        self.until(|player| player.due() == Some(action)).await
    }

    /// Plays out the night, with `victim` as its prey.
    pub async fn kill(&self, victim: &Player) {
        for wolf in self.players.iter().filter(|player| player.due() == Some("kill")) {
            wolf.choose(&victim.alias).await;
        }
        self.until_due("speak").await;
    }

    /// Votes the wolves out, and returns the player and the name of the last ballot uncast.
    pub async fn until_last_ballot(&self) -> (&Player, &str) {
        let wolves: Vec<_> =
            self.players.iter().filter(|player| player.role == "werewolf").collect();
        let last = self.the("villager");
        for wolf in &wolves {
            self.until_due("vote").await;
            for voter in
                self.players.iter().filter(|voter| voter.due() == Some("vote")).collect::<Vec<_>>()
            {
                if wolf.name == wolves[0].name || voter.name != last.name {
                    voter
                        .choose(if voter.name == wolf.name { "abstain" } else { &wolf.alias })
                        .await;
                }
            }
        }
        (last, &wolves[1].alias)
    }

    /// Ends the game with a win for the village.
    pub async fn finish(&self) {
        let (voter, wolf) = self.until_last_ballot().await;
        voter.choose(wolf).await;
    }
}

/// Plays on from wherever the agent is, without queueing again.
pub async fn play_out(bot: &Bot) -> Value {
    loop {
        let view = bot.observe(25).await;
        let due = &view["action_required"];
        if view["status"] == "ended" {
            return view;
        } else if !due.is_null() {
            bot.api
                .post(
                    "/api/act",
                    json!({"type": due["type"], "target": due["options"][0], "text": "I wonder."}),
                )
                .await;
        }
    }
}
