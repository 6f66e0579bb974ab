//! Sentences that claim, answer, open the day, call a vote or plot.

use super::language::Phrases;

// Claims and visions.
pub const CLAIM: Phrases = Phrases {
    english: &[
        "Cards on the table: I am {role}.",
        "I have kept quiet long enough. I am {role}.",
        "You all need to hear this. I am {role}.",
        "This may get me killed, but I am {role}.",
    ],
    chinese: &["我是{role}。", "不藏了，我是{role}。", "大家听好，我是{role}。"],
};
pub const CLAIM_UNDER_FIRE: Phrases = Phrases {
    english: &[
        "Stop, all of you. I am {role}.",
        "You force my hand: I am {role}.",
        "Before you do something stupid, know that I am {role}.",
    ],
    chinese: &["先等一下，我是{role}。", "只能亮身份了，我是{role}。"],
};
pub const COUNTERCLAIM: Phrases = Phrases {
    english: &[
        "{x} is lying, and I can say so because I am {role}.",
        "That is a bold lie from {x}. I am {role}.",
        "No. I am {role}, and {x} is a fraud.",
        "I cannot let that stand. I am {role}, so {x} is lying.",
    ],
    chinese: &[
        "{x}在说谎，我才是{role}。",
        "{x}是悍跳，我是{role}。",
        "{x}是假的，我才是真正的{role}。",
    ],
};
pub const ANOTHER_VISION: Phrases = Phrases {
    english: &[
        "I lived to bring you another result.",
        "Here is what the night showed me.",
        "One more night, one more answer.",
        "I have news again.",
    ],
    chinese: &["又过了一夜，我有新消息。", "接着交代夜里的情况。"],
};
pub const SAW_A_WOLF: Phrases = Phrases {
    english: &[
        "I checked {x}, and {x} is a werewolf.",
        "I looked into {x} and found a wolf.",
        "My vision showed that {x} is a wolf.",
        "I checked {x}: a werewolf.",
    ],
    chinese: &["我查验了{x}，{x}是狼人。", "{x}是我的查杀。", "我验了{x}，结果是狼人。"],
};
pub const SAW_AN_INNOCENT: Phrases = Phrases {
    english: &[
        "I checked {x}, and {x} is not a wolf.",
        "I looked into {x}, and {x} is innocent.",
        "My vision showed that {x} is not a werewolf.",
        "I checked {x}: innocent.",
    ],
    chinese: &["我查验了{x}，{x}是好人。", "{x}是我的金水。", "我验了{x}，结果是好人。"],
};
pub const GUARD_ME: Phrases = Phrases {
    english: &[
        "Doctor, stay hidden and watch my door tonight.",
        "If the doctor is listening, I could use the company tonight.",
        "Keep me alive one more night and you get another name.",
    ],
    chinese: &["医生别暴露，夜里守好我。"],
};
pub const STAND_BY_CLAIM: Phrases = Phrases {
    english: &[
        "I am {role}, and that has not changed.",
        "Once more: I am {role}.",
        "Throw me out and you lose {role}.",
    ],
    chinese: &["再强调一遍，我是{role}。", "我是{role}，这一点不会变。"],
};
pub const LAST_CLAIM: Phrases = Phrases {
    english: &["I have nothing left to hide: I am {role}.", "One thing before I go. I am {role}."],
    chinese: &["临走交个底，我是{role}。", "没什么好藏的了，我是{role}。"],
};
pub const SAVED: Phrases = Phrases {
    english: &[
        "I saved {x} with my antidote.",
        "The wolves went for {x}, and I saved {x}.",
        "I used my antidote on {x}.",
    ],
    chinese: &["我用解药救了{x}。", "{x}是我的银水。"],
};
pub const SAVED_MYSELF: Phrases = Phrases {
    english: &["The wolves came for me, and I saved myself."],
    chinese: &["狼人刀的是我，我救了自己。"],
};
pub const POISONED: Phrases = Phrases {
    english: &["I poisoned {x}.", "I used my poison on {x}."],
    chinese: &["我毒了{x}。", "我用毒药毒了{x}。"],
};

// Answers.
pub const DENIAL: Phrases = Phrases {
    english: &[
        "You have the wrong player, {x}.",
        "Saying it again will not make it so, {x}.",
        "Every word spent on me is a gift to the pack, {x}.",
        "When my card turns over, {x}, remember how sure you were.",
        "I have nothing to confess, {x}.",
        "Look harder, {x}, and look elsewhere.",
    ],
    chinese: &["{x}，你找错人了。", "{x}，盯着我只会便宜狼队。", "{x}，我问心无愧。"],
};
pub const MY_RECORD: Phrases = Phrases {
    english: &[
        "Look at the ballots: mine helped put {x} out {day}.",
        "I voted against {x} {day}, which is a strange thing for a packmate to do.",
        "My ballot {day} helped catch {x}.",
    ],
    chinese: &["{day}抓{x}，有我一份功劳。"],
};
pub const ANSWER: Phrases = Phrases {
    english: &[
        "You asked where I stand, {x}, so here it is.",
        "A fair question, {x}.",
        "Since you ask, {x}, I will tell you.",
        "To answer {x}: I do have a name.",
        "Here is your answer, {x}.",
        "I heard your question, {x}.",
    ],
    chinese: &["{x}问得好，我这就讲。", "既然{x}问了，我就直说。"],
};
pub const ANSWER_TURNED: Phrases = Phrases {
    english: &[
        "You will not like my answer, {x}.",
        "Funny that you should be the one asking, {x}.",
        "You wanted a name from me, {x}. It is yours.",
    ],
    chinese: &["{x}，我的答案恐怕不合你意。"],
};
pub const FAREWELL: Phrases = Phrases {
    english: &[
        "The village is one short now, so listen well.",
        "I was on your side, and the end will show it.",
        "I am out, but the wolves are not.",
    ],
    chinese: &["我走了，狼还在场上。", "我是好人，结束时自有分晓。"],
};

// The morning.
pub const QUIET_NIGHT: Phrases = Phrases {
    english: &[
        "Nobody died. Someone guarded the right door.",
        "A full table this morning, so the doctor guessed well.",
        "No body today. The wolves will be sore about that.",
        "We all woke up, which buys us a little time.",
    ],
    chinese: &["昨晚是平安夜，医生守对了。", "没人倒下，狼队白忙一场。"],
};
pub const LOST_A_POWER: Phrases = Phrases {
    english: &[
        "{x} was {role}. That is a bad loss.",
        "They got {x}, and with that we lose {role}.",
        "Without {role} we have only our wits. {x} will be missed.",
    ],
    chinese: &["{x}走了，我们少了{role}，损失不小。"],
};
pub const GOT_A_WOLF: Phrases = Phrases {
    english: &[
        "{x} had fur after all, so yesterday's ballots are worth reading.",
        "We were right about {x}. Now for the partner.",
        "One down. Think back to who was gentle with {x}.",
    ],
    chinese: &["昨天抓{x}抓对了，接着找同伙。"],
};
pub const GOT_IT_WRONG: Phrases = Phrases {
    english: &[
        "We threw out {x}, who was {role}. The wolves enjoyed that.",
        "{x} was {role}, so yesterday went just as the pack hoped.",
        "Yesterday cost us {x}. We cannot afford another like it.",
    ],
    chinese: &["昨天冤枉了{x}，不能再错了。"],
};
pub const FIRST_MORNING: Phrases = Phrases {
    english: &[
        "Nobody is hurt yet, and that will not last.",
        "A full table, and two of us are acting.",
        "The killing starts tonight, so let us use the day.",
    ],
    chinese: &["人还齐，今晚就要见血了。"],
};
pub const ANTIDOTE_NIGHT: Phrases = Phrases {
    english: &[
        "Nobody died, so the antidote is probably gone.",
        "A peaceful night. That looks like the witch's work.",
    ],
    chinese: &["昨晚是平安夜，解药多半用掉了。", "平安夜，看来女巫出手了。"],
};
pub const TWO_DEAD: Phrases = Phrases {
    english: &[
        "{x} and {y} in one night: the poison is spent.",
        "Two dead, so the witch took either {x} or {y}.",
    ],
    chinese: &["{x}和{y}双死，毒药用掉了。"],
};
pub const NO_MORE_TIES: Phrases = Phrases {
    english: &[
        "One more day with nobody out and the wolves win.",
        "Another tie hands the game to the pack.",
    ],
    chinese: &["再平票一次，狼队就赢了。"],
};
pub const WEIGHING_A_CLAIM: Phrases = Phrases {
    english: &[
        "That is a big claim, {x}, and I have weighed it.",
        "I heard your claim, {x}.",
        "That is news, {x}.",
    ],
    chinese: &["{x}带来的消息我听到了。"],
};

// Standing by a suspect, or joining others on one.
pub const UNMOVED: Phrases = Phrases {
    english: &[
        "Nothing since my last turn has moved me off {x}.",
        "I have listened to a whole round, and {x} looks no better.",
        "I said {x} before, and I have heard no reason to take it back.",
        "Another lap of the table, and I am where I was.",
        "I gave it some more thought and got the same answer.",
        "No one has offered me a better name.",
    ],
    chinese: &["听了一圈，我的看法没变。", "还没有更好的人选。"],
};
pub const AGREE: Phrases = Phrases {
    english: &[
        "{y} has a point about {x}.",
        "I had my eye on {x} before {y} spoke.",
        "I am with {y} on this one.",
        "What {y} said about {x} has stuck with me.",
        "{y} got there first, but I see it too.",
    ],
    chinese: &["关于{x}，{y}讲得有道理。", "我的看法同{y}一样。"],
};
pub const JOIN_THE_CROWD: Phrases = Phrases {
    english: &[
        "I am far from sure, but a split vote is a gift to the wolves.",
        "The table has settled on {x}, and scattering our votes would be worse than a wrong guess.",
        "Two wolves will vote as one, so we had better do the same.",
        "It is a thin case, but it is the one that has the numbers.",
    ],
    chinese: &["我没有十足把握，可分票只会便宜狼队。"],
};
pub const UNHEARD: Phrases = Phrases {
    english: &[
        "We have to start somewhere, and a little heat on {x} may tell us something.",
        "I have no evidence yet, so call this a way of making {x} talk.",
        "I will name {x} just to see who hurries to agree.",
        "Somebody has to put up a name, and I want to hear how {x} takes it.",
    ],
    chinese: &["总得有个方向，先给{x}一点压力。", "线索还少，我想听听{x}的反应。"],
};
pub const HUNCH: Phrases = Phrases {
    english: &[
        "I cannot prove it, but something about {x} rings false.",
        "It is only a feeling, and the feeling says {x}.",
        "Of everyone here, {x} gives me the least reason for comfort.",
    ],
    chinese: &["没有实据，只是{x}让我不放心。", "凭直觉，{x}不太对。"],
};
pub const VOTE: Phrases = Phrases {
    english: &[
        "I am voting for {x}.",
        "My vote is on {x}.",
        "I say we vote out {x}.",
        "Today I vote for {x}.",
        "Join me and vote for {x}.",
    ],
    chinese: &[
        "我投{x}。",
        "今天出{x}。",
        "请大家把票投给{x}。",
        "我这一票投给{x}。",
        "建议归票{x}。",
    ],
};
pub const LAST_WISH: Phrases = Phrases {
    english: &[
        "Vote for {x} when you can.",
        "My last request: vote out {x}.",
        "Do one thing for me and vote for {x}.",
    ],
    chinese: &["接下来请大家投{x}。", "我的遗言只有一句：出{x}。"],
};

// Between wolves.
pub const PACK_KILL: Phrases = Phrases {
    english: &["Let us kill {x} tonight.", "I say we attack {x} tonight.", "Tonight we kill {x}."],
    chinese: &["今晚刀{x}。", "我建议今晚刀{x}。"],
};
pub const PACK_VOTE: Phrases = Phrases {
    english: &["Let us both vote {x}.", "Put your vote on {x}.", "We vote {x} together."],
    chinese: &["白天一起投{x}。"],
};
pub const PACK_SORRY: Phrases = Phrases {
    english: &["Sorry, I have to vote {x} to stay hidden."],
    chinese: &["对不住，我得投{x}来藏身份。"],
};
pub const PACK_AGREED: Phrases = Phrases {
    english: &["Agreed.", "Good.", "I am with you."],
    chinese: &["同意。", "好，听你的。"],
};
pub const PACK_REASON: Phrases = Phrases {
    english: &["That one looks like {role}.", "I think we have found {role}."],
    chinese: &["那位像{role}。"],
};
