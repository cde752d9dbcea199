//! The signs in a request's grammar of what kind of tool it wants: "which" asks for a list, and
//! "instead" for an update. They are words of general English, and never what the request is about.

use super::grammar::*;
use super::sentence::{Clause, Mood, Role, Sentence};
use super::text::is_plural;

/// The labels of the rows of `cues.txt` that may apply.
pub(super) fn cues(sentence: &Sentence) -> Vec<String> {
    let mut cues = Vec::new();
    for clause in sentence.clauses.iter().filter(|clause| clause.is_main) {
        clause_cues(sentence, clause, &mut cues);
    }
    for word in &sentence.words {
        if FILLERS.has(&word.text) || CUE_WORDS.has(&word.text) {
            cues.push(format!("word:{}", word.text));
        } else if word.is_value || word.is_number() {
            cues.push(if word.is_value { "key" } else { "number" }.into());
        }
    }
    let markers = [
        ("batch", &BATCH_MARKERS),
        ("negation", &NEGATIONS),
        ("stream", &STREAM_MARKERS),
        ("speaker", &FIRST_PERSON),
    ];
    cues.extend(
        markers
            .iter()
            .filter(|(_, table)| sentence.mentions(table))
            .map(|(cue, _)| cue.to_string()),
    );
    cues.sort_unstable();
    cues.dedup();
    cues
}

fn clause_cues(sentence: &Sentence, clause: &Clause, cues: &mut Vec<String>) {
    let words = &sentence.words[clause.words.clone()];
    let verb = clause.verb.as_str();
    let classes = [
        ("creating", CREATING_VERBS.has(verb)),
        ("updating", UPDATING_VERBS.has(verb)),
        ("deleting", DELETING_VERBS.has(verb)),
        ("vague", VAGUE_VERBS.has(verb)),
        ("placing", PLACING_VERBS.has(verb)),
        ("ending", ENDING_VERBS.has(verb)),
        ("undoing", is_undoing(verb)),
        ("following", FOLLOWING_VERBS.has(verb)),
    ];
    let mood = match clause.mood {
        Mood::Command => "command",
        Mood::Reading => "reading",
        Mood::Question => "question",
        Mood::Wish => "wish",
        Mood::Statement => "statement",
        Mood::Fragment => "fragment",
    };
    let mut kinds = vec![mood];
    if clause.is_negated {
        kinds = vec!["negated"];
    } else if clause.mood == Mood::Command {
        kinds.extend(classes.iter().filter(|(_, holds)| *holds).map(|(class, _)| class));
        if kinds.len() == 1 {
            kinds.push("special");
        }
        if NOUN_VERBS.has(verb) && words.get(1).is_some_and(|next| !FILLERS.has(&next.text)) {
            cues.push("maybe_noun".into());
        }
    }
    if is_everyday_verb(verb) && !clause.is_negated {
        cues.push(format!("verb:{verb}"));
    } else if clause.mood == Mood::Question {
        cues.push(format!("asks:{}", words[0].text));
        let second = words.get(1).filter(|second| FILLERS.has(&second.text));
        cues.extend(second.map(|second| format!("asks:{}_{}", words[0].text, second.text)));
    }

    let object = words.iter().find(|word| word.role == Some(Role::Object));
    let mut features = vec![match object {
        Some(object) if is_plural(&object.text) => "plural".into(),
        Some(object) => format!("{:?}", object.determiner).to_lowercase(),
        None => "pronoun".to_string(),
    }];
    for (at, word) in words.iter().enumerate() {
        match word.role {
            Some(Role::Target) => {
                let preposition = words[..at].iter().rfind(|word| PLACES.has(&word.text));
                features.extend(preposition.map(|word| word.text.clone()));
            }
            Some(Role::Owner) => features.push("owner".into()),
            Some(Role::Complement) => features.push("complement".into()),
            _ => {}
        }
    }
    for kind in kinds {
        cues.push(kind.into());
        cues.extend(features.iter().map(|feature| format!("{kind}+{feature}")));
    }
}
