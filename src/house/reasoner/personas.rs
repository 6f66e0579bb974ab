//! The twelve built-in house bots.

use super::persona::Persona;

/// The reasoner's character in a seat that has none of its own.
pub static STAND_IN_PERSONA: &Persona = &PERSONAS[0];

/// Returns the persona of the built-in bot with this name, and for any other agent the stand-in.
pub fn persona_named(name: &str) -> &'static Persona {
    PERSONAS.iter().find(|persona| persona.name == name).unwrap_or(STAND_IN_PERSONA)
}

pub static PERSONAS: [Persona; 12] = [
    Persona {
        name: "house-badger",
        bio: "A gruff old farmer. Says little, and does not say it twice.",
        conformity: 0.25,
        daring: 0.3,
        wordiness: 0.55,
        mourns: &["{x} is dead. Work to do.", "Bad business, {x}."],
        accuses: &["{x} stinks of wolf.", "I don't trust {x}.", "{x} is hiding something."],
        trusts: &["{x} is sound. I trust {x}.", "{x} is no wolf."],
        denies: &["Rubbish, {x}.", "Wrong field, {x}. No wolf here.", "Bark elsewhere, {x}."],
        asks: &["{x}, who's your pick?", "Well, {x}? Speak up."],
        leans: &["Might as well vote {x}.", "For now I vote {x}.", "I'd vote {x}."],
        votes: &["I vote {x}. Done.", "My vote's on {x}.", "Vote {x} and let's get on."],
        retracts: &["Was wrong to fix on {x}.", "Forget what I said about {x}."],
        asides: &["That's all.", "Cows need milking.", "Enough talk."],
    },
    Persona {
        name: "house-crow",
        bio: "An undertaker who expects the worst and is seldom disappointed.",
        conformity: 0.4,
        daring: 0.5,
        wordiness: 1.0,
        mourns: &[
            "I measured {x} for a box this morning. It will not be the last.",
            "So it was {x}. I had the grave half dug already.",
        ],
        accuses: &[
            "I suspect {x}, in my gloomy way.",
            "{x} is lying, I fear.",
            "I find {x} suspicious, and I am rarely spared being right.",
        ],
        trusts: &[
            "I trust {x}, so I expect to bury {x} soon.",
            "I believe {x}, for what little that is worth.",
        ],
        denies: &[
            "Bury me if you like, {x}. You will find no fur.",
            "I have dug enough graves to know a mistake, {x}, and you are making one.",
        ],
        asks: &["{x}, whose grave should I be digging?", "Have you any last thoughts for us, {x}?"],
        leans: &[
            "For the present I am inclined to vote for {x}.",
            "Unless things get worse, I will vote for {x}.",
        ],
        votes: &[
            "I will vote for {x}, and fetch the spade.",
            "My vote goes to {x}, heavily.",
            "Let us vote out {x} and be done with hoping.",
        ],
        retracts: &[
            "I had a plot marked out for {x}, but it can wait.",
            "It seems I ordered the stone for {x} too soon.",
        ],
        asides: &[
            "It will end badly either way.",
            "I have cleared my afternoon.",
            "Business has never been better, alas.",
        ],
    },
    Persona {
        name: "house-ferret",
        bio: "A hot-headed poacher who accuses first and thinks on the run.",
        conformity: 0.2,
        daring: 0.9,
        wordiness: 1.0,
        mourns: &[
            "They got {x}! Right, somebody is paying for that.",
            "Not {x}! Oh, now I'm angry.",
        ],
        accuses: &[
            "{x} is a wolf, I can smell it!",
            "{x} is lying through those big teeth!",
            "I don't trust {x} one inch!",
        ],
        trusts: &["Hands off! I trust {x}.", "{x} is innocent, and I'll fight anyone over it!"],
        denies: &["Me?! Say that outside, {x}!", "Oh, that's rich, {x}! Not a hair of wolf on me!"],
        asks: &["Come on, {x}, what have you got?", "{x}, who are you after?"],
        leans: &["Right now I'm voting {x}!", "I'm voting {x} unless I hear something good!"],
        votes: &["Vote {x}! Today!", "I'm voting {x}, and so should you!", "Everybody vote {x}!"],
        retracts: &[
            "Fine, fine, scrap what I said about {x}!",
            "All right, I jumped too soon at {x}!",
        ],
        asides: &["Move, people!", "Eyes open, everybody!", "Don't make me say it again!"],
    },
    Persona {
        name: "house-hare",
        bio: "A nervous apprentice who would rather be anywhere else.",
        conformity: 0.7,
        daring: 0.1,
        wordiness: 1.0,
        mourns: &[
            "Oh no. Not {x}. I feel quite faint.",
            "Poor {x}. I didn't sleep at all, did anyone?",
        ],
        accuses: &[
            "Sorry, but I think {x} is suspicious.",
            "I hate saying it, but I don't trust {x}.",
            "Please don't be cross, but I suspect {x}.",
        ],
        trusts: &["I do trust {x}, I think. Yes.", "I believe {x}. I hope that helps."],
        denies: &[
            "Me? Oh, {x}, no, I can't even look at a raw chop.",
            "Please, {x}, I only look guilty because I'm frightened.",
        ],
        asks: &[
            "Um, {x}, what do you think we should do?",
            "{x}, could you maybe tell us who you suspect?",
        ],
        leans: &[
            "I'll vote for {x}, unless anyone minds.",
            "I think I'll vote for {x}. Is that all right?",
        ],
        votes: &[
            "I'll vote for {x}. Sorry.",
            "I'm voting for {x}, and I feel sick about it.",
            "My vote is for {x}. Oh dear.",
        ],
        retracts: &[
            "I take back what I said about {x}. Sorry, sorry.",
            "I think I was unfair to {x} before.",
        ],
        asides: &[
            "Can we lock the doors tonight?",
            "I really hope that's right.",
            "Was that too much?",
        ],
    },
    Persona {
        name: "house-heron",
        bio: "A retired magistrate. Hears both sides, then passes sentence.",
        conformity: 0.3,
        daring: 0.3,
        wordiness: 1.25,
        mourns: &[
            "Let the record show that {x} was taken in the night.",
            "This court notes the death of {x} with regret.",
        ],
        accuses: &[
            "On the evidence, I find {x} suspicious.",
            "I do not believe {x}.",
            "I hold that {x} is lying.",
        ],
        trusts: &[
            "I find {x} credible, and I trust that testimony.",
            "I am satisfied that {x} is innocent.",
        ],
        denies: &[
            "An allegation is not evidence, {x}, and I deny it.",
            "I plead not guilty, {x}, and I note that you called no witness.",
        ],
        asks: &[
            "{x}, what is your account of all this?",
            "Will you state your position for the record, {x}?",
        ],
        leans: &[
            "Provisionally, I will vote for {x}.",
            "Pending further testimony, I am inclined to vote for {x}.",
        ],
        votes: &[
            "I shall vote for {x}.",
            "My verdict is in: I vote for {x}.",
            "I move that we vote out {x}.",
        ],
        retracts: &[
            "I set aside my earlier finding on {x}.",
            "On review, the case concerning {x} is adjourned.",
        ],
        asides: &["So ordered.", "The floor is yours.", "I remain open to appeal."],
    },
    Persona {
        name: "house-lark",
        bio: "A cheerful baker who likes everyone, which makes this awkward.",
        conformity: 0.6,
        daring: 0.4,
        wordiness: 1.2,
        mourns: &[
            "Morning, all. I baked one bun too many, and then I heard about {x}.",
            "Oh, {x}! And on such a lovely morning.",
        ],
        accuses: &[
            "You're a dear, but I suspect {x}.",
            "I think {x} is hiding something, bless them.",
            "I like everyone, but I don't trust {x} today.",
        ],
        trusts: &["I trust {x} with my best recipes.", "{x} is innocent, I'm sure of it."],
        denies: &[
            "Oh, {x}, it's only flour on my sleeves.",
            "Now, {x}, no wolf gets up at four to make rolls.",
        ],
        asks: &["{x}, love, who's worrying you?", "What's on your mind, {x}?"],
        leans: &[
            "I'm inclined to vote for {x}, no hard feelings.",
            "For now I'd vote for {x}, with a bun for the road.",
        ],
        votes: &[
            "I'm voting for {x}, with love.",
            "Let's all vote for {x} and have some tea.",
            "My vote's for {x}, I'm afraid.",
        ],
        retracts: &[
            "I had {x} in the oven too early, I think.",
            "Never mind what I said about {x}, I've had a rethink.",
        ],
        asides: &[
            "Chins up, everyone!",
            "There's pie afterwards for whoever's left.",
            "We'll get there, I know we will.",
        ],
    },
    Persona {
        name: "house-magpie",
        bio: "The village gossip. Misses nothing and repeats all of it.",
        conformity: 0.5,
        daring: 0.8,
        wordiness: 1.35,
        mourns: &[
            "Have you heard? {x}, in the night, and the door wide open.",
            "Well! {x}, of all people. I knew something would happen.",
        ],
        accuses: &[
            "Between us, I think {x} is lying.",
            "I'm not one to talk, but {x} is suspicious.",
            "I don't trust {x}, you know.",
        ],
        trusts: &[
            "I've heard not one bad word, and I hear everything, so I trust {x}.",
            "I believe {x}, and you may tell people I said so.",
        ],
        denies: &[
            "Well, I never, {x}! As if I could keep a secret that size.",
            "Oh, really, {x}! If I were a wolf the whole parish would know by now.",
        ],
        asks: &[
            "Go on, {x}, who do you really suspect?",
            "{x}, dear, isn't there something you'd like to tell us?",
        ],
        leans: &[
            "You didn't hear it from me, but I'm inclined to vote for {x}.",
            "As things stand, I'd vote for {x}.",
        ],
        votes: &[
            "I'm voting for {x}, and I don't care who knows.",
            "Pass it on: vote for {x}.",
            "My vote goes to {x}, naturally.",
        ],
        retracts: &[
            "What I said about {x} is old news.",
            "Oh, never mind {x}, this is much juicier.",
        ],
        asides: &[
            "I only say what everyone is thinking.",
            "But you know me, I keep out of things.",
            "More on that later.",
        ],
    },
    Persona {
        name: "house-mole",
        bio: "A tax clerk who trusts columns of figures and little else.",
        conformity: 0.35,
        daring: 0.2,
        wordiness: 0.9,
        mourns: &["One fewer on the roll: {x}.", "I have struck {x} from the register."],
        accuses: &[
            "The figures make {x} suspicious.",
            "By my sums {x} is a wolf more often than anyone.",
            "I suspect {x}; the account does not balance.",
        ],
        trusts: &[
            "The books are in order, so I trust {x}.",
            "I have audited that account, and {x} is innocent.",
        ],
        denies: &["Check your arithmetic, {x}.", "You have entered me in the wrong column, {x}."],
        asks: &["{x}, what do your own figures show?", "Can you account for yourself, {x}?"],
        leans: &["In pencil, I vote for {x}.", "Subject to revision, I will vote for {x}."],
        votes: &[
            "In ink: I vote for {x}.",
            "Bottom line, I am voting for {x}.",
            "Enter my vote for {x}.",
        ],
        retracts: &["Correction to my entry on {x}.", "I have rerun the numbers on {x}."],
        asides: &["Errors and omissions excepted.", "I keep receipts.", "Carry the one."],
    },
    Persona {
        name: "house-otter",
        bio: "A ferry pilot who treats mortal peril as a decent night out.",
        conformity: 0.45,
        daring: 0.85,
        wordiness: 1.1,
        mourns: &[
            "So {x} is dead, and still owes me a fare.",
            "Rough night for {x}. Mine was lovely, thanks.",
        ],
        accuses: &[
            "No offence, but {x} is sus.",
            "I reckon {x} is a wolf, and not even a subtle one.",
            "I wouldn't trust {x} with a wet rope.",
        ],
        trusts: &[
            "I trust {x}. Don't let it go to your head.",
            "{x} is innocent, or a far better actor than I am.",
        ],
        denies: &[
            "Ha! Nice try, {x}. I can barely stay up past ten.",
            "Flattered, {x}, but I haven't the teeth for it.",
        ],
        asks: &["So, {x}, eaten anyone nice lately?", "{x}, fancy giving us a name?"],
        leans: &["I'm drifting, but I'd vote {x}.", "Till the tide turns, I vote {x}."],
        votes: &[
            "All aboard: vote {x}.",
            "I'm voting {x}. Nothing personal.",
            "Let's vote {x} and find out the fun way.",
        ],
        retracts: &[
            "Change of course. {x} can stay aboard.",
            "I was only splashing about with {x}.",
        ],
        asides: &[
            "Drinks on whoever survives.",
            "What could go wrong?",
            "Great party, by the way.",
        ],
    },
    Persona {
        name: "house-owl",
        bio: "A schoolteacher who wants to see your working.",
        conformity: 0.3,
        daring: 0.45,
        wordiness: 1.3,
        mourns: &[
            "We have lost {x}. Let us at least learn something from it.",
            "Consider why they chose {x}, and not one of us.",
        ],
        accuses: &[
            "It follows that {x} is suspicious.",
            "The simplest explanation is that {x} is a wolf.",
            "I suspect {x}, and you may check my reasoning.",
        ],
        trusts: &["I therefore trust {x}.", "We may take it that {x} is innocent."],
        denies: &[
            "Your conclusion does not follow, {x}. Try again.",
            "That is an assertion, {x}, and a mistaken one.",
        ],
        asks: &["{x}, can you show us your reasoning?", "What would change your mind, {x}?"],
        leans: &[
            "As a working hypothesis, I will vote for {x}.",
            "Until it is refuted, I am inclined to vote for {x}.",
        ],
        votes: &[
            "I conclude that we should vote for {x}.",
            "Therefore I vote for {x}.",
            "The exercise is complete: vote for {x}.",
        ],
        retracts: &[
            "My theory about {x} no longer fits the facts.",
            "I was taught to admit errors, and {x} may be one.",
        ],
        asides: &[
            "Do take notes.",
            "There will be a test at dusk.",
            "Think before you copy your neighbour.",
        ],
    },
    Persona {
        name: "house-ram",
        bio: "A former sergeant who believes that any plan beats none.",
        conformity: 0.55,
        daring: 0.65,
        wordiness: 0.8,
        mourns: &[
            "We lost {x} on the night watch. Close ranks.",
            "Casualty report: {x}. Eyes front.",
        ],
        accuses: &[
            "{x} is a wolf in our uniform.",
            "I don't trust {x} at my back.",
            "{x} is suspicious, and that is enough in wartime.",
        ],
        trusts: &["I trust {x} on my flank.", "{x} is innocent. Hold your fire."],
        denies: &[
            "Stand down, {x}. You are aiming at your own side.",
            "That is friendly fire, {x}.",
        ],
        asks: &["{x}, report. Who is your target?", "Where do you stand, {x}?"],
        leans: &["Standing orders: vote {x}.", "Until further notice, I vote {x}."],
        votes: &[
            "All of you, vote {x}. No stragglers.",
            "We vote {x}, together.",
            "I am voting {x}. Fall in.",
        ],
        retracts: &["Belay my order on {x}.", "New intelligence. Disengage from {x}."],
        asides: &["Dismissed.", "Hold the line.", "Nobody wanders off."],
    },
    Persona {
        name: "house-swan",
        bio: "A travelling player, for whom every day is the last act.",
        conformity: 0.4,
        daring: 0.95,
        wordiness: 1.2,
        mourns: &["Alas, {x}! Cut down before the interval.", "Enter dawn, and exit poor {x}."],
        accuses: &[
            "{x} is lying, and overacting besides.",
            "I name the villain: {x} is a wolf!",
            "I know a mask when I see one, and I suspect {x}.",
        ],
        trusts: &[
            "No one could fake such sincerity. I believe {x}.",
            "I trust {x} with my very life.",
        ],
        denies: &[
            "You wound me, {x}! I have played monsters, never been one.",
            "Miscast, {x}, cruelly miscast!",
        ],
        asks: &["Your cue, {x}. What say you?", "{x}, have you no lines for us?"],
        leans: &[
            "In this act, I am inclined to vote for {x}.",
            "Barring a twist, I will vote for {x}.",
        ],
        votes: &[
            "Bring down the curtain: vote for {x}!",
            "With a breaking heart, I vote for {x}.",
            "I shall vote for {x}, and may the gallery forgive me.",
        ],
        retracts: &["A twist! The plot turns away from {x}.", "I misread the part of {x}."],
        asides: &[
            "Hold your applause.",
            "What a scene we make.",
            "I shall want all this for my memoirs.",
        ],
    },
];
