//! The English and Chinese words that an answer may be made of.
//!
//! A clause with any other word in it is not an answer, so a word that is missing here costs a
//! refusal and never a wrong move.

use crate::game::{Power, Question, Seat};

/// What a word or a fixed phrase does in a choice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Seat(Seat),
    /// The player who is answering.
    Oneself,
    Nobody,
    /// A verb that chooses nobody.
    Abstain,
    Pronoun,
    Anyone,
    Verb(Verb),
    /// The name of the potion that saves.
    Antidote,
    /// Leaves a potion unused.
    Keep,
    Not,
    /// The first person, as the one who chooses.
    Subject,
    /// May stand before a verb, or between it and its object.
    Link,
    /// A link that can also start what is said of a subject: `is`, `will`.
    Auxiliary,
    /// A link before the object, and the start of a reason after it.
    For,
    /// A link that lets the object come before its verb: `对3号用毒`.
    Toward,
    /// Makes a choice one that a later `but` takes back.
    Wish,
    /// Changes nothing, wherever it stands.
    Aside,
    /// Follows a name and makes it the choice: `gets my vote`.
    Verdict,
    /// May only close a clause: `vote Cora out`.
    Closing,
    /// Starts a reason, which runs to the end of the clause.
    Because,
    /// Like [`Self::Because`], and may also open a sentence: `given all that I vote Cora`.
    Given,
    /// Starts a reason only after a verb that says what is done: `check Cora to see`.
    Purpose,
    /// Makes the rest of the sentence depend on something, or puts it off.
    Condition,
    /// May start a change of mind.
    SecondThought,
    /// Withdraws what came before.
    Retraction,
    /// Introduces somebody else's words.
    Said,
    /// Speaks well of a player, which is no reason to vote for them.
    Praise,
    /// Shows that a name before it was called, not chosen.
    Address,
    /// Starts what is said of a subject, and cannot be part of an answer.
    Predicate,
    Break(Break),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    /// Fits any question.
    Choose,
    /// Uses a potion or a power, without saying which.
    Use,
    Vote,
    Remove,
    Check,
    Protect,
    Save,
    Poison,
}

/// What parts two clauses. Where several meet, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
pub enum Break {
    /// Nothing does: a negation starts the second clause, as in `vote Cora not Hugo`.
    Unmarked,
    ClosingBracket,
    Comma,
    Dash,
    Colon,
    And,
    So,
    But,
    Or,
    Line,
    Stop,
    QuestionMark,
}

impl Verb {
    pub fn fits(self, question: Question) -> bool {
        use Question::{Potion, Use, Vote};
        match self {
            Self::Choose | Self::Use => true,
            Self::Vote => matches!(question, Vote | Use(Power::Kill)),
            Self::Remove => matches!(question, Vote | Use(Power::Kill) | Potion),
            Self::Check => question == Use(Power::Peek),
            Self::Protect => question == Use(Power::Protect),
            Self::Save => matches!(question, Use(Power::Protect) | Potion),
            Self::Poison => question == Potion,
        }
    }
}

/// What may stand before a seat's number.
pub const SEAT_PREFIXES: [&str; 6] = ["player", "no", "number", "seat", "p", "#"];
pub const ENGLISH_NUMBERS: [&str; 10] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
pub const CHINESE_NUMBERS: [&str; 10] =
    ["零", "一", "二", "三", "四", "五", "六", "七", "八", "九"];

/// Each kind of word, with its phrases between bars. The longest phrase that fits is taken.
pub const PHRASES: &[(Word, &str)] = &[
    (Word::Oneself, "me|myself|self|自己|我自己"),
    (Word::Nobody, "nobody|no one|no-one|noone|none|nothing|neither|none of them|无|无人|没有人"),
    (
        Word::Abstain,
        "abstain|abstains|abstaining|abstention|abstain from|abstaining from|pass|passing|skip|\
         skipping|do nothing|no action|no target|neither potion|blank|sit out|sit this one out|sitting this one out|\
         hold my vote|holding my vote|withhold my vote|save my potions|save both potions|\
         saving my potions|saving both potions|\
         弃票|弃权|放弃|跳过|过|空刀|空守|空过|压手|不行动|什么都不做|什么也不做|谁都不投|谁也不投",
    ),
    (Word::Pronoun, "him|her|them|the victim|他|她"),
    (Word::Anyone, "anyone|anybody|anything|任何人"),
    (
        Word::Verb(Verb::Choose),
        "choose|choosing|chosen|choice|pick|picking|select|selecting|selection|target|targeting|\
         answer|decision|decide|decided|have decided|have chosen|\
         action|move|go with|going with|go for|going for|\
         stick with|sticking with|settle on|take|lock in|locking in|vote to|voting to|conclusion|\
         选|选择|目标|对象|答案|决定|结论|行动|锁定",
    ),
    (
        Word::Verb(Verb::Use),
        "use|using|give|spend|potion|potions|power|ability|用|使用|药|药水|技能",
    ),
    (
        Word::Verb(Verb::Vote),
        "vote|voting|ballot|vote out|voting out|vote off|vote against|voting against|lynch|exile|\
         banish|hang|nominate|accuse|投|投票|票|一票|投出|票出|出|放逐|归票",
    ),
    (
        Word::Verb(Verb::Remove),
        "kill|killing|eliminate|eliminating|elimination|remove|attack|attacking|take out|eat|\
         murder|victim|杀|杀死|杀掉|击杀|刀|刀掉|袭击|淘汰",
    ),
    (
        Word::Verb(Verb::Check),
        "check|checking|peek|peeking|investigate|investigating|inspect|inspecting|scry|divine|\
         examine|verify|look at|look into|查|验|查验|查看|检查",
    ),
    (
        Word::Verb(Verb::Protect),
        "protect|protecting|protection|guard|guarding|shield|cover|守|守护|保护",
    ),
    (Word::Verb(Verb::Save), "save|saving|heal|healing|rescue|revive|救|救人|救活|救下|解救"),
    (Word::Verb(Verb::Poison), "poison|poisoning|毒|毒人|毒药|毒死|毒杀|毒掉|下毒|撒毒"),
    (Word::Antidote, "antidote|cure|healing potion|解药"),
    (Word::Keep, "keep|keeping|hold|holding|hold on to|hold onto|留|留着|保留"),
    (Word::Not, "no|not|never|nope|nah|cannot|dont|wont|false|🚫|👎|🙅|不|别|不要|不会|不能|不是"),
    (Word::Subject, "i|i'll|i'm|i've|we|we'll|we're|let's|let me|my|our|我|我们"),
    (
        Word::Link,
        "to|the|a|on|at|am|be|do|going|gonna|go|goes|cast|casting|put|place|both|any|\
         like to|need to|have to|has to|got to|either|putting|here|here's|switch|switching|change|changing|player|\
         要|会|将|的|是|为|来|去|向|这|任何|两瓶|改|玩家|结果|挂在",
    ),
    (Word::Auxiliary, "is|are|will|shall|must"),
    (Word::For, "for"),
    (Word::Toward, "对|给|把"),
    (Word::Wish, "would|i'd|want|should|probably|intend|plan|prefer|想|打算|准备|应该"),
    (
        Word::Aside,
        "today|tonight|today's|tonight's|now|for now|this round|this turn|this time|this night|\
         again|please|final|finally|ok|okay|alright|all right|well|hmm|hm|sure|for sure|yes|yeah|true|\
         definitely|obviously|clearly|of course|just|still|officially|hereby|i think|\
         i guess|i believe|i'd say|it's|it has to be|it must be|it's got to be|\
         for me|as my target|as the target|\
         as my choice|as my vote|with the antidote|with my antidote|with the poison|\
         with my poison|as the seer|as the doctor|as the witch|as a wolf|best|firmly|\
         ultimately|作为预言家|作为女巫|作为狼人|身上|boxed|text|json|\
         今天|今晚|今夜|本轮|这轮|这一轮|这局|现在|最终|最后|好吧|好的|嗯|那|那就|那么|就|先|暂时|还是|\
         直接|果断|坚决|继续|也|都|吧|啊|一下|综上|综上所述|我觉得|我认为",
    ),
    (
        Word::Verdict,
        "it is|gets my vote|has my vote|is my vote|is my choice|is my pick|is my target|\
         is the target|is my answer|is my final answer|is my final vote|\
         will be my vote|will be my target|is who i'm voting for|must go|has to go",
    ),
    (Word::Closing, "out|off|from the game|了|出局|出去|的身份"),
    (
        Word::Because,
        "because|since|due to|as he|as she|as they|for the reasons|\
         for being|over|rather than|instead of|因为|理由|原因|由于|而不是",
    ),
    (
        Word::Purpose,
        "as|who|he|she|he's|she's|so that|in case|to see|to confirm|to find|\
         to learn|to verify|to test|to keep|to stop|to avoid|to break|to die|to be eliminated|to be voted out|to get|to prevent|\
         to be safe|to make sure",
    ),
    (
        Word::Condition,
        "if|only if|unless|suppose|assuming|provided|when|once|in that case|had he|had she|were he|\
         were she|were it|tomorrow|next round|\
         如果|要是|假如|假设|若|除非|的话|明天|明晚|下一轮|下轮",
    ),
    (Word::SecondThought, "actually|wait|instead|rather|make it|i mean|hold on|不对|等等"),
    (
        Word::Retraction,
        "on second thought|on second thoughts|scratch that|strike that|ignore that|forget that|\
         cancel that|never mind|nevermind|kidding|changed my mind|take that back|take it back|\
         make that|i meant|correction|typo|oops|let me think|let me rethink|reconsider|undecided|\
         算了|等一下|改成|换成|改主意|开玩笑|打错|写错|口误|撤回|收回|再想|再考虑",
    ),
    (
        Word::Said,
        "say|says|said|saying|told|tells|told me|told us|wrote|asked|suggested|suggests|claims|\
         说|喊|建议|表示",
    ),
    (Word::Given, "given|based on|considering|after|经过|根据|基于"),
    (
        Word::Praise,
        "innocent|i trust|i agree|i believe him|i believe her|not a wolf|isn't a wolf|not the wolf|\
         good point|is right|好人|相信",
    ),
    (Word::Address, "you|your|you're|you've|yourself|thanks|sorry|你|您|请|谢谢"),
    (Word::Predicate, "was|seems|looks|sounds|did|does|has|have|had|can|could"),
    (Word::Break(Break::And), "and|then|&|和|跟|与|、|并|并且"),
    (
        Word::Break(Break::So),
        "so|therefore|thus|hence|that's why|that is why|which is why|所以|因此",
    ),
    (Word::Break(Break::But), "but|however|但|但是|不过|可是"),
    (Word::Break(Break::Or), "or|otherwise|except|other than|除了|/|或|或者|否则|不然|要不"),
    (Word::Other, "even if|so far|after that|after this|once again|不好|不错"),
];
