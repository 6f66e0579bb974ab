//! The English words and phrases that the listener knows, by class.

use super::word_class::{Word, Word::*};
use crate::game::Role;

/// The phrases of each class, separated by commas. Write contractions in full and hyphens as
/// spaces. The longest phrase wins, so listing one under `Other` or `Filler` stops its words from
/// being read singly.
pub const ENTRIES: &[(Word, &str)] = &[
    (I, "i, yours truly"),
    (Me, "me, myself"),
    (My, "my, mine"),
    (We, "we, us, our, everyone, everybody, you all, all of you"),
    (You, "you, u, yourself, you two, you both, both of you"),
    (Your, "your, ur, yours"),
    (He, "he, she, him, himself, herself, that one, this one"),
    (His, "his, their"),
    (Her, "her"),
    (They, "they, them, both of them, those two, these two"),
    (It, "it, that, this, which, there, something"),
    (
        Someone,
        "someone, somebody, anyone, anybody, whoever, people, others, some of you, those, \
        one of them, one of you, one of those, one of these, late seer, dead seer, \
        our late seer, our dead seer, fallen seer",
    ),
    (First, "first, former, first one, first of them"),
    (Second, "second, latter, second one, second of them"),
    (Respectively, "respectively, in that order"),
    (
        Is,
        "is, am, be, been, being, =, remains, stays, has to be, have to be, has got to be, \
        happen to be, happens to be, was dealt, was assigned, rolled, was given, drew, \
        am the one with, am the one holding, hold the role of, am playing as, am playing, \
        ended up as, ended up being, got dealt, got assigned, have been dealt, belongs to, \
        belong to, serve as, am acting as",
    ),
    (Are, "are, r, remain"),
    (Was, "was, were, turned out to be, turns out to be, turned out, proved to be, proved"),
    (
        Seems,
        "seems, seem, seemed, looks, look, looked, looking, feels, felt, sounds, sound, sounded, \
        sounding, appears, appear, acting, acts, acted, behaving, playing, smells, reads, \
        strikes me, comes across, comes off, came across, came off, screams, reeks, gives me, \
        giving me, giving, gives off, giving off, stands out, getting, rings, strike me, \
        come across, come off, read as, smell",
    ),
    (
        Has,
        "has, have, had, gets, got, earns, received, has earned, have got, hold, carry, bear, \
        bears, possess",
    ),
    (Do, "do, does, can"),
    (Did, "did"),
    (
        Will,
        "will, shall, should, must, going to, gonna, need to, needs to, have to, has to, \
        want to, wants to, wanna, let us, lets, plan to, intend to, ought to, time to, ready to, \
        inclined to, happy to, willing to, would like to, would love to, would rather, urge, \
        suggest, propose, recommend, gotta, better, no choice but to, start by, prepared to, \
        comfortable, wish to",
    ),
    (Would, "would"),
    (
        Maybe,
        "maybe, perhaps, probably, likely, possibly, might, may, could, possible, potential, \
        probable, leaning, lean, leans",
    ),
    (
        Not,
        "not, never, no trace of, no sign of, no, neither, hardly, nobody, none, nothing, unlikely, zero, no one, no way, \
        no reason to, refuse to, hard to, far from, instead of, rather than, less, least, \
        not comfortable, not see, anything but",
    ),
    (Cease, "stop, quit"),
    (Makes, "makes, make, making, made, leaves, means, proves, suggests, tells me"),
    (
        RoleName(Role::Werewolf),
        "wolf, wolves, werewolf, werewolves, ww, scum, mafia, evil, packmate, packmates, \
        wolf team, wolf pair, wolf pack, wolf partner, red, lycan, lycanthrope, wolf aligned, \
        werewolf aligned, one of the pack, part of the pack, in the pack, with the pack, beast, \
        mafioso, mobster, warewolf, wherewolf, werewolfs, wolfs, wolfie, wlof, werewolf team, \
        werewolf faction, wolf faction, wolf side, werewolf side, team wolf, bad guy, bad guys, \
        wolf in sheep 's clothing, lycanthropy, tested positive, tests positive, \
        belongs to the pack, runs with the pack, hunts with the pack, furry, on the wolf side, \
        on the wolf team, on the werewolf team, on the werewolf side",
    ),
    (
        RoleName(Role::Seer),
        "seer, prophet, seer role, seer card, detective, cop, investigator, oracle, sheriff, \
        clairvoyant, sear, seeer, seeress, soothsayer, diviner, fortune teller, role of seer, role of the seer",
    ),
    (RoleName(Role::Doctor), "doctor, doc, healer, medic, doctor role, doctor card"),
    (RoleName(Role::Witch), "witch, witch role, witch card"),
    (
        RoleName(Role::Villager),
        "villager, villagers, villiager, villy, town, townie, townsfolk, village, vanilla, vt, \
        vanilla townie, vanilla villager, vanilla town, village aligned, town aligned, \
        villager aligned, village team, village side, villager card, townsperson, townsman, \
        townswoman, townspeople, villagefolk, commoner, peasant",
    ),
    (
        Clear,
        "clear, cleared, innocent, inno, innocents, clean, human, good, safe, green, one of us, \
        on our side, non wolf, non werewolf, not guilty, good guy, good guys, \
        on the village 's side, on the village side, on the side of the village, \
        with the village, on our team, on the village team, on the good side, on team village, \
        on the town 's side, harmless, blameless, on your side, on my side, one of ours, \
        one of the good ones, good side, village faction, pure of heart, pure soul, honest soul, \
        innocent soul, good soul, pure, negative, mortal, untainted, uncursed, wolf free, \
        exonerated, absolved, acquitted, tested negative, tests negative, good person, good man, \
        good woman, gold water, golden water, is not one of them, are not one of them, \
        is not among them",
    ),
    (
        Fangs,
        "fangs, fang, fur, claws, teeth, curse, cursed, monster, creature, predator, snout, \
        muzzle, yellow eyes, sinister, darkness, taint, tainted, malice, killer, murderer, \
        traitor, enemy, hostile, lupine, howl, howls, howling, condemned, is one of them, \
        are one of them",
    ),
    (
        Honest,
        "honest, genuine, sincere, truthful, trustworthy, credible, believable, legit, \
        legitimate, reliable, convincing, solid, consistent, reasonable, authentic, towny, \
        townish, fine, helpful, trusted, telling the truth, tells the truth, told the truth, \
        checks out, holds up, adds up, add up, hold up, rings true, ring true, pro town, \
        pro village, in good faith, in the clear, plausible, done nothing wrong, villagery, \
        transparent, earnest, trustable",
    ),
    (
        Shady,
        "suspicious, suspiciously, sus, suss, sussy, shady, fishy, sketchy, scummy, wolfy, \
        wolfish, odd, oddly, weird, strange, strangely, evasive, defensive, shifty, dodgy, \
        dishonest, untrustworthy, inconsistent, opportunistic, convenient, conveniently, fake, \
        false, bogus, guilty, forced, rehearsed, questionable, dubious, troubling, concerning, \
        worrying, alarming, slippery, manipulative, deceptive, performative, off, liar, liars, \
        lie, fraud, impostor, imposter, culprit, red flag, red flags, too quiet, too eager, \
        too quick, too smooth, too neat, too clean, too fast, too hard, anti town, hollow, \
        stinks, nonsense, damning, contradictory, looks bad, look bad, looks worse, looks worst, \
        weak, weaker, flimsy, shaky, self serving, threat, vague, calculated, scripted, \
        desperate, unconvincing, unreliable, disingenuous, contrived, hypocritical, \
        noncommittal, non committal, contradiction, contradictions, inconsistency, \
        inconsistencies, suspiciousness, fabrication, wolf slip, cooked up, made up, yikes, \
        looks really bad, looks very bad, looks terrible, scummiest, wolfiest, sketchiest, \
        shadiest, cagey",
    ),
    (
        Lying,
        "lying, lied, lies, bluffing, faking, faked, fakeclaiming, fake claiming, deflecting, \
        deflected, deflects, deflection, dodging, dodged, dodges, misleading, manipulating, \
        deceiving, framing, to frame, twisting, contradicted, contradicts, contradicting, \
        hiding, covering for, bandwagoning, backpedaling, backpedalling, flip flopping, \
        muddying, fabricated, fabricating, pretending, bothers me, worries me, concerns me, \
        troubles me, bugs me, not sit right, not sit well, not sitting right, rubs me, \
        makes me uneasy, makes me nervous, makes me suspicious, raises flags, raises suspicion, \
        makes no sense, falls apart, full of holes, making it up, making this up, what a wolf, \
        what a werewolf, what wolves, how a wolf, how wolves, working together, in cahoots, \
        colluding, coordinating, covering each other, protecting each other, mislead, \
        manipulate, deceive, deflect, playing you, playing us, fooling, stalling, steering, \
        to steer, sowing, parroting, evading, scrambling, flailing, backtracking, gaslighting, \
        to blend in, under the radar, something to hide, up to something, raises red flags, \
        raises questions, gives me pause, not make sense, changed his story, changed her story, \
        changed their story, making it all up, making things up, has fangs, \
        is not who he says he is, is not who she says she is, fence sitting, misrepresenting",
    ),
    (
        Conduct,
        "move, play, behavior, behaviour, tactic, tactics, vibe, vibes, energy, trick, strategy, \
        playbook, tell, read, reads to me",
    ),
    (
        Trust,
        "trust, trusting, believe, believing, buy, buying, vouch, vouching, defend, side with, \
        siding with, stand with, stand by, faith, convinced by, sold on, townread, townreading, \
        town read, town reads, town reading, feel good, good feeling, spare, comfortable with, \
        rule out, i back, trust in, confidence in, stand behind, i support, good read on, \
        no issue with, no problem with",
    ),
    (
        Suspect,
        "suspect, suspects, suspecting, suspicion, suspicions, distrust, mistrust, doubts, \
        accuse, accusing, wary, uneasy, skeptical, sceptical, worried, concerned, concern, \
        concerns, eye on, eyes on, eye is on, eyes are on, eyeing, watching, fos, scumread, \
        scumreading, scum read, wolf read, wolf reads, bad feeling, bad vibes, money is on, \
        bet is on, calling out, wolf candidate, wolf candidates, wolf suspect, looking hard at, \
        pointing at, finger at, problem with, not like how, not like the way, less sure of, \
        less sure about, not sold on, have my doubts about",
    ),
    (Doubt, "doubt"),
    (PointsTo, "points to, point to, points at, points toward, points towards"),
    (
        Vote,
        "vote, votes, voting, ballot, lynch, lynching, eliminate, eliminating, hang, hanging, \
        execute, exile, banish, eject, oust, remove, removing, get rid of, take out, vote out, \
        vote off, voting out, voting off, vote goes, vote will go, vote is going, votes go, \
        vote stands, pile on, consolidate on, converge on, unite against, going with, go with, \
        sticking with, switching to, switch to, locking in, nominate, vote stays, vote remains, \
        voting to eliminate, send home, kick, push for, switching, vote moves, vote shifts, \
        vote switches, vote lands, vote falls, count me in for, put me down for, put every vote, \
        put your vote, put your votes, casting my ballot, casting my vote, \
        wagon up on, rally against",
    ),
    (
        Voted,
        "voted, pushed, defended, jumped, followed, went, switched, started, keeps, kept, killed, \
        attacked, died, targeted",
    ),
    (
        Eliminated,
        "eliminated, lynched, hanged, executed, exiled, banished, removed, voted out, voted off",
    ),
    (
        MustGo,
        "must go, has to go, needs to go, should go, have to go, need to go, got to go, gotta go, \
        goes today, goes first, goes next, must hang, should hang, hangs",
    ),
    (
        Pick,
        "pick, choice, candidate, elimination, good vote, safe vote, safest vote, right vote, \
        right call",
    ),
    (
        Mistake,
        "mistake, wrong, bad, waste, wasted, pointless, foolish, blunder, error, loses, risky, \
        premature, mislynch",
    ),
    (
        Checked,
        "checked, peeked, inspected, investigated, scried, scryed, scanned, divined, seered, \
        looked into, used my power, used my ability, chose to check, decided to check, \
        chose to investigate, decided to investigate, chose to inspect, decided to inspect, \
        used my check, used my vision, used my sight, used my night action, turned my gaze, \
        turned my sight, cast my sight, peered into, gazed into, ran a check, ran my check, \
        peeked at, after checking, having checked, after inspecting, after investigating, \
        chekced, checkd, cheked, peaked, peaked at, peeped, took a look at, took a peek at, \
        had a look at, had a peek at, did a check, did my check, spent my check, \
        burned my check, put my check, aimed my check, used last night 's check, \
        used my first check, used it on, used my seer ability, used my seer power, \
        used my night ability, used my powers, checked on, chose to examine, decided to examine, \
        chose to look at, probed, vetted, used my gift, used my inspection, \
        used my investigation, used my peek, used my night check, spent my night on, \
        spent my check on, spent my vision, spent my peek, spent my investigation, \
        spent my inspection, spent it on, turned it on, turned it upon, used it to, screened, \
        sussed out, read the soul of, looked inside, looked within, peered inside, \
        chose to scry, decided to scry, chose to peek at, decided to look at, chose to scan, \
        got to check, managed to check, took a peek, used last night 's investigation, \
        used last night 's vision, used last night 's inspection, spent last night 's check, \
        spent last night 's investigation, spent last night 's vision",
    ),
    (
        Saw,
        "saw, looked at, viewed, learned, learnt, discovered, found, dreamed, dreamt, \
        looked upon, examined, uncovered, identified, caught, unmasked, exposed, sensed, \
        glimpsed, found out, seen, beheld, perceived, studied, detected, spotted, gazed upon, \
        gazed at, peered at, looked up, sought the truth, asked about, inquired about, \
        consulted, was told, have been told, got back, got a look at, good look at, \
        long look at, close look at, hard look at, good long look at, hit, established, \
        determined, ascertained, searched, sought, nailed, bagged, tested, was informed",
    ),
    (
        Vision,
        "vision, visions, check, checks, peek, peeks, inspection, investigation, result, \
        results, scan, divination, sight, investigations, inspections, scans, scry, findings, \
        the answer, the verdict, dream, dreams, seer check, night scan, crystal ball, \
        night action, inquiry, divinations, revelation, prophecy, scrying, night ability, \
        the spirits, the moderator, the mod, the host, the narrator, the stars, the cards, \
        the bones, the runes, the crystal, the orb, the mirror, night target, nightly look, \
        night look, outcome, trance, night reading, reading on, reading of",
    ),
    (
        Shows,
        "shows, show, showed, shown, revealed, reveals, confirms, told me, returned, \
        can confirm, can reveal, can report, can tell you, indicated, identifies, came through, \
        yielded, proved it, confirmed it, proves it, confirms it, whispered, whisper, screamed, \
        answered, gave me, spoke, returns, indicates",
    ),
    (
        CameBack,
        "came back, comes back, came up, turned up, showed up, checked out, come back, \
        coming back, comes up, shows up, turns up, registered, registers, scanned as, \
        checked as, peeked as, lit up, glowed, looked back, flashed, pinged, read back, \
        came out as, come up, tested as, was revealed, was shown, is shown, stared back, burned, \
        shone, came through as, comes out as, came out, showed as, shows as, appeared as, \
        appeared to me as, resolved as",
    ),
    (
        Nature,
        "identity, soul, alignment, card, aura, nature, true form, true nature, true face, role, \
        heart, spirit, allegiance, essence, true self, faction, souls, roles, identities, \
        alignments, true shape",
    ),
    (
        Chose,
        "chose, picked, selected, visited, went with, went for, settled on, opted for, \
        started with, began with, tried, followed up with, moved on to, turned to, focused on, \
        decided on, aimed at, turned my attention to",
    ),
    (
        HasSight,
        "hold the seer card, hold the seer role, am the one who checks, \
        am the one with the visions, am the one who sees, get visions, get a check, \
        get one check, get to check, get to learn, can see roles, can check one, \
        am the one who gets to look, am the one who gets visions, am the one who can see, \
        get a vision, have visions, receive visions, check one player, get to look, get to see, \
        get to inspect, get to investigate, can see who, learn one player, learn one person, \
        learn the truth about one, see the truth about one, check one person, \
        inspect one player, investigate one player, look at one player, see true faces, \
        can see souls",
    ),
    (
        Sight,
        "the sight, second sight, foresight, gift of sight, gift of foresight, gift of prophecy, \
        third eye, inner eye, true sight, seer powers, seer power, seer ability, seer 's gift, \
        seer 's sight, seer 's eye, seer 's power, seer 's powers, seer 's mantle",
    ),
    (
        Protected,
        "protected, saved, healed, guarded, shielded, have been protecting, has been protecting, \
        has been doing the protecting, have been doing the protecting, watched over, \
         rescued, used my antidote, used the antidote, antidote went",
    ),
    (Poisoned, "poisoned, used my poison, used the poison, poison went"),
    (
        Night,
        "night, nights, last night, overnight, n1, n2, n3, n4, night 1, night 2, night 3, \
        night 4, night one, night two, night three, night before, n0, n5, n6, night 0, night 5, \
        night 6, night zero, night four, night five, night six, night1, night2, night3, night4, \
        1st night, 2nd night, 3rd night, third night, this past night, previous night, \
        following night, during the night, night phase, while you slept, nocturnal, nightly, \
        while you all slept, as you slept, while the village slept, after dark, at dusk, \
        in the dark, midnight, moonlight, under the moon",
    ),
    (
        Yesterday,
        "yesterday, earlier, previously, initially, originally, at first, last round, last time, \
        day 1, day one, d1, used to",
    ),
    (
        Says,
        "say, says, said, saying, claimed, told, tells, telling, insists, insisted, insisting, \
        calls, called, calling, accuses, accused, argues, argued, thinks, believes, suspected, \
        trusts, reports, reported, reporting, swears, announced, declared, named, implies, \
        implied, implying, paint, painting, painted, labelled, labeled, flagged, clears, outed, \
        convince, to believe, to think, wants, wanted, urged, urges, urging, asked, wrote, \
        stated, states, suggested, alleges, maintains, asserts, words were, words, pushing us, \
        pointed out, points out, noted, mentioned, finds, considers, get us, gets us, lead us",
    ),
    (
        Claim,
        "claim, claims, claiming, counterclaim, counterclaiming, counter claim, \
        counter claiming, hardclaim, hardclaiming, reveal, revealing, accusation, story, \
        role claim, roleclaim, hard claim, hard claiming, role reveal, role :, my role :, cc, \
        ccing, come out, coming out, revealing myself, reveal myself, outing myself, outing, \
        out myself, step forward as, stepping forward as, coming forward, come forward as, \
        disclose, declare myself, declaring",
    ),
    (
        Think,
        "think, thinking, feel, reckon, guess, bet, convinced, sure, certain, confident, find, \
        consider, agree, see, swear, promise, starting to think, positive",
    ),
    (Know, "know, know for a fact, know for certain, for a fact, guarantee, knew, known"),
    (
        Hunch,
        "hunch, hunches, gut, gut feeling, instinct, instincts, intuition, theory, deduction, \
        inference, speculation, opinion, feeling, impression, guesswork, guessing, my guess, \
        my bet, logic, reasoning, analysis, by elimination, process of elimination, \
        in my opinion, in my view, in my book, imo, if you ask me",
    ),
    (
        Disclaimer,
        "kidding, joking, no powers, no power, no special powers, no special role, \
        no special information, no real information, no hard information, no hard info, \
        no night action, no abilities",
    ),
    (
        Whether,
        "whether, not sure, unsure, not certain, not know, not saying, not say, wonder, \
        wondering, not tell, not mean, not prove, not make, not necessarily, thought, wish, \
        hope, hoping, pretend, supposedly, allegedly, apparently, not accusing, not claiming, \
        not rule out, too early, too soon, not confirm, idk, as if, expecting, expected, \
        to see if, you to think, you to believe, us to think, us to believe, contrary to",
    ),
    (
        Explain,
        "explain, justify, clarify, elaborate, answer, respond, tell us, tell me, speak up, \
        give us, share, walk us, walk me, convince me, convince us, weigh in, account for, \
        defend yourself, owe us, owes us, owe me, talk to us, show us, come clean, prove, \
        enlighten us, lay out, name your, state your",
    ),
    (
        HearFrom,
        "hear from, hear more from, hear, question for, questions for, question to, ask, asking, \
        answer from, answers from, explanation from, curious what, curious why, to know why, \
        to know what, to know who, to understand why, reasons from, an answer from, \
        want to know from",
    ),
    (Why, "why, what, who, whom, how, where, which of, which one, care to, whose"),
    (
        To,
        "to, for, on, onto, at, against, about, toward, towards, with, in, by, around, upon, \
        into, regarding",
    ),
    (Of, "of"),
    (From, "from, over"),
    (As, "as, like, speaking as, to be a, to be the"),
    (Here, "here, speaking"),
    (Too, "too, as well, same goes for, same for, same with, so is, so does, followed by"),
    (And, "and, &, +, plus, /"),
    (Or, "or, nor"),
    (
        But,
        "but, however, though, although, yet, whereas, meanwhile, while, anyway, regardless, \
        either way, that said, even so",
    ),
    (
        So,
        "so, because, since, therefore, thus, hence, given, cause, bc, that is why, which is why, \
        this is why",
    ),
    (
        If,
        "if, suppose, supposing, assuming, assume, imagine, otherwise, either, according to, \
        per, were i, had i, hypothetically, let us say, in that case, or else, as long as, \
        provided, oh sure, yeah right",
    ),
    (Then, "then"),
    (
        Agree,
        "agree with, agreeing with, disagree with, am with, echo, join, joining, is right about, \
        is wrong about, was right about, has a point about",
    ),
    (Unless, "unless, until, even if, when, once, before, after, every time, whenever, in case"),
    (Comma, "—, –, (, ), |, •, [, ]"),
    (Colon, ":, →, ⇒, ➡, ⟶, when i say, when i tell you"),
    (FullStop, "., !, ;, …"),
    (QuestionMark, "?"),
    (Quote, "\", “, ”"),
    (Apostrophe, "'s"),
    (
        Filler,
        "a, an, the, just, really, very, quite, pretty, rather, fairly, extremely, highly, \
        super, awfully, totally, completely, fully, entirely, absolutely, definitely, certainly, \
        clearly, obviously, surely, actually, honestly, frankly, truly, genuinely, indeed, also, \
        still, now, already, currently, simply, only, merely, almost, mostly, most, more, much, \
        somewhat, slightly, bit, little, kinda, kind of, sort of, increasingly, strongly, \
        firmly, deeply, seriously, exactly, both, all, real, true, actual, plain, simple, \
        ordinary, regular, humble, normal, lowly, confirmed, top, main, prime, biggest, \
        strongest, best, obvious, classic, textbook, other, last, remaining, final, one of, \
        number one, today, right now, for now, so far, this round, again, please, hey, ok, okay, \
        well, yes, yeah, lol, tbh, ngl, personally, officially, hereby, 100, to me, for me, \
        for sure, no doubt, without a doubt, at all, in fact, of course, to be clear, \
        to be honest, to be fair, let me be clear, for the record, at least, not only, not just, \
        not help but, even, any, some, instead, together, next, way, lot, if anything, \
        especially, particularly, total, complete, own, as hell, af, straight, squarely, \
        as far as i am concerned, by the way, cornered, hidden, sneaky, clever, panicking, \
        fellow, loyal, far, always, ever, consistently, repeatedly, constantly, one and only, \
        so much, awful lot, fwiw, btw, sadly, unfortunately, to my surprise, to my relief, \
        sure enough, as expected, as i feared, as i suspected, it turns out, turns out, plainly, \
        undoubtedly, definitively, unambiguously, verified, proven, am the one who, \
        was the one who, overeager, one hundred percent, if you must know, if you want to know, \
        trust me when i say, believe me when i say, in case i die, in case i die tonight, \
        hundred percent, mr ., mrs ., ms ., dr ., mr, mrs, ms, mister, sir, lady, lord, nasty, \
        filthy, dirty, stinking, vile, foul, wicked, big bad, bloody, damn, damned, rotten, \
        cunning, hairy, mangy, member of, i am sorry to say, i am afraid, i am happy to say, \
        i am glad to say, i regret to say, um, uh, yep, yup, alas, perfectly, finally, flat out, \
        unmistakably, conclusively, positively, literally, regrettably, thankfully, luckily, \
        fortunately, happily, lo, behold, one of the two, one of two, one of the three, \
        one of our, as i thought, as i guessed, as i hoped, if it helps, if it matters, \
        if you are wondering, if anyone cares, if you were wondering, nothing but, \
        nothing more than, what you would call, believe it or not, let it be known that, \
        after that, before that",
    ),
    (
        Other,
        "good point, good points, good morning, good luck, good question, good idea, good catch, \
        good call, good reason, safe bet, clear answer, clear reason, clear read, clear that, \
        lying low, write off, start off, kick off, back off, laid off, off the, wolf kill, \
        wolf attack, wolf target, wolf hunting, wolf bait, voting record, voting pattern, \
        voting patterns, voting history, vote count, hang on, benefit of the doubt, makes sense, \
        make sense, not see it, good as, good enough, good thing, good news, fair point, \
        safe to, lie low, gut check, vibe check, sanity check, reality check, fact check, \
        double checked, red herring, red handed, caught up, caught my eye, caught my attention, \
        in those, nearly checked, almost checked, going after, go after, went after, goes after, \
        gone after, came after, coming after, to be safe",
    ),
];
