//! Which tools exist, and what they are called.

use crate::support::*;

const SHOP: &str = r#"
    type Query {
        "All the books."
        books(first: Int): BookConnection!
        author(id: ID!): Author
        old: Int @deprecated
        apiKey: String
        _service: Service
        relay: Query!
        vault: Vault
        bookCount: Int!
    }
    type Mutation { author(name: String!): Author  addBook: AddBook  cover(file: File!): Int }
    type Subscription { author: Author  addBook: Book  ticks: Int }
    type BookConnection { edges: [BookEdge!]! }
    type BookEdge { node: Book! cursor: String }
    type AddBook { book: Book }
    type Book { id: ID! }
    type Author { id: ID! }
    type Service { sdl: String }
    type Vault { password: String }
    input File { content: Upload! }
    scalar Upload
"#;

fn queries(change: impl FnOnce(&mut RootOptions)) -> Options {
    with(|options| {
        options.roots.truncate(1);
        change(&mut options.roots[0]);
    })
}

#[test]
fn fields_become_tools_in_schema_order() {
    let plan = planned(SHOP, &all());
    let expected = "books author bookCount author_mutation addBook author_subscription \
                    addBook_subscription ticks";
    assert_eq!(names(&plan), expected);
    assert!(plan.publishes_mutations);
    let left_out: Vec<_> = plan.left_out.iter().map(|remark| remark.subject.as_str()).collect();
    let expected = "Query.old Query.apiKey Query._service Query.relay Query.vault Mutation.cover";
    assert_eq!(left_out.join(" "), expected);
    assert_eq!(get(&plan, "books").description, "All the books.");
    assert_eq!(get(&plan, "author").description, "Author. Returns `Author` or null.");
    assert_eq!(get(&plan, "addBook").returns, ["Book"]);
}

#[test]
fn options_choose_tools() {
    let cases: [(Options, &str); 8] = [
        (queries(|r| r.include = Some(paths("book_count books"))), "books bookCount"),
        (queries(|r| r.include = Some(paths("old api_key _service"))), "old apiKey _service"),
        (queries(|r| r.tools = vec![tool("old", |_| {})]), "books author old bookCount"),
        (
            queries(|r| (r.include, r.exclude) = (Some(paths("books author")), paths("books"))),
            "author",
        ),
        (queries(|r| r.include_types = Some(path("Book"))), "books"),
        (queries(|r| r.exclude_types = path("Book")), "author bookCount"),
        (queries(|r| r.settings.hide = coordinates("Query.books")), "author bookCount"),
        (queries(|r| r.settings.policy = Some(Policy::Disabled)), ""),
    ];
    for (options, expected) in cases {
        let plan = planned(SHOP, &options);
        assert_eq!(names(&plan), expected);
        assert!(!plan.publishes_mutations);
    }
    let through_payload = with(|options| options.roots[1].include_types = Some(path("Book")));
    assert!(names(&planned(SHOP, &through_payload)).contains("bookCount addBook author_sub"));
}

#[test]
fn naming_what_can_give_no_tool_is_a_mistake() {
    one_mistake(SHOP, &on_mutation("cover", |_| {}), "requires a file upload");
    one_mistake(SHOP, &on_query("vault", |_| {}), "`Vault` has nothing to select");
}

#[test]
fn a_suffix_depends_on_the_schema_and_not_on_what_is_published() {
    let root = RootOptions { type_name: Some("Mutation".into()), ..RootOptions::default() };
    let options = Options { roots: vec![root], prefix: Some(word("shop-")), ..Options::default() };
    assert_eq!(names(&planned(SHOP, &options)), "shop-author_mutation shop-addBook");
}

#[test]
fn an_exact_name_wins_over_a_respelled_one() {
    let sdl = "type Query { addBook: Int add_book: Int }";
    let options = queries(|root| root.include = Some(paths("add_book")));
    assert_eq!(names(&planned(sdl, &options)), "add_book");
}

#[test]
fn the_nearest_setting_wins_and_restrictions_add_up() {
    let mut options = on_query("author", |tool| {
        tool.name = Some(word("who"));
        (tool.title, tool.description) = (Some("Who".into()), Some("Finds one.".into()));
        tool.settings.policy = Some(Policy::Enabled);
        tool.settings.scopes = vec!["people".into(), "read".into()];
    });
    options.prefix = Some(word("p_"));
    options.settings.policy = Some(Policy::Hidden);
    options.settings.scopes = vec!["read".into()];
    options.roots[0].settings.output_schema = Some(false);
    let plan = planned(SHOP, &options);
    let who = get(&plan, "who");
    assert_eq!(
        (who.policy, &who.scopes[..]),
        (Policy::Enabled, &["read".into(), "people".into()][..])
    );
    assert_eq!((who.title.as_deref(), &*who.description), (Some("Who"), "Finds one."));
    assert!(who.output_schema.is_none() && get(&plan, "p_addBook").output_schema.is_some());
    assert_eq!(get(&plan, "p_books").policy, Policy::Hidden);
}

#[test]
fn a_query_with_a_writing_verb_is_a_write() {
    let cases = [
        ("updateGraph(id: ID!): Graph", true),
        ("submitAndAwait(tx: String!): Int", true),
        ("syncRepository(id: ID!): Boolean", true),
        ("changeStatus(status: String!): Graph", true),
        ("login(name: String!): Graph", true),
        ("delete: Int", true),
        ("cacheClear: Boolean", true),
        ("\"Sends a test message.\" mailTest: Boolean", true),
        ("\"Updates of the last week.\" news: [Graph]", false),
        ("canDelete: Boolean", false),
        ("updatedGraphs: [Graph]", false),
        ("lastUpdate: String", false),
        ("settings: Graph", false),
        ("syncStatus(id: ID!): String", false),
        ("exportFile(id: ID!): ExportFile", false),
        ("register(number: Int!): Int", false),
        ("loginActivity: [Graph]", false),
        ("restoreTasks: [RestoreTask]", false),
    ];
    for (field, writes) in cases {
        let types = "type Graph { id: ID } type ExportFile { id: ID } type RestoreTask { id: ID }";
        let tool = &planned(&format!("type Query {{ {field} }} {types}"), &all()).tools[0];
        assert_eq!((tool.hints.read_only, tool.needs_mutations), (!writes, writes), "{field}");
        assert_eq!(overrules(&tool.guesses).concat().contains("read_only = true"), writes);
    }
}

#[test]
fn the_user_has_the_last_word_on_what_writes() {
    let sdl = "type Query { updateGraph: Int  peek: Int }";
    let check = |options: Options, name, expected| {
        let plan = planned(sdl, &options);
        assert_eq!((get(&plan, name).hints.read_only, get(&plan, name).needs_mutations), expected);
    };
    check(on_query("update_graph", |_| {}), "updateGraph", (false, false));
    check(on_query("update_graph", |t| t.read_only = Some(true)), "updateGraph", (true, false));
    check(on_query("peek", |t| t.read_only = Some(false)), "peek", (false, false));
}

#[test]
fn the_runtime_s_own_names_give_way() {
    let sdl = "type Query { note(fields: Int): Note } type Note { id: ID }
               type Subscription { ticks(maxEvents: Int, waitSeconds: Int): Int }";
    let plan = planned(
        sdl,
        &with(|options| {
            options.settings.fields_argument = Some(true);
            options.settings.fixed = value("wait_seconds", "1");
        }),
    );
    let (note, ticks) = (get(&plan, "note"), get(&plan, "ticks"));
    assert_eq!(
        (&*note.extra_keys.note, note.fields_argument.as_deref()),
        ("note_", Some("fields_"))
    );
    let arguments: Vec<_> = ticks.arguments.iter().map(|argument| &argument.name).collect();
    assert_eq!(arguments, ["maxEvents", "maxEvents_", "waitSeconds_"]);
}

#[test]
fn a_plan_says_what_a_tool_returns() {
    let sdl = "
        type Query { pet: Pet  cats: [Cat!]  page: CatConnection  result: Result  cat: Cat }
        interface Pet { id: ID! }
        type Cat implements Pet { id: ID! }
        type Dog implements Pet { id: ID! }
        type CatConnection { nodes: [Cat!]! totalCount: Int }
        type Denied { message: String }
        union Result = CatConnection | Denied
    ";
    let plan = planned(sdl, &queries(|_| {}));
    assert_eq!(get(&plan, "pet").returns, ["Pet", "Cat", "Dog"]);
    let lists = plan.tools.iter().filter(|tool| tool.returns_list).map(|tool| &tool.name);
    assert_eq!(lists.collect::<Vec<_>>(), ["cats", "page", "result"]);
}
