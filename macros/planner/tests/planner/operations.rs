//! Tools from operation files.

use crate::support::*;

const SDL: &str = r#"
    type Query { "The books." books("How many." first: Int, after: String, tenant: ID): [Book!]!  resetCache: Int }
    type Mutation { addBook(title: String!): Book  deleteBook(id: ID!): Int  cover(file: Upload!): Int }
    type Book { id: ID! title: String token: String delete: Boolean next: Book }
    type Faulty implements Nothing { a: Missing }
    scalar Upload
"#;

const FIND: &str = "
#import \"./parts.graphql\"

# Finds books.
# Newest first.
query Find(
  $n: Int = 5
  # Where to go on.
  $after: String
  $t: ID # Whose.
) {
  found: books(first: $n, after: $after, tenant: $t) { ...Parts }
}
";

fn files(texts: &[&str]) -> Options {
    let file = |(n, text): (usize, &&str)| OperationFile {
        name: word(&format!("{n}.graphql")),
        text: text.to_string(),
    };
    Options { operations: texts.iter().enumerate().map(file).collect(), ..Options::default() }
}

const PARTS: &str = "fragment Parts on Book { id token } fragment Spare on Book { wrong }";

#[test]
fn an_operation_is_a_tool_that_its_comments_describe() {
    let plan = planned(SDL, &files(&[FIND, PARTS, "# Nothing yet."]));
    let [find] = &plan.tools[..] else { panic!() };
    assert_eq!((&*find.name, &*find.description), ("Find", "Finds books.\nNewest first."));
    assert!(find.operation.ends_with("{ ...Parts } } fragment Parts on Book { id token }"));
    let described: Vec<_> =
        find.arguments.iter().map(|a| a.description.as_deref().unwrap()).collect();
    assert_eq!(described, ["How many.", "Where to go on.", "Whose."]);
    assert_eq!(input(find)["properties"]["n"]["default"], 5);
    assert_eq!(
        (&find.paging[0].sizes[0].path[0], &find.paging[0].next[0]),
        (&"n".into(), &"after".into())
    );
    assert_eq!(find.paging[0].items.as_ref().unwrap(), &["found"]);
    assert!(find.path.is_empty() && find.hints.read_only);
    assert!(jsonschema::is_valid(&output(find), &json!({})));
    assert!(!jsonschema::is_valid(&output(find), &json!({"found": [{"token": 1}]})));

    let windows = format!("\u{feff}{}", FIND.replace('\n', "\r\n"));
    assert_eq!(listed(&planned(SDL, &files(&[PARTS, &windows]))), listed(&plan));
}

#[test]
fn an_operation_that_runs_an_action_is_a_write() {
    let cases = [
        ("mutation A { addBook(title: \"t\") { id } }", false, false),
        ("mutation A($id: ID!) { deleteBook(id: $id) }", true, true),
        ("mutation A { addBook(title: \"t\") { id } deleteBook(id: 1) }", true, false),
        ("mutation A { addBook(title: \"t\") { delete } }", true, false),
        ("query A { resetCache }", true, false),
        ("query A { books { ...F } } fragment F on Book { delete }", true, false),
    ];
    for (text, destructive, idempotent) in cases {
        let tool = &planned(SDL, &files(&[text])).tools[0];
        assert_eq!(
            tool.hints,
            Hints { read_only: false, destructive, idempotent, open_world: false },
            "{text}"
        );
        assert!(!tool.needs_mutations);
    }
}

#[test]
fn options_reach_operations() {
    let mut options = on_query("find", |tool| tool.name = Some(word("search")));
    options.roots.truncate(1);
    options.roots[0].include = Some(Vec::new());
    options.roots[0].settings.scopes = vec!["read".into()];
    // The variable has another name than the argument, and must not escape the restriction.
    options.settings.from_context = path("tenant");
    options.operations = files(&[FIND, PARTS]).operations;
    let plan = planned(SDL, &options);
    assert_eq!(names(&plan), "search");
    assert_eq!(plan.tools[0].supplied, [("t".into(), Supply::FromContext)]);
    assert_eq!(plan.tools[0].scopes, ["read"]);
    options.settings.hide = coordinates("Book.token");
    one_mistake(SDL, &options, "0.graphql:6:1: `Book.token` is selected, but `hide` names it");
}

#[test]
fn a_bad_file_gets_one_message_with_its_place() {
    let deep = format!("query A {{ books {}", "{ next ".repeat(100_000));
    let doubling = |n| {
        format!("fragment F{n} on Book {{ a: next {{ ...F{0} }} b: next {{ ...F{0} }} }}\n", n + 1)
    };
    let bomb = format!(
        "query A {{ books {{ ...F0 }} }} {} fragment F30 on Book {{ id }}",
        (0..30).map(doubling).collect::<String>()
    );
    let cases: [(&[&str], &str); 12] = [
        (
            &["query A {\n  books { titel }\n}"],
            "0.graphql:2:11: type `Book` does not have a field `titel`; did you mean `title`?",
        ),
        (&["query A($n: Int) { boks(first: $n) { id } }"], "did you mean `books`?"),
        (&["query A($n: String) { books(first: $n) { id } }"], "0.graphql:1:"),
        (&["query A { books { ...P } }", "\nfragment P on Book { id"], "1.graphql:2:"),
        (
            &["query A { books { ...P } } query B { books { ...P } }", "fragment P on Book { no }"],
            "1.graphql:1:22",
        ),
        (
            &[
                "query A { books { ...P } }",
                "fragment P on Book { id }",
                "fragment P on Book { title }",
            ],
            "rename one",
        ),
        (
            &["query A { books { ...P } } fragment P on Book { next { ...P } }"],
            "cannot reference itself",
        ),
        (&["query A { resetCache }", "query A { resetCache }"], "is also defined at 0.graphql:1:1"),
        (&["{ resetCache }"], "needs a name"),
        (&["mutation A($f: Upload!) { cover(file: $f) }"], "file upload"),
        (&[&deep], "nested too deeply"),
        (&[&bomb], "too large"),
    ];
    for (texts, expected) in cases {
        one_mistake(SDL, &files(texts), expected);
    }
}

#[test]
fn an_operation_may_spell_out_a_filter_on_a_secret() {
    let sdl = "
        type Query { books(where: BookFilter): [Book!]! }
        type Book { id: ID!  token: String }
        input BookFilter { id: Text  token: Text }
        input Text { _like: String }
    ";
    let spelled = "query Spelled($t: String) { books(where: {token: {_like: $t}}) { id } }";
    let whole = "query Whole($where: BookFilter) { books(where: $where) { id } }";
    let plan = planned(sdl, &files(&[spelled, whole]));
    assert!(plan.tools[0].operation.contains("{token: {_like: $t}}"));
    let filter = input(&plan.tools[1]).to_string();
    assert!(filter.contains("_like") && !filter.contains("token"), "{filter}");
}
