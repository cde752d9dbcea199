use std::collections::HashSet;

use graphql_mcp_planner::{Options, Plan, RootKind, RootOptions, Schema, plan};

use super::Index;

const CLINIC: &str = r#"
    type Query {
        patientNotes: [Note!]!
        patient(id: ID!): Patient
        patients: [Patient!]!
        invoices(status: InvoiceStatus): [Invoice!]!
        "Lists the medicines that the pharmacy keeps."
        formulary: [String!]!
        onDuty: [Nurse!]!
        customers: [String!]!
        customForms: [String!]!
        timezone: String
        configuration: String
        viewer: Nurse
        menu(id: ID!): String
        menus: [String!]!
        isActive: Boolean
        activityFeed: String
        pharmacySettings: String
        pharmacyAddress: String
        statusUpdate(id: ID!): Note
        scheduler: String
        scheduleOrError(id: ID!): Note
        schedulesOrError: Note
    }
    type Mutation {
        patientNoteCreate(text: String!): Note
        patientNoteDelete(id: ID!): Boolean
        patientBulkDelete(ids: [ID!]!): Boolean
        patientCreate(name: String!): Patient
        patientUpdate(id: ID!, input: PatientInput!): Patient
        patientDelete(id: ID!): Boolean
        patientFollow(id: ID!): Boolean
        patientUnfollow(id: ID!): Boolean
        create_appointment(day: String!): Boolean
        update_appointment(id: ID!, day: String!): Boolean
        cancel_appointment(id: ID!): Boolean
        enableAlarm: Boolean
        disableAlarm: Boolean
        statusUpdateUpdate(id: ID!): Note
        statusUpdateCreate(text: String!): Note
        createWard(name: String!): Boolean
        addWardMember(id: ID!): Boolean
        logout: Boolean
    }
    type Subscription { patientCreated: Patient }
    type Patient { id: ID!, name: String! }
    type Note { id: ID!, text: String! }
    type Nurse { id: ID!, pager: String }
    type Invoice { id: ID! }
    enum InvoiceStatus { SETTLED, DISPUTED }
    input PatientInput { bloodType: String, allergies: String }
"#;

fn clinic() -> Plan {
    let kinds = [RootKind::Query, RootKind::Mutation, RootKind::Subscription];
    let roots = kinds.map(|kind| RootOptions { kind: Some(kind), ..RootOptions::default() });
    let options = Options { roots: roots.into(), ..Options::default() };
    plan(&Schema::parse(CLINIC).unwrap(), &options).plan
}

fn found<'a>(plan: &'a Plan, query: &str) -> Vec<&'a str> {
    let index = Index::new(plan.tools.iter().map(|tool| (tool, &plan.inputs)));
    index.search(query).into_iter().map(|at| plan.tools[at].name.as_str()).collect()
}

/// Each request finds its tool first, also when every name has a prefix.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for prefix in ["", "clinic_"] {
        let mut plan = clinic();
        plan.tools.iter_mut().for_each(|tool| tool.name.insert_str(0, prefix));
        for (query, tool) in cases {
            let found = found(&plan, query);
            assert_eq!(found.first(), Some(&&*format!("{prefix}{tool}")), "{query}: {found:?}");
        }
    }
}

#[test]
fn a_name_finds_its_tool() {
    let plan = clinic();
    for tool in &plan.tools {
        assert_eq!(found(&plan, &tool.name)[0], tool.name);
    }
}

#[test]
fn the_style_and_order_of_a_name_do_not_matter() {
    check(&[
        ("create patient", "patientCreate"),
        ("delete_patient", "patientDelete"),
        ("appointmentCancel", "cancel_appointment"),
    ]);
}

#[test]
fn forms_of_a_word_match() {
    check(&[
        ("invoice", "invoices"),
        ("time zone", "timezone"),
        ("log me out", "logout"),
        ("conf", "configuration"),
        ("custom", "customForms"),
        ("the menus", "menus"),
        ("activities", "activityFeed"),
    ]);
}

#[test]
fn synonyms_and_phrasal_verbs_match() {
    check(&[
        ("get rid of this patient", "patientDelete"),
        ("turn off the alarm", "disableAlarm"),
        ("switch the alarm on", "enableAlarm"),
        ("call off the meeting", "cancel_appointment"),
        ("reschedule my appointment", "update_appointment"),
        ("stop following this patient", "patientUnfollow"),
        ("our clients", "customers"),
        ("who am I?", "viewer"),
    ]);
}

#[test]
fn a_question_reads_and_a_command_writes() {
    check(&[
        ("Which patients were created today?", "patients"),
        ("Can you show me the status update?", "statusUpdate"),
        ("How do I add a patient?", "patientCreate"),
        ("She moved away, so please remove the patient.", "patientDelete"),
        ("discount patients", "patients"),
        ("post a status update", "statusUpdateCreate"),
        ("listen for new patients", "patientCreated"),
        ("subscribe to patient created events", "patientCreated"),
    ]);
}

#[test]
fn one_differs_from_many() {
    check(&[
        ("show this patient", "patient"),
        ("show the patients", "patients"),
        ("what are the names of this patient?", "patient"),
        ("delete all these patients", "patientBulkDelete"),
        ("list schedules", "schedulesOrError"),
        ("show this schedule", "scheduleOrError"),
    ]);
}

#[test]
fn the_object_of_a_command_is_what_the_tool_acts_on() {
    check(&[
        ("add a note to this patient", "patientNoteCreate"),
        ("remove the patient", "patientDelete"),
        ("add a ward", "createWard"),
        ("add my colleague to the ward", "addWardMember"),
        ("This note is for the wrong patient, bin it.", "patientNoteDelete"),
    ]);
}

#[test]
fn a_special_case_must_be_asked_for() {
    check(&[("pharmacy", "pharmacyAddress"), ("pharmacy options", "pharmacySettings")]);
}

#[test]
fn text_to_be_written_counts_for_less() {
    check(&[("add a note about creating a ward", "patientNoteCreate")]);
}

#[test]
fn a_plan_has_evidence_beyond_the_name() {
    check(&[
        ("medicines", "formulary"),
        ("nurses", "onDuty"),
        ("blood type", "patientUpdate"),
        ("disputed", "invoices"),
        ("all pagers", "onDuty"),
    ]);
    let mut plan = clinic();
    plan.tools[0].title = Some("Chart".into());
    assert_eq!(found(&plan, "charts"), ["patientNotes"]);
}

#[test]
fn a_hidden_input_is_no_evidence() {
    let mut plan = clinic();
    assert_eq!(found(&plan, "allergies"), ["patientUpdate"]);
    let input = plan.inputs.objects.iter().position(|input| input.name == "PatientInput").unwrap();
    plan.tools.iter_mut().for_each(|tool| tool.hidden_members.push((input, "allergies".into())));
    assert_eq!(found(&plan, "allergies"), [""; 0]);
}

#[test]
fn odd_queries_find_nothing() {
    let plan = clinic();
    let late = format!("{} patient", "zebra ".repeat(100_000));
    for query in ["", " ?! ", "the of and", "can you", "zebra", "İß 患者 🦀 _ -", &late] {
        assert_eq!(found(&plan, query), [""; 0], "{query:.40}");
    }
    assert_eq!(found(&Plan::default(), "patient"), [""; 0]);
}

#[test]
fn a_very_long_name_is_searched_whole() {
    let mut plan = clinic();
    plan.tools[0].name = format!("{}zebra", "a_".repeat(300));
    assert_eq!(found(&plan, "zebra").len(), 1);
}

#[test]
fn a_name_is_found_though_it_looks_like_a_value_or_has_no_words() {
    let mut plan = clinic();
    for name in ["SHA256", "x509v3", "top100", "the"] {
        plan.tools[3].name = name.into();
        assert_eq!(found(&plan, name).first(), Some(&name));
    }
    plan.tools[3].name = "_".into();
    assert_eq!(found(&plan, "?"), [""; 0]);
}

#[test]
fn any_order_of_words_gives_each_tool_at_most_once() {
    let plan = clinic();
    let index = Index::new(plan.tools.iter().map(|tool| (tool, &plan.inputs)));
    let words = "can you turn off and stop this that patients, who un é@ don't 's \" of out to re- #1 \
        a/b following ward's ? put it quickly about 12 I need do away";
    let words: Vec<_> = words.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for length in (0..5000).map(|round| 1 + round % 9) {
        let query: Vec<_> = (0..length).map(|_| words[random.usize(..words.len())]).collect();
        let query = query.join(" ");
        let hits = index.search(&query);
        assert_eq!(hits.iter().collect::<HashSet<_>>().len(), hits.len(), "{query}");
        assert!(
            !query.contains("patients") || hits.iter().any(|&at| plan.tools[at].name == "patients"),
            "{query}"
        );
    }
}
