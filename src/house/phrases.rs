//! Sentences that any persona may use. `{x}` and `{y}` are players, `{role}` reads "the seer"
//! and `{day}` reads "yesterday" or "on day 2".
//!
//! Other bots hear these through the listener like anyone's speech, so a test checks that each
//! is heard as it is meant.

/// Ways to say one thing.
pub type Phrases = &'static [&'static str];

// Claims and visions.
pub const CLAIM: Phrases = &[
    "Cards on the table: I am {role}.",
    "I have kept quiet long enough. I am {role}.",
    "You all need to hear this. I am {role}.",
    "This may get me killed, but I am {role}.",
];
pub const CLAIM_UNDER_FIRE: Phrases = &[
    "Stop, all of you. I am {role}.",
    "You force my hand: I am {role}.",
    "Before you do something stupid, know that I am {role}.",
];
pub const COUNTERCLAIM: Phrases = &[
    "{x} is lying, and I can say so because I am {role}.",
    "That is a bold lie from {x}. I am {role}.",
    "No. I am {role}, and {x} is a fraud.",
    "I cannot let that stand. I am {role}, so {x} is lying.",
];
pub const ANOTHER_VISION: Phrases = &[
    "I lived to bring you another result.",
    "Here is what the night showed me.",
    "One more night, one more answer.",
    "I have news again.",
];
pub const SAW_A_WOLF: Phrases = &[
    "I checked {x}, and {x} is a werewolf.",
    "I looked into {x} and found a wolf.",
    "My vision showed that {x} is a wolf.",
    "I checked {x}: a werewolf.",
];
pub const SAW_AN_INNOCENT: Phrases = &[
    "I checked {x}, and {x} is not a wolf.",
    "I looked into {x}, and {x} is innocent.",
    "My vision showed that {x} is not a werewolf.",
    "I checked {x}: innocent.",
];
pub const GUARD_ME: Phrases = &[
    "Doctor, stay hidden and watch my door tonight.",
    "If the doctor is listening, I could use the company tonight.",
    "Keep me alive one more night and you get another name.",
];
pub const STAND_BY_CLAIM: Phrases = &[
    "I am {role}, and that has not changed.",
    "Once more: I am {role}.",
    "Throw me out and you lose {role}.",
];

// Answers.
pub const DENIAL: Phrases = &[
    "You have the wrong player, {x}.",
    "Saying it again will not make it so, {x}.",
    "Every word spent on me is a gift to the pack, {x}.",
    "When my card turns over, {x}, remember how sure you were.",
    "I have nothing to confess, {x}.",
    "Look harder, {x}, and look elsewhere.",
];
pub const MY_RECORD: Phrases = &[
    "Look at the ballots: mine helped put {x} out {day}.",
    "I voted against {x} {day}, which is a strange thing for a packmate to do.",
    "My ballot {day} helped catch {x}.",
];
pub const ANSWER: Phrases = &[
    "You asked where I stand, {x}, so here it is.",
    "A fair question, {x}.",
    "Since you ask, {x}, I will tell you.",
    "To answer {x}: I do have a name.",
    "Here is your answer, {x}.",
    "I heard your question, {x}.",
];
pub const ANSWER_TURNED: Phrases = &[
    "You will not like my answer, {x}.",
    "Funny that you should be the one asking, {x}.",
    "You wanted a name from me, {x}. It is yours.",
];

// The morning.
pub const QUIET_NIGHT: Phrases = &[
    "Nobody died. Someone guarded the right door.",
    "A full table this morning, so the doctor guessed well.",
    "No body today. The wolves will be sore about that.",
    "We all woke up, which buys us a little time.",
];
pub const LOST_A_POWER: Phrases = &[
    "{x} was {role}. That is a bad loss.",
    "They got {x}, and with that we lose {role}.",
    "Without {role} we have only our wits. {x} will be missed.",
];
pub const GOT_A_WOLF: Phrases = &[
    "{x} had fur after all, so yesterday's ballots are worth reading.",
    "We were right about {x}. Now for the partner.",
    "One down. Think back to who was gentle with {x}.",
];
pub const GOT_IT_WRONG: Phrases = &[
    "We threw out {x}, who was {role}. The wolves enjoyed that.",
    "{x} was {role}, so yesterday went just as the pack hoped.",
    "Yesterday cost us {x}. We cannot afford another like it.",
];

// Reasons to suspect `{x}`.
pub const REAL_ONE_DIED: Phrases = &[
    "{x} claimed to be {role}, and then {y} died as {role}.",
    "We have buried {role}, and it was {y}, whatever {x} told us.",
    "The claim that {x} made died with {y}.",
];
pub const FALSE_VISION: Phrases = &[
    "{x} swore to a vision about {y}, who turned out to be {role}.",
    "We took the word of {x} on {y}, and {y} was {role}.",
    "Real visions do not miss, and the one {x} had of {y} did.",
];
pub const FRAMED_ME: Phrases = &[
    "{x} claims a vision of me that no real seer could have had.",
    "I know my own role, so I know that {x} made that vision up.",
    "That vision is invented, which tells me exactly what {x} is.",
];
pub const DEAD_SEER_FOUND: Phrases = &[
    "{y} really was the seer, and left us one name: {x}.",
    "Death has proved {y} honest, and {y} named {x}.",
    "Remember the last thing that {y} told us about {x}.",
];
pub const SEER_FOUND: Phrases = &[
    "{y} claims a check on {x}, and it came up fur.",
    "We have a vision against {x}, from {y}.",
    "{y} took a real risk to name {x}.",
    "If {y} is honest, {x} is caught.",
    "The word of {y} against {x} is the best lead we have.",
];
pub const TOOK_MY_ROLE: Phrases = &[
    "{x} is wearing my role, and only a wolf has a reason to.",
    "Every hour that {x} keeps up that claim is an hour for the pack.",
];
pub const RIVAL_CLAIMS: Phrases = &[
    "{x} and {y} both claim to be {role}, and there is only one.",
    "Of the two claims, the one from {x} suits the wolves better.",
    "Either {x} or {y} invented a role today, so we cannot miss twice.",
    "I have weighed {x} against {y}, and one story is thinner.",
];
pub const SPARED_A_WOLF: Phrases = &[
    "When we caught {y} {day}, the ballot of {x} went elsewhere.",
    "{x} would not vote against {y} {day}, and we know what {y} was.",
    "{x} was missing from the vote that got {y}.",
];
pub const LED_A_WRONG_VOTE: Phrases = &[
    "It was {x} who started the push on {y} {day}, and {y} was {role}.",
    "{x} was first to call for {y} {day}. Look how that ended.",
    "We lost {y} on an idea that came from {x}.",
];
pub const VOTED_WRONG: Phrases = &[
    "{x} voted for {y} {day}, and {y} was {role}.",
    "The ballot of {x} helped to bury {y}.",
    "{x} was glad to see {y} go {day}.",
];
pub const BROKE_WORD: Phrases = &[
    "{x} promised a vote on {y} {day} and cast a different one.",
    "{x} talked about {y} {day}, but the ballot said otherwise.",
    "What {x} said {day} and what {x} did are two different things.",
];
pub const SHIELDED_A_WOLF: Phrases =
    &["{x} spoke up for {y}, and {y} had claws.", "I have not forgotten that {x} vouched for {y}."];
pub const ACCUSER_DIED: Phrases = &[
    "{y} pointed at {x}, and did not live to do it again.",
    "{y} had doubts about {x}, and then the wolves came.",
    "Ask who sleeps better with {y} gone. I make it {x}.",
];
pub const WOLFS_FRIEND: Phrases =
    &["{y} went out of the way to shelter {x}.", "The wolf we caught had kind words for {x}."];
pub const FEW_ARE_LEFT: Phrases = &[
    "Strike out everyone who is accounted for, and {x} is still standing there.",
    "There are few places left for a wolf to hide, and the chair of {x} is one.",
    "By elimination I keep arriving at {x}.",
];
pub const AFTER_ME: Phrases = &[
    "{x} picked me out of thin air, and I know how wrong that is.",
    "I notice how badly {x} wants me gone.",
    "{x} came for me, and from my chair that is the only hard evidence in the room.",
];
pub const AFTER_AN_INNOCENT: Phrases = &[
    "{x} is going after {y}, of all people.",
    "With what we know, the push by {x} on {y} helps only the pack.",
];
pub const QUICK_TO_ACCUSE: Phrases = &[
    "{x} went for {y} before there was anything to go on.",
    "{x} had the name of {y} ready awfully fast.",
    "That push on {y} came from nowhere, and it came from {x}.",
    "A wolf needs somebody else's name in the air, and {x} supplied one.",
];
pub const FOLLOWED: Phrases = &[
    "{x} fell in behind the push on {y} without adding a thing.",
    "{x} waited for a name and then repeated it.",
    "It was very easy for {x} to agree about {y}.",
];
pub const NAMED_NOBODY: Phrases = &[
    "{x} has had a turn and named nobody.",
    "{x} is taking care to offend no one.",
    "We have had nothing from {x} that could ever be checked.",
];

// Reasons to trust `{x}`.
pub const VISION_CAME_TRUE: Phrases =
    &["{x} called it right on {y}.", "{x} gave us {y}, and that was no guess."];
pub const UNCONTESTED: Phrases = &[
    "Nobody has disputed that {x} is {role}.",
    "{x} claims to be {role}, and no rival has come forward.",
    "If the claim by {x} were false, somebody would be shouting by now.",
];
pub const SEER_CLEARED: Phrases = &[
    "{y} has vouched for {x} with a vision.",
    "{x} passed the check that {y} made.",
    "On the word of {y}, we can leave {x} alone.",
];
pub const VOTED_RIGHT: Phrases =
    &["{x} voted against {y} {day}, when it counted.", "The ballot of {x} helped us catch {y}."];

// Standing by a suspect, or joining others on one.
pub const UNMOVED: Phrases = &[
    "Nothing since my last turn has moved me off {x}.",
    "I have listened to a whole round, and {x} looks no better.",
    "I said {x} before, and I have heard no reason to take it back.",
    "Another lap of the table, and I am where I was.",
    "I gave it some more thought and got the same answer.",
    "No one has offered me a better name.",
];
pub const AGREE: Phrases = &[
    "{y} has a point about {x}.",
    "I had my eye on {x} before {y} spoke.",
    "I am with {y} on this one.",
    "What {y} said about {x} has stuck with me.",
    "{y} got there first, but I see it too.",
];
pub const JOIN_THE_CROWD: Phrases = &[
    "I am far from sure, but a split vote is a gift to the wolves.",
    "The table has settled on {x}, and scattering our votes would be worse than a wrong guess.",
    "Two wolves will vote as one, so we had better do the same.",
    "It is a thin case, but it is the one that has the numbers.",
];
pub const UNHEARD: Phrases = &[
    "We have to start somewhere, and a little heat on {x} may tell us something.",
    "I have no evidence yet, so call this a way of making {x} talk.",
    "I will name {x} just to see who hurries to agree.",
    "Somebody has to put up a name, and I want to hear how {x} takes it.",
];
pub const HUNCH: Phrases = &[
    "I cannot prove it, but something about {x} rings false.",
    "It is only a feeling, and the feeling says {x}.",
    "Of everyone here, {x} gives me the least reason for comfort.",
];
pub const VOTE: Phrases = &[
    "I am voting for {x}.",
    "My vote is on {x}.",
    "I say we vote out {x}.",
    "Today I vote for {x}.",
    "Join me and vote for {x}.",
];
