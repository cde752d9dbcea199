//! Where each weight starts, and how hard it is pulled back there.

/// The start and the pull of a cell of a table.
pub fn guess(table: &str, row: &str, column: &str) -> (f32, f32) {
    let start = match (table, row, column) {
        ("LINK", "Same", _) => 1.0,
        ("LINK", "Synonym" | "VerbSynonym" | "Opposite", _) => 0.8,
        ("LINK", "Related", _) => 0.6,
        ("LINK", ..) => 0.4,
        ("WORTH", "Pair" | "PlainVerb" | "Unknown", "PerRarity") => 1.0,
        ("WORTH", _, "PerRarity") => 4.0,
        ("WORTH", _, "Flat") => 1.0,
        ("PLACE", "Summary", _) => 0.6,
        ("PLACE", "Returned" | "Key" | "Required" | "Input", _) => 0.35,
        ("PLACE", ..) => 0.1,
        ("PART", ..) => 1.0,
        ("MISSING", _, "Flat" | "PerSurprise" | "IfSideline") => 0.5,
        ("FACTOR", "Normalizing", _) => 0.02,
        ("FACTOR", "SecondTerm" | "Repeated" | "BesideName", _) => 0.3,
        ("FACTOR", "Shadowed" | "HalfOfPhrase", _) => 0.7,
        ("FACTOR", ..) => 1.0,
        _ => 0.0,
    };
    let pull = match table {
        "ROLE_PLACE" | "ROLE_PART" => crate::knob("RP", 100.0),
        "LINK" | "PLACE" | "PART" | "FACTOR" => crate::knob("LK", 20.0),
        "WORTH" => crate::knob("WO", 1.0),
        "PRIOR" => crate::knob("PR", 10.0),
        "MISSING" | "BONUS" => crate::knob("MI", 2.0),
        _ => crate::knob("ME", 3.0),
    };
    (start, pull)
}
