use super::{Mood, Role, Sentence};

/// The words that have this role.
fn with_role(query: &str, role: Role) -> String {
    let words = Sentence::parse(query).words.into_iter().filter(|word| word.role == Some(role));
    words.map(|word| word.text).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_noun_has_its_role() {
    for (query, role, words) in [
        ("add a short note to this order", Role::Object, "note"),
        ("add a short note to this order", Role::ObjectModifier, "short"),
        ("add a short note to this order", Role::Target, "order"),
        ("take the socks out of my bag", Role::Target, "bag"),
        ("what is the order's total?", Role::Owner, "order"),
        ("what is the order's total?", Role::Object, "total"),
        ("which invoices expire today?", Role::Object, "invoices"),
        ("which invoices expire today?", Role::Predicate, "expire"),
        ("hand this over to the nurse", Role::Object, ""),
        ("the invoice was a mistake, cancel it", Role::Antecedent, "invoice"),
        ("file a bug about the export button", Role::Quoted, "export button"),
        ("tag the order with \"late, unpaid\"", Role::Quoted, "late unpaid"),
    ] {
        assert_eq!(with_role(query, role), words, "{role:?} in {query}");
    }
}

#[test]
fn the_main_clause_has_its_mood_and_verb() {
    for (query, mood, verb) in [
        ("Could you please turn the alarm off?", Mood::Command, "turn_off"),
        ("Do away with this ward", Mood::Command, "do_away"),
        ("Do we have a ward?", Mood::Question, ""),
        ("She moved, so re-send the letter", Mood::Command, "resend"),
        ("find the order and note its total", Mood::Reading, "find"),
        ("I need a receipt", Mood::Wish, ""),
        ("The parcel arrived", Mood::Statement, ""),
        ("release notes", Mood::Fragment, ""),
    ] {
        let clauses = Sentence::parse(query).clauses;
        let main = clauses.iter().filter(|clause| clause.is_main);
        let main: Vec<_> = main.map(|clause| (clause.mood, clause.verb.as_str())).collect();
        assert_eq!(main, [(mood, verb)], "{query}");
    }
}

#[test]
fn a_value_becomes_the_word_for_its_kind() {
    for (value, words) in [
        ("https://example.com/a", "url"),
        ("nurse@example.com,", "email"),
        ("ENG-12's", "ticket"),
        ("15%", "percent"),
        ("/data/a.pdf", "path"),
        ("192.0.2.1", "ip"),
        ("v1.4", "version"),
        ("shipping/billing", "shipping billing repository"),
        ("erc20Balance", "erc20 balance"),
    ] {
        let found = Sentence::parse(value).words.into_iter().map(|word| word.text);
        assert_eq!(found.collect::<Vec<_>>().join(" "), words);
    }
}
