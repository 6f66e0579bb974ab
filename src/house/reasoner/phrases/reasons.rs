//! Sentences that give a reason to suspect or to trust a player.

use super::language::Phrases;

// Reasons to suspect `{x}`.
pub const REAL_ONE_DIED: Phrases = Phrases {
    plain: &["{y} died as {role}, which is the role that {x} wanted."],
    showy: &[
        "We have buried {role}, and it was {y}, whatever {x} told us.",
        "The claim that {x} made died with {y}.",
    ],
    chinese: &["{x}自称{role}，可倒下的{y}才是。"],
};
pub const FALSE_VISION: Phrases = Phrases {
    plain: &["The vision that {x} had of {y} did not match the card."],
    showy: &["Real visions do not miss, and the one {x} had of {y} did."],
    chinese: &["{x}报的{y}，翻开却是{role}。"],
};
pub const CLAIMED_LATE: Phrases = Phrases {
    plain: &["The claim from {x} came only after a push on someone else, and under fire."],
    showy: &[],
    chinese: &["{x}先点别人，被怀疑了才跳身份。"],
};
pub const MISSTATED: Phrases = Phrases {
    plain: &["{x} told us something today that the record contradicts."],
    showy: &[],
    chinese: &["{x}今天讲的与记录不符。"],
};
pub const FRAMED_ME: Phrases = Phrases {
    plain: &["I know my own role, so I know that {x} made that vision up."],
    showy: &[
        "{x} claims a vision of me that no real seer could have had.",
        "That vision is invented, which tells me exactly what {x} is.",
    ],
    chinese: &["我清楚自己的底牌，{x}的结果是编的。", "{x}往我身上泼脏水，一定在撒谎。"],
};
pub const DEAD_SEER_FOUND: Phrases = Phrases {
    plain: &["{y} died as the seer, and left us a vision against {x}."],
    showy: &[],
    chinese: &["{y}用命留下的名字就是{x}。"],
};
pub const SEER_FOUND: Phrases = Phrases {
    plain: &[
        "We have a vision against {x}, from {y}.",
        "The word of {y} against {x} is the best lead we have.",
    ],
    showy: &[
        "{y} claims a check on {x}, and it came up fur.",
        "{y} took a real risk to name {x}.",
        "If {y} is honest, {x} is caught.",
    ],
    chinese: &["{y}给{x}发了查杀。", "{x}身上背着{y}的查杀。", "{y}冒着风险点了{x}的名。"],
};
pub const TOOK_MY_ROLE: Phrases = Phrases {
    plain: &["{x} has laid claim to my role."],
    showy: &[
        "{x} is wearing my role, and only a wolf has a reason to.",
        "Every hour that {x} keeps up that claim is an hour for the pack.",
    ],
    chinese: &["{x}在冒充我的身份。"],
};
pub const RIVAL_CLAIMS: Phrases = Phrases {
    plain: &[
        "{x} and {y} both claim to be {role}, and there is only one.",
        "Of the two claims, the one from {x} fits the record less well.",
    ],
    showy: &[
        "Of the two claims, the one from {x} suits the wolves better.",
        "I have weighed {x} against {y}, and one story is thinner.",
    ],
    chinese: &["{x}和{y}都跳{role}，其中必有一狼。", "{x}与{y}对跳，前者更站不住脚。"],
};
pub const SPARED_A_WOLF: Phrases = Phrases {
    plain: &["{x} did not vote for {y} {day}, and {y} was a werewolf."],
    showy: &[],
    chinese: &["{day}抓{y}的时候，{x}的票去了别处。"],
};
pub const LED_A_WRONG_VOTE: Phrases = Phrases {
    plain: &["{x} voted for {y} {day} after being the first to call for it, and {y} was {role}."],
    showy: &[],
    chinese: &["{day}带头冤枉{y}的正是{x}。"],
};
pub const VOTED_WRONG: Phrases = Phrases {
    plain: &["{x} voted for {y} {day}, and {y} was {role}."],
    showy: &[],
    chinese: &["{x}{day}投了{y}，结果冤枉了人。"],
};
pub const BROKE_WORD: Phrases = Phrases {
    plain: &["{x} did not vote for {y} {day}, despite a promise."],
    showy: &[],
    chinese: &["{x}{day}嘴上点{y}，手上却是另一回事。"],
};
pub const SHIELDED_A_WOLF: Phrases = Phrases {
    plain: &["{x} spoke up for {y}, and {y} was a werewolf."],
    showy: &[],
    chinese: &["{x}替{y}辩护过，我还记得。"],
};
pub const ACCUSER_DIED: Phrases = Phrases {
    plain: &["{y} named {x}, and then died in the night."],
    showy: &[
        "{y} pointed at {x}, and did not live to do it again.",
        "{y} had doubts about {x}, and then the wolves came.",
        "Ask who sleeps better with {y} gone. I make it {x}.",
    ],
    chinese: &["{y}点过{x}的名，夜里就倒下了。"],
};
pub const WOLFS_FRIEND: Phrases = Phrases {
    plain: &["The wolf we caught had kind words for {x}."],
    showy: &["{y} went out of the way to shelter {x}."],
    chinese: &["{y}当初一直护着{x}。"],
};
pub const FEW_ARE_LEFT: Phrases = Phrases {
    plain: &["By elimination I keep arriving at {x}."],
    showy: &[
        "Strike out everyone who is accounted for, and {x} is still standing there.",
        "There are few places left for a wolf to hide, and the chair of {x} is one.",
    ],
    chinese: &["排除下来，剩下的就是{x}。", "狼坑不多了，{x}占一个。"],
};
pub const AFTER_ME: Phrases = Phrases {
    plain: &["{x} wants me out, and I know that is a mistake."],
    showy: &[
        "{x} picked me out of thin air, and I know how wrong that is.",
        "I notice how badly {x} wants me gone.",
        "{x} came for me, and from my chair that is the only hard evidence in the room.",
    ],
    chinese: &["{x}无缘无故冲着我来。", "{x}这么急着赶我走，我记下了。"],
};
pub const AFTER_AN_INNOCENT: Phrases = Phrases {
    plain: &["With what we know, the push by {x} on {y} helps only the pack."],
    showy: &["{x} is going after {y}, of all people."],
    chinese: &["{x}偏偏咬着{y}不放，这只对狼队有利。"],
};
pub const QUICK_TO_ACCUSE: Phrases = Phrases {
    plain: &["{x} went for {y} before there was anything to go on."],
    showy: &[
        "{x} had the name of {y} ready awfully fast.",
        "That push on {y} came from nowhere, and it came from {x}.",
        "A wolf needs somebody else's name in the air, and {x} supplied one.",
    ],
    chinese: &["{x}什么依据都没有就点了{y}。", "{x}点{y}点得太快了。"],
};
pub const FOLLOWED: Phrases = Phrases {
    plain: &["{x} followed others onto {y}."],
    showy: &[
        "{x} waited for a name and then repeated it.",
        "It was very easy for {x} to agree about {y}.",
    ],
    chinese: &["{x}只是跟风点{y}，没有自己的理由。"],
};
pub const NAMED_NOBODY: Phrases = Phrases {
    plain: &["{x} has had a turn, and I heard no suspect in it."],
    showy: &["{x} is taking care to offend no one."],
    chinese: &["{x}发过言，却一个名字都没点。", "{x}两边都不得罪。"],
};
pub const RIVAL_WAS_KILLED: Phrases = Phrases {
    plain: &["{x} and {y} made the same claim, and {y} is the one who died by night."],
    showy: &["The night took {y} and spared {x}, who wanted the same role."],
    chinese: &["{x}和{y}对跳，夜里倒下的却是{y}。"],
};
pub const VOTED_AGAINST_TRUSTED: Phrases = Phrases {
    plain: &["{x} voted for {y} {day}, which suited the pack."],
    showy: &[],
    chinese: &["{x}{day}投了{y}，这一票帮的是狼队。"],
};

// Reasons to trust `{x}`.
pub const VISION_CAME_TRUE: Phrases = Phrases {
    plain: &["{x} called it right on {y}."],
    showy: &["{x} gave us {y}, and that was no guess."],
    chinese: &["{x}点中了{y}，这不是蒙的。"],
};
pub const UNCONTESTED: Phrases = Phrases {
    plain: &["{x} claims to be {role}, and no rival has come forward."],
    showy: &[
        "Nobody has disputed that {x} is {role}.",
        "If the claim by {x} were false, somebody would be shouting by now.",
    ],
    chinese: &["{x}跳{role}，没人对跳。", "场上只有{x}自称{role}。"],
};
pub const SEER_CLEARED: Phrases = Phrases {
    plain: &["A vision from {y} speaks for {x}."],
    showy: &["{x} passed the check that {y} made.", "On the word of {y}, we can leave {x} alone."],
    chinese: &["{y}给{x}发了金水。", "{x}有{y}的金水在身。"],
};
pub const VOTED_RIGHT: Phrases = Phrases {
    plain: &["The ballot of {x} helped us catch {y}."],
    showy: &[],
    chinese: &["{x}{day}投了{y}，立了功。"],
};
pub const WITCH_SAVED: Phrases = Phrases {
    plain: &["The wolves attacked {x}, if we go by {y}."],
    showy: &["{y} spent the antidote on {x}."],
    chinese: &["{x}是{y}的银水。"],
};
