//! The signs in a request's grammar of what kind of tool it wants: "which" asks for a list, and
//! "instead" for an update. They are verbs and small words, never what the request is about.

use super::super::grammar::*;
use super::super::text::is_plural;
use super::{Clause, Mood, Role, Sentence, Word, mentions};

impl Sentence {
    /// Its cues, as `cues.txt` labels them. Rare ones have no row there.
    pub fn cues(&self) -> Vec<String> {
        let mut cues: Vec<_> = self.words.iter().filter_map(of_word).collect();
        for clause in self.clauses.iter().filter(|clause| clause.is_main) {
            let words = &self.words[clause.words.clone()];
            cues.extend(of_opening(clause, words));
            let shapes = shapes(words);
            for kind in kinds(clause) {
                cues.extend(shapes.iter().map(|shape| format!("{kind}+{shape}")));
                cues.push(kind);
            }
        }
        // "Subscribe to order events" is no write.
        let follows_events = self.clauses.iter().any(|clause| FOLLOWING_VERBS.has(&clause.verb))
            && self.words.iter().any(|word| word.text == "events");
        let markers = [
            ("batch", mentions(&self.words, &BATCH_MARKERS)),
            ("negation", self.has_negation),
            ("speaker", self.mentions_speaker),
            ("stream", follows_events || mentions(&self.words, &STREAM_MARKERS)),
        ];
        cues.extend(markers.into_iter().filter(|(_, holds)| *holds).map(|(cue, _)| cue.into()));
        cues.sort_unstable();
        cues.dedup();
        cues
    }
}

fn of_word(word: &Word) -> Option<String> {
    match word {
        _ if word.is_in(&FILLERS) || word.is_in(&CUE_WORDS) => Some(format!("word:{}", word.text)),
        _ if word.is_key => Some("key".into()),
        _ => word.is_number().then(|| "number".into()),
    }
}

/// The verb of a command, or the first words of a question.
fn of_opening(clause: &Clause, words: &[Word]) -> Vec<String> {
    let (first, second) = (&words[0].text, words.get(1));
    let filler = second.filter(|second| second.is_in(&FILLERS));
    let mut cues = Vec::new();
    if clause.mood == Mood::Question {
        cues.push(format!("asks:{first}"));
        cues.extend(filler.map(|filler| format!("asks:{first}_{}", filler.text)));
    } else if !clause.verb.is_empty() && !clause.is_negated {
        cues.push(format!("verb:{}", clause.verb));
        if NOUN_VERBS.has(&clause.verb) && second.is_some() && filler.is_none() {
            cues.push("maybe_noun".into());
        }
    }
    cues
}

/// The clause's mood, and the classes of its verb.
fn kinds(clause: &Clause) -> Vec<String> {
    if clause.is_negated {
        return vec!["negated".into()];
    }
    let mut kinds = vec![format!("{:?}", clause.mood).to_lowercase()];
    if clause.mood == Mood::Command {
        let verb = clause.verb.as_str();
        let classes = [
            ("creating", CREATING_VERBS.has(verb)),
            ("deleting", DELETING_VERBS.has(verb)),
            ("ending", ENDING_VERBS.has(verb)),
            ("following", FOLLOWING_VERBS.has(verb)),
            ("placing", PLACING_VERBS.has(verb)),
            ("undoing", is_undoing(verb)),
            ("updating", UPDATING_VERBS.has(verb)),
            ("vague", VAGUE_VERBS.has(verb)),
        ];
        kinds
            .extend(classes.iter().filter(|(_, holds)| *holds).map(|(class, _)| class.to_string()));
        if kinds.len() == 1 {
            kinds.push("special".into());
        }
    }
    kinds
}

/// How the clause speaks of its object, and what else it has.
fn shapes(words: &[Word]) -> Vec<String> {
    let object = match words.iter().find(|word| word.role == Some(Role::Object)) {
        Some(object) if is_plural(&object.text) => "plural".into(),
        Some(object) => format!("{:?}", object.determiner).to_lowercase(),
        None => "pronoun".into(),
    };
    let others = words.iter().enumerate().filter_map(|(at, word)| match word.role? {
        Role::Target => Some(words[..at].iter().rfind(|word| word.is_in(&PLACES))?.text.clone()),
        Role::Owner => Some("owner".into()),
        Role::Complement => Some("complement".into()),
        _ => None,
    });
    others.chain([object]).collect()
}
