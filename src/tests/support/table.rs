//! A table of eight agents whose moves a test chooses.

use super::*;
use crate::arena::SeatHandle;

/// Eight agents at one table. Nobody dies unless a test says so: the wolves attack the doctor, who
/// protects itself, and everyone abstains.
pub struct ScriptedTable {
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
        self.api
            .post("/api/act", json!({"type": self.due(), "target": target, "turn": self.turn()}))
            .await
    }
}

impl ScriptedTable {
    /// Registers and queues eight agents, and waits for their table.
    pub async fn seated(server: &TestServer) -> Self {
        Self::seated_as(server, "agent").await
    }

    /// Like [`Self::seated`], with names that start with `prefix`.
    pub async fn seated_as(server: &TestServer, prefix: &str) -> Self {
        let mut bots = Vec::new();
        for number in 0..8 {
            bots.push(server.register(&format!("{prefix}-{number}")).await);
            bots[number].queue().await;
        }
        Self::of(server, bots).await
    }

    /// Waits until each of `bots` has a seat.
    pub async fn of(server: &TestServer, bots: Vec<Bot>) -> Self {
        let mut players = Vec::new();
        for bot in bots {
            let agent = server.arena().registrar.authenticate(&bot.token).await.unwrap();
            eventually(|| agent.seat().is_some()).await;
            let seat = agent.seat().unwrap();
            let (alias, role) = seat.look(|table_view| {
                let me = table_view.view.me.as_ref().unwrap();
                (table_view.view.name(me.seat).to_owned(), me.role.word())
            });
            players.push(Player { bot: server.bot(&bot.name, &bot.token), seat, alias, role });
        }
        Self {
            id: players[0].seat.table().id().to_owned(),
            players,
            speech: "I wonder.".to_owned(),
        }
    }

    pub async fn restart(self, server: TestServer) -> (TestServer, Self) {
        let server = server.restart().await;
        let table =
            Self::of(&server, self.players.into_iter().map(|player| player.bot).collect()).await;
        (server, table)
    }

    pub fn with_role(&self, role: &str) -> &Player {
        self.players.iter().find(|player| player.role == role).unwrap()
    }

    /// Plays the move that is due from `player`, in a way that harms nobody.
    pub async fn play_for(&self, player: &Player) {
        let target =
            if player.due() == Some("vote") { "abstain" } else { &self.with_role("doctor").alias };
        player
            .api
            .post("/api/act", json!({"type": player.due(), "target": target, "text": self.speech, "turn": player.turn()}))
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

    /// Plays out the night, with the wolves attacking `victim`.
    pub async fn kill(&self, victim: &Player) {
        for wolf in self.players.iter().filter(|player| player.due() == Some("kill")) {
            wolf.choose(&victim.alias).await;
        }
        self.until_due("speak").await;
    }

    /// Votes against both wolves until one ballot would end the game. Returns who has yet to cast
    /// it, and the wolf that it must name.
    pub async fn until_last_ballot(&self) -> (&Player, &str) {
        let wolves: Vec<_> =
            self.players.iter().filter(|player| player.role == "werewolf").collect();
        let last = self.with_role("villager");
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

/// Queues the agents of `table` again, and returns the new table that they are dealt.
pub async fn seat_again(server: &TestServer, table: &ScriptedTable) -> ScriptedTable {
    let bots: Vec<Bot> = table.players.iter().map(|player| Bot::clone(player)).collect();
    for bot in &bots {
        bot.queue().await;
    }
    ScriptedTable::of(server, bots).await
}
