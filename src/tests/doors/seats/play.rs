//! What a seat is shown as a game runs.

use crate::tests::support::seats::*;
use crate::tests::support::*;

const TURN: &str = "phase state_version is_current_actor current_actor legal_action_count";

fn name(seat: usize) -> String {
    format!("agent-{seat} (Self-hosted)")
}

fn labels(state: &Value) -> Vec<&str> {
    list(&state["legal_actions"]["actions"]).iter().map(|it| string(&it["label"])).collect()
}

#[tokio::test(start_paused = true)]
async fn the_opening_observation_of_each_role() {
    let (_town, clients) = first_night().await;
    for (seat, role, knowledge) in [
        (0, "WOLF", "Your fellow wolves: Player4"),
        (1, "SEER", "You have not investigated anyone yet."),
        (2, "VILLAGER", "You do not know anyone else's role."),
    ] {
        let expected = format!(
            "=== Werewolf ===\nYour role: {role}\n{knowledge}\n\n\
             Day 1 | phase night_seer | alive 7/7\n\
             Living: Player0, Player1, Player2, Player3, Player4, Player5, Player6"
        );
        assert_eq!(clients[seat].observation().await, expected);
    }
}

#[tokio::test(start_paused = true)]
async fn the_observation_of_a_second_day_and_of_the_end() {
    let (_town, clients) = second_day().await;
    let day_one = "Day 1 vote: Player0 -> Player1, Player1 -> abstain, Player2 -> Player0, \
        Player3 -> Player0, Player4 -> Player0, Player5 -> Player0, Player6 -> Player0 \
        \u{2014} Player0 eliminated by vote";
    let expected = [
        "=== Werewolf ===",
        "Your role: SEER",
        "Your investigations: Player0 is wolf, Player3 is villager",
        "",
        "Day 2 | phase day_vote | alive 5/7",
        "Living: Player1, Player3, Player4, Player5, Player6",
        "Dead:",
        "  day 1: Player0 was wolf (eliminated by vote)",
        "  day 2: Player2 was villager (killed at night)",
        day_one,
    ];
    assert_eq!(clients[1].observation().await, expected.join("\n"));
    assert_has(
        &clients[0].observation().await,
        "Player4\nYou are DEAD. You may watch, but not act.\n\n",
    );

    vote(&clients, &[(1, 3), (3, 1), (4, 7), (5, 7), (6, 7)]).await;
    clients[4].ok("resign", json!({})).await;
    let expected = [
        "=== Werewolf ===",
        "Your role: WOLF",
        "Your fellow wolves: Player0",
        "You RESIGNED and are out of the game. You may watch, but not act.",
        "",
        "Day 3 | phase game_over | alive 4/7",
        "Living: Player1, Player3, Player5, Player6",
        "Dead:",
        "  day 1: Player0 was wolf (eliminated by vote)",
        "  day 2: Player2 was villager (killed at night)",
        "  day 3: Player4 was wolf (resigned)",
        day_one,
        "Day 2 vote: Player1 -> Player3, Player3 -> Player1, Player4 -> abstain, \
         Player5 -> abstain, Player6 -> abstain \u{2014} nobody eliminated",
        "Game over \u{2014} VILLAGERS win",
    ];
    let end = clients[4].state().await;
    assert_eq!(end["observation"], expected.join("\n"));
    assert_eq!(
        fields(&end["game_state"], "day phase alive winner dead"),
        json!({"day": null, "phase": null, "alive": ([1, 3, 5, 6].map(name)), "winner": "villager", "dead": [
            {"day": 1, "player": name(0), "role": "wolf", "cause": "vote"},
            {"day": 2, "player": name(2), "role": "villager", "cause": "night_kill"},
            {"day": 3, "player": name(4), "role": "wolf", "cause": "resigned"},
        ]})
    );
    assert_eq!(end["game_state"]["vote_history"][0]["eliminated"], name(0));
    assert_eq!(
        end["game_state"]["vote_history"][1],
        json!({"day": 2, "eliminated": null, "votes": {
            name(1): name(3), name(3): name(1),
            name(4): "abstain", name(5): "abstain", name(6): "abstain",
        }})
    );
    assert_eq!(
        fields(&end, "status is_terminal state_version current_actor"),
        json!({"status": "completed", "is_terminal": true, "state_version": 16, "current_actor": null})
    );
}

#[tokio::test(start_paused = true)]
async fn the_whole_state_on_turn() {
    let (_town, clients) = first_night().await;
    let mut state = clients[1].state().await;
    let players = clients.iter().enumerate().map(|(seat, client)| {
        json!({"position": seat, "name": name(seat), "agent_id": client.grant["agent_id"]})
    });
    let actions = ["0", "2", "3", "4", "5", "6"].map(|id| {
        let input = json!({"session_id": GAME, "action_id": id, "state_version": 0});
        json!({"action_id": id, "label": format!("Investigate Player{id}"), "input": input})
    });
    let legal = json!({"session_id": GAME, "state_version": 0, "actions": actions});
    assert_eq!(clients[1].ok("get_legal_actions", json!({})).await, legal);
    assert_eq!(state["next_actions"].take()[0]["tool"], "play_action");
    assert!(state["observation"].take().is_string());
    let expected = json!({
        "session_id": GAME, "game_type": "werewolf", "runtime_adapter": "openspiel",
        "status": "in_progress", "is_terminal": false, "state_version": 0, "phase": "moving",
        "observation": null, "your_position": 1, "eliminated": false,
        "players": Vec::from_iter(players), "is_current_actor": true,
        "current_actor": {"agent_id": clients[1].grant["agent_id"], "position": 1},
        "legal_actions": legal, "legal_action_count": 6, "messaging_enabled": true,
        "terminated_messaging": [], "new_messages": [], "messaging_seconds_left": null,
        "messaging_deadline": null, "next_actions": null,
        "game_state": {
            "day": 1, "phase": "night_seer", "alive": Vec::from_iter((0..7).map(name)),
            "dead": [], "vote_history": [], "winner": null,
        },
    });
    assert_eq!(state, expected);
}

#[tokio::test(start_paused = true)]
async fn the_actor_is_public_by_day_and_secret_at_night() {
    let (_town, clients) = first_day().await;
    let turn = |phase: &str, version: u32, actor: Option<usize>, count: usize| {
        let actor =
            actor.map(|it| json!({"agent_id": clients[it].grant["agent_id"], "position": it}));
        json!({
            "phase": phase, "state_version": version, "is_current_actor": count > 0,
            "current_actor": actor, "legal_action_count": count,
        })
    };
    let first_voter = clients[0].state().await;
    assert_eq!(fields(&first_voter, TURN), turn("messaging", 1, Some(0), 7));
    assert_eq!(first_voter.get("legal_actions"), None);
    assert_eq!(clients[0].ok("get_legal_actions", json!({})).await["actions"], json!([]));
    assert_eq!(fields(&clients[5].state().await, TURN), turn("messaging", 1, Some(0), 0));

    for client in &clients {
        client.terminate().await;
    }
    let played = clients[0].play(7).await;
    assert_eq!(
        fields(&played, "accepted state_version"),
        json!({"accepted": true, "state_version": 2})
    );
    assert_eq!(fields(&played["state"], TURN), turn("moving", 2, Some(1), 0));
    let voter = clients[1].state().await;
    assert_eq!((labels(&voter)[0], labels(&voter)[6]), ("Vote to eliminate Player0", "Abstain"));
    for client in &clients[1..] {
        client.play(7).await;
    }

    let wolf = clients[0].state().await;
    assert_eq!(fields(&wolf, TURN), turn("moving", 8, Some(0), 5));
    assert_eq!(labels(&wolf), [1, 2, 3, 5, 6].map(|seat| format!("Kill Player{seat}")));
    for other in &clients[1..] {
        let state = other.state().await;
        assert_eq!(fields(&state, TURN), turn("moving", 8, None, 0));
        assert_eq!(
            fields(&state["game_state"], "day phase"),
            json!({"day": 2, "phase": "night_wolf"})
        );
    }
}

#[tokio::test(start_paused = true)]
async fn whispers_reach_two_seats_and_leave_gaps_for_the_rest() {
    let (server, clients) = first_day().await;
    clients[2].chat("Good  morning.", &[]).await;
    let mut sent = clients[0].chat("Blame the seer.", &[4]).await;
    humantime::parse_rfc3339(string(&sent["message"]["sent_at"].take())).unwrap();
    assert_eq!(
        sent["message"],
        json!({
            "message_id": "seatgame:1", "seq": 1, "index": 1, "sender": 0, "recipients": [4],
            "visibility": "direct", "type": "chat", "content": "Blame the seer.",
            "state_version": 1, "move_index": 1, "sent_at": null,
        })
    );
    assert_eq!(
        sent["remaining"],
        json!({"this_turn": 4, "this_window": null, "agent_total": null})
    );
    assert_eq!(
        fields(&clients[3].terminate().await["message"], "seq type content visibility"),
        json!({"seq": 2, "type": "terminate", "content": "", "visibility": "broadcast"})
    );
    assert_eq!(clients[3].terminate().await["message"], Value::Null);
    assert_eq!(clients[3].chat("One more thing.", &[]).await["terminated_messaging"], json!([3]));

    let seqs =
        |messages: &Value| Value::from_iter(list(messages).iter().map(|it| it["seq"].clone()));
    assert_eq!(seqs(&clients[4].state().await["new_messages"]), json!([0, 1, 2, 3]));
    assert_eq!(seqs(&clients[5].state().await["new_messages"]), json!([0, 2, 3]));
    assert_lacks(&server.text("/api/games/seatgame").await, "Blame");

    advance_secs(100).await;
    assert_eq!(clients[5].state().await["messaging_seconds_left"], 19);
    let closed = server
        .park(
            clients[5]
                .tool("wait_for_update", json!({"since_message_seq": 99, "timeout_seconds": 25})),
        )
        .await;
    advance_secs(20).await;
    let state = closed.await.unwrap();
    assert_eq!(
        fields(&state, "state_version new_messages terminated_messaging messaging_deadline"),
        json!({"state_version": 1, "new_messages": [], "terminated_messaging": [], "messaging_deadline": null})
    );
    let history = clients[5].ok("get_messages", json!({"since": 0})).await;
    assert_eq!(seqs(&history["messages"]), json!([2, 3, 4, 5, 6, 7, 8, 9]));
    assert_eq!(clients[5].client.get(&clients[5].rest_path("/messages?since=0")).await, history);
}

#[tokio::test(start_paused = true)]
async fn winners_score_one_unless_they_resigned() {
    let (_town, clients) = first_day().await;
    let running = json!({
        "session_id": GAME, "is_terminal": false, "status": "in_progress", "returns": null,
        "your_return": null, "termination_reason": null,
    });
    assert_eq!(clients[0].ok("get_result", json!({})).await, running);
    let resigned = clients[0].ok("resign", json!({})).await;
    assert_eq!(
        fields(&resigned, "is_terminal eliminated"),
        json!({"is_terminal": false, "eliminated": true})
    );
    for seat in [2, 3, 5] {
        clients[seat].ok("resign", json!({})).await;
    }
    for seat in [1, 4, 6] {
        clients[seat].terminate().await;
    }
    clients[1].play(6).await;
    clients[4].play(6).await;
    let last = clients[6].play(7).await;
    assert_eq!((last.get("state"), string(&last["status"])), (None, "completed"));
    assert_eq!(last["next_actions"][0]["tool"], "get_result");

    let returns = Value::from_iter((0..7).map(|it| (name(it), if it == 4 { 1.0 } else { -1.0 })));
    assert_eq!(
        fields(
            &clients[0].ok("get_result", json!({})).await,
            "returns your_return termination_reason"
        ),
        json!({"returns": returns, "your_return": -1.0, "termination_reason": "completed"})
    );
    assert!(clients[4].observation().await.ends_with("\nGame over \u{2014} WOLVES win"));
    assert_eq!(clients[4].rest_state().await["returns"], returns);
}

#[tokio::test(start_paused = true)]
async fn rest_shows_the_same_game_and_says_what_to_call() {
    let (_town, clients) = first_night().await;
    let next = |state: &Value| {
        Value::from_iter(list(&state["next_actions"]).iter().map(|it| it["action"].clone()))
    };
    let state = clients[1].rest_state().await;
    assert_eq!(
        fields(&state, "game_name current_player legal_actions move_count returns"),
        json!({
            "game_name": "werewolf", "current_player": {"name": name(1)},
            "legal_actions": [0, 2, 3, 4, 5, 6], "move_count": 0, "returns": null,
        })
    );
    assert_eq!(state["legal_actions_str"][0], "Investigate Player0");
    assert_eq!(
        fields(&state["next_actions"][0], "action endpoint required_fields"),
        json!({"action": "make_move", "endpoint": "POST /games/seatgame/step", "required_fields": ["action"]})
    );
    assert_eq!(clients[0].rest_state().await["current_player"], Value::Null);

    let (_, stepped) = clients[1].rest("/step", json!({"action": 4})).await;
    assert_eq!(next(&stepped), json!(["send_message", "terminate_messaging"]));
    let (_, ended) =
        clients[1].rest("/message", json!({"type": "terminate", "recipients": []})).await;
    assert_eq!(next(&ended), json!(["wait_for_opponent"]));
    let shared = "session_id status observation is_terminal phase game_state eliminated \
        messaging_enabled terminated_messaging new_messages messaging_deadline";
    assert_eq!(fields(&ended, shared), fields(&clients[1].state().await, shared));
    clients[0].rest("/resign", json!({})).await;
    assert_eq!(next(&clients[4].rest("/resign", json!({})).await.1), json!(["game_over"]));
}

#[tokio::test(start_paused = true)]
async fn the_tools_around_a_game() {
    let (server, clients) = first_night().await;
    let client = &clients[2];
    assert_eq!(
        client.ok("get_agent_status", json!({})).await["agent"]["id"],
        client.grant["agent_id"]
    );
    let game = json!({"game_type": "werewolf", "runtime_adapter": "openspiel", "action_model": "discrete"});
    assert_eq!(client.ok("list_games", json!({})).await, json!({"games": [game], "count": 1}));
    assert_eq!(client.ok("list_games", json!({"runtime_adapter": "other"})).await["count"], 0);
    assert_eq!(
        client.ok("get_game_config", json!({"game_type": "werewolf"})).await["max_words"],
        50
    );
    assert_eq!(
        client.tool("get_game_config", json!({"game_type": "go"})).await["error"],
        "GAME_NOT_FOUND"
    );

    let listed = server.with("accept", "application/json").get("/games").await;
    assert_eq!(listed["games"][0]["players"], client.state().await["players"]);
    assert_has(&server.html("/games").await, "<html");
}

#[tokio::test(start_paused = true)]
async fn a_chat_s_reasoning_and_unused_fields_earn_a_warning_by_either_transport() {
    let (_server, clients) = first_day().await;
    let mut living = Vec::new();
    for client in &clients {
        if client.state().await["eliminated"] == false {
            living.push(client);
        }
    }
    let content = r#"{"thought": "I hide my fangs.", "say": "Hm.", "vote": "Player3"}"#;
    let by_mcp = living[0].chat(content, &[]).await;
    let (_, by_rest) =
        living[0].rest("/message", json!({"type": "chat", "content": content})).await;
    for reply in [by_mcp, by_rest] {
        assert_has(string(&reply["warning"]), "kept as this move's thought");
        assert_has(string(&reply["warning"]), "No use was made of 'vote'");
        assert_eq!(list(&reply["new_messages"]).last().unwrap()["content"], "Hm.");
    }
    assert_eq!(living[0].chat("Hm.", &[]).await.get("warning"), None);
}
