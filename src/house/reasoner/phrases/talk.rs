//! Sentences that claim, answer, open the day, call a vote or plot.

use super::language::Phrases;

// Claims and visions.
pub const CLAIM: Phrases = Phrases {
    plain: &["I am {role}.", "You need to know this: I am {role}."],
    showy: &[
        "Cards on the table: I am {role}.",
        "You all need to hear this. I am {role}.",
        "This may get me killed, but I am {role}.",
    ],
    chinese: &["我是{role}。", "不藏了，我是{role}。", "大家听好，我是{role}。"],
};
pub const CLAIM_UNDER_FIRE: Phrases = Phrases {
    plain: &["Before you vote, know that I am {role}."],
    showy: &[
        "Stop, all of you. I am {role}.",
        "You force my hand: I am {role}.",
        "Before you do something stupid, know that I am {role}.",
    ],
    chinese: &["先等一下，我是{role}。", "只能亮身份了，我是{role}。"],
};
pub const COUNTERCLAIM: Phrases = Phrases {
    plain: &["I am {role}, so {x} is lying."],
    showy: &[
        "{x} is lying, and I can say so because I am {role}.",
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
    plain: &["I have news again.", "I have more to report."],
    showy: &[
        "I lived to bring you another result.",
        "Here is what the night showed me.",
        "One more night, one more answer.",
    ],
    chinese: &["又过了一夜，我有新消息。", "接着交代夜里的情况。"],
};
pub const SAW_A_WOLF: Phrases = Phrases {
    plain: &[
        "I checked {x}, and {x} is a werewolf.",
        "I looked into {x} and found a wolf.",
        "My vision showed that {x} is a wolf.",
        "I checked {x}: a werewolf.",
    ],
    showy: &[],
    chinese: &["我查验了{x}，{x}是狼人。", "{x}是我的查杀。", "我验了{x}，结果是狼人。"],
};
pub const SAW_AN_INNOCENT: Phrases = Phrases {
    plain: &[
        "I checked {x}, and {x} is not a wolf.",
        "I looked into {x}, and {x} is innocent.",
        "My vision showed that {x} is not a werewolf.",
        "I checked {x}: innocent.",
    ],
    showy: &[],
    chinese: &["我查验了{x}，{x}是好人。", "{x}是我的金水。", "我验了{x}，结果是好人。"],
};
pub const GUARD_ME: Phrases = Phrases {
    plain: &["Doctor, please protect me tonight."],
    showy: &[
        "Doctor, stay hidden and watch my door tonight.",
        "If the doctor is listening, I could use the company tonight.",
        "Keep me alive one more night and you get another name.",
    ],
    chinese: &["医生别暴露，夜里守好我。"],
};
pub const STAND_BY_CLAIM: Phrases = Phrases {
    plain: &["My claim stands.", "I take back nothing of my claim."],
    showy: &["Throw me out and you lose {role}."],
    chinese: &["再强调一遍，我是{role}。", "我是{role}，这一点不会变。"],
};
pub const LAST_CLAIM: Phrases = Phrases {
    plain: &["I have nothing left to hide: I am {role}.", "One thing before I go. I am {role}."],
    showy: &[],
    chinese: &["临走交个底，我是{role}。", "没什么好藏的了，我是{role}。"],
};
pub const SAVED: Phrases = Phrases {
    plain: &[
        "I saved {x} with my antidote.",
        "The wolves went for {x}, and I saved {x}.",
        "I used my antidote on {x}.",
    ],
    showy: &[],
    chinese: &["我用解药救了{x}。", "{x}是我的银水。"],
};
pub const SAVED_MYSELF: Phrases = Phrases {
    plain: &["The wolves came for me, and I saved myself."],
    showy: &[],
    chinese: &["狼人刀的是我，我救了自己。"],
};
pub const POISONED: Phrases = Phrases {
    plain: &["I poisoned {x}.", "I used my poison on {x}."],
    showy: &[],
    chinese: &["我毒了{x}。", "我用毒药毒了{x}。"],
};

// Answers.
pub const MY_RECORD: Phrases = Phrases {
    plain: &["My ballot {day} helped catch {x}."],
    showy: &["Look at the ballots: mine helped put {x} out {day}."],
    chinese: &["{day}抓{x}，有我一份功劳。"],
};
pub const ANSWER: Phrases = Phrases {
    plain: &[
        "Here is your answer, {x}.",
        "I heard your question, {x}.",
        "To answer you, {x}, here is where I stand.",
    ],
    showy: &[],
    chinese: &["{x}问得好，我这就讲。", "既然{x}问了，我就直说。"],
};
pub const FITS_WORST: Phrases = Phrases {
    plain: &["No one thing decides it, but what has happened so far fits {x} worst."],
    showy: &[],
    chinese: &["没有单独的铁证，只是目前的场面对{x}最不利。"],
};
pub const PERSUADED: Phrases = Phrases {
    plain: &["The reason that {y} gave against {x} matches the record."],
    showy: &[],
    chinese: &["{y}针对{x}的理由属实。"],
};
pub const ONLY_THE_NUMBERS: Phrases = Phrases {
    plain: &["I have no evidence against {x}, and am only going where the votes are."],
    showy: &[],
    chinese: &["我没有证据，只是不想分票。"],
};
pub const NO_REASON: Phrases = Phrases {
    plain: &["I have no real reason for {x}, only a guess."],
    showy: &[],
    chinese: &["我没有理由，只是猜的。"],
};
pub const NO_WORSE: Phrases = Phrases {
    plain: &["On the evidence, I cannot put {x} ahead of {y}."],
    showy: &[],
    chinese: &["单看证据，{x}和{y}差不多。"],
};
pub const MY_BALLOT: Phrases = Phrases {
    plain: &["The name on my ballot {day} was {x}."],
    showy: &[],
    chinese: &["我{day}那一票写的是{x}。"],
};
pub const WAS_THE_RECORD: Phrases = Phrases {
    plain: &["The record pointed that way at the time."],
    showy: &[],
    chinese: &["当时的场面指向那边。"],
};
pub const WAS_A_REASON: Phrases = Phrases {
    plain: &["The reason that {x} gave for it matched the record."],
    showy: &[],
    chinese: &["当时{x}给的理由属实。"],
};
pub const WAS_THE_NUMBERS: Phrases = Phrases {
    plain: &["I had no evidence, and only went with the table."],
    showy: &[],
    chinese: &["当时没有证据，只是不想分票。"],
};
pub const WAS_A_GUESS: Phrases = Phrases {
    plain: &["I had no real reason, only a guess."],
    showy: &[],
    chinese: &["当时没有理由，只是猜的。"],
};
pub const MOTIVE_LOST: Phrases = Phrases {
    plain: &["I no longer know what decided it."],
    showy: &[],
    chinese: &["当时的理由我记不清了。"],
};
pub const FAREWELL: Phrases = Phrases {
    plain: &["I was on your side, and the end will show it."],
    showy: &["The village is one short now, so listen well.", "I am out, but the wolves are not."],
    chinese: &["我走了，狼还在场上。", "我是好人，结束时自有分晓。"],
};

// Corrections of what `{x}` has said about `{y}`.
pub const WRONG_BALLOT: Phrases = Phrases {
    plain: &["The record contradicts what {x} said about the ballot of {y}."],
    showy: &[],
    chinese: &["{x}把{y}的票型记错了。"],
};
pub const WRONG_WORDS: Phrases = Phrases {
    plain: &["The record contradicts what {x} said about the words of {y}."],
    showy: &[],
    chinese: &["{x}把{y}的发言记错了。"],
};
pub const WRONG_ROLE: Phrases = Phrases {
    plain: &["The record contradicts what {x} said about the role of {y}."],
    showy: &[],
    chinese: &["{x}把{y}的身份记错了。"],
};
pub const WRONG_ABOUT_ME: Phrases = Phrases {
    plain: &["The record contradicts what {x} said about me."],
    showy: &[],
    chinese: &["{x}讲我的那些与记录不符。"],
};
pub const TRUE_BALLOT: Phrases = Phrases {
    plain: &["The ballot of {x} went to {y} {day}."],
    showy: &[],
    chinese: &["{x}{day}投的是{y}。"],
};

// The morning.
pub const NO_VICTIM: Phrases =
    Phrases {
        plain: &["Nobody died in the night."], showy: &[], chinese: &["昨晚没人倒下。"]
    };
pub const QUIET_NIGHT: Phrases = Phrases {
    plain: &["Nobody died, so the doctor guessed well."],
    showy: &[
        "Nobody died. Someone guarded the right door.",
        "No body today. The wolves will be sore about that.",
        "We all woke up, which buys us a little time.",
    ],
    chinese: &["昨晚是平安夜，医生守对了。", "没人倒下，狼队白忙一场。"],
};
pub const LOST_A_POWER: Phrases = Phrases {
    plain: &["{x} was {role}. That is a bad loss."],
    showy: &[
        "They got {x}, and with that we lose {role}.",
        "Without {role} we have only our wits. {x} will be missed.",
    ],
    chinese: &["{x}走了，我们少了{role}，损失不小。"],
};
pub const GOT_A_WOLF: Phrases = Phrases {
    plain: &["We were right about {x}, and one is left."],
    showy: &[
        "{x} had fur after all, so yesterday's ballots are worth reading.",
        "One down. Think back to who was gentle with {x}.",
    ],
    chinese: &["昨天抓{x}抓对了，接着找同伙。"],
};
pub const GOT_IT_WRONG: Phrases = Phrases {
    plain: &["We were wrong about {x}, who was {role}."],
    showy: &[
        "We threw out {x}, who was {role}. The wolves enjoyed that.",
        "{x} was {role}, so yesterday went just as the pack hoped.",
        "Yesterday cost us {x}. We cannot afford another like it.",
    ],
    chinese: &["昨天冤枉了{x}，不能再错了。"],
};
pub const FIRST_MORNING: Phrases = Phrases {
    plain: &["The killing starts tonight, so let us use the day."],
    showy: &["Nobody is hurt yet, and that will not last."],
    chinese: &["人还齐，今晚就要见血了。"],
};
pub const ANTIDOTE_NIGHT: Phrases = Phrases {
    plain: &["Nobody died, so the antidote is probably gone."],
    showy: &["A peaceful night. That looks like the witch's work."],
    chinese: &["昨晚是平安夜，解药多半用掉了。", "平安夜，看来女巫出手了。"],
};
pub const TWO_DEAD: Phrases = Phrases {
    plain: &["{x} and {y} in one night: the poison is spent."],
    showy: &["Two dead, so the witch took either {x} or {y}."],
    chinese: &["{x}和{y}双死，毒药用掉了。"],
};
pub const NO_MORE_TIES: Phrases = Phrases {
    plain: &[
        "One more day with nobody out and the wolves win.",
        "Another tie hands the game to the pack.",
    ],
    showy: &[],
    chinese: &["再平票一次，狼队就赢了。"],
};
pub const TWO_SEERS: Phrases = Phrases {
    plain: &[
        "We have two seer claims, from {x} and {y}, and that comes first.",
        "Today is about {x} and {y}, since only one can be the seer.",
        "The question is which of {x} and {y} has real visions.",
        "We have to settle the claims of {x} and {y}.",
    ],
    showy: &[],
    chinese: &["{x}和{y}对跳，今天先解决这件事。"],
};
pub const WEIGHING_A_CLAIM: Phrases = Phrases {
    plain: &["I heard your claim, {x}.", "That is news, {x}."],
    showy: &["That is a big claim, {x}, and I have weighed it."],
    chinese: &["{x}带来的消息我听到了。"],
};

// Standing by a suspect, or joining others on one.
pub const UNMOVED: Phrases = Phrases {
    plain: &["Nothing since my last turn has changed my mind.", "I have heard no better name."],
    showy: &[
        "I said {x} before, and I have heard no reason to take it back.",
        "I gave it some more thought and got the same answer.",
    ],
    chinese: &["听了一圈，我的看法没变。", "还没有更好的人选。"],
};
pub const AGREE: Phrases = Phrases {
    plain: &["I am following {y} on this.", "{y} named {x} first, and I will go along."],
    showy: &["{y} got there first, but I see it too."],
    chinese: &["关于{x}，{y}讲得有道理。", "我的看法同{y}一样。"],
};
pub const JOIN_THE_CROWD: Phrases = Phrases {
    plain: &["I am not sure, but we should not split the vote."],
    showy: &[
        "I am far from sure, but a split vote is a gift to the wolves.",
        "It is a thin case, but it is the one that has the numbers.",
    ],
    chinese: &["我没有十足把握，可分票只会便宜狼队。"],
};
pub const UNHEARD: Phrases = Phrases {
    plain: &["I have no evidence yet, and we have to start somewhere."],
    showy: &[
        "We have to start somewhere, and a little heat on {x} may tell us something.",
        "I have no evidence yet, so call this a way of making {x} talk.",
        "I will name {x} just to see who hurries to agree.",
        "Somebody has to put up a name, and I want to see how {x} takes it.",
    ],
    chinese: &["总得有个方向，先给{x}一点压力。", "线索还少，我想听听{x}的反应。"],
};
pub const HUNCH: Phrases = Phrases {
    plain: &["I have no proof, so this is a guess."],
    showy: &[
        "I cannot prove it, but something about {x} rings false.",
        "It is only a feeling, and the feeling says {x}.",
        "Of everyone here, {x} gives me the least reason for comfort.",
    ],
    chinese: &["没有实据，只是{x}让我不放心。", "凭直觉，{x}不太对。"],
};
pub const LAST_WISH: Phrases = Phrases {
    plain: &[
        "Vote for {x} when you can.",
        "My last request: vote out {x}.",
        "Do one thing for me and vote for {x}.",
    ],
    showy: &[],
    chinese: &["接下来请大家投{x}。", "我的遗言只有一句：出{x}。"],
};

// Between wolves.
pub const PACK_KILL: Phrases = Phrases {
    plain: &["Let us kill {x} tonight.", "I say we attack {x} tonight.", "Tonight we kill {x}."],
    showy: &[],
    chinese: &["今晚刀{x}。", "我建议今晚刀{x}。"],
};
pub const PACK_VOTE: Phrases = Phrases {
    plain: &["Let us both vote {x}.", "Put your vote on {x}.", "We vote {x} together."],
    showy: &[],
    chinese: &["白天一起投{x}。"],
};
pub const PACK_SORRY: Phrases = Phrases {
    plain: &["Sorry, I have to vote {x} to stay hidden."],
    showy: &[],
    chinese: &["对不住，我得投{x}来藏身份。"],
};
pub const PACK_AGREED: Phrases = Phrases {
    plain: &["Agreed.", "Good.", "I am with you."],
    showy: &[],
    chinese: &["同意。", "好，听你的。"],
};
pub const PACK_REASON: Phrases = Phrases {
    plain: &["That one looks like {role}.", "I think we have found {role}."],
    showy: &[],
    chinese: &["那位像{role}。"],
};
