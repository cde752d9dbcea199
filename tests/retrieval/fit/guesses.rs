//! Where each weight starts, and how hard the fit pulls it back there.

#[derive(Clone, Copy)]
pub struct Guess {
    pub value: f32,
    /// Grows with the distance from the guess.
    pub spring: f32,
    /// Constant, so that a weight with little evidence stays at its guess.
    pub friction: f32,
}

pub const CUE: Guess = Guess { value: 0.0, spring: 1.5, friction: 0.4 };
pub const LINK: Guess = Guess { value: 1.0, spring: 3.0, friction: 0.3 };

pub fn of_cell(table: &str, row: &str, column: &str) -> Guess {
    let value = match (table, row, column) {
        ("LINK", "Same", _) => 1.0,
        ("LINK", "Synonym" | "VerbSynonym" | "Opposite", _) => 0.8,
        ("LINK", "Related", _) => 0.6,
        ("LINK", ..) => 0.4,
        ("WORTH", "PlainVerb", _) | ("WORTH", _, "Flat") => 1.0,
        ("WORTH", ..) => 4.0,
        ("PLACE", "Summary", _) => 0.6,
        ("PLACE", "Returned" | "Key" | "Required" | "Input", _) => 0.35,
        ("PLACE", ..) => 0.1,
        ("PART", ..) => 1.0,
        ("MISSING", _, "Flat" | "PerSurprise" | "IfSideline") => 0.5,
        ("FACTOR", "SecondTerm" | "Repeated" | "BesideName", _) => 0.3,
        ("FACTOR", "Shadowed" | "HalfOfPhrase", _) => 0.7,
        ("FACTOR", ..) => 1.0,
        _ => 0.0,
    };
    let spring = match table {
        // These would learn the habits of the few APIs at hand.
        "PRIOR" => 2000.0,
        "PLACE" | "ROLE_PLACE" | "PART" => 150.0,
        "WORTH" | "MISSING" => 2.0,
        _ => 20.0,
    };
    Guess { value, spring, friction: 0.0 }
}
