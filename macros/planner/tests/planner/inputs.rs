//! Input schemas and arguments.

use crate::support::*;

const BOOKS: &str = r#"
    type Query {
        x("Which one." id: ID!, order: Order! = ASC, tags: [String], by: By, old: Int @deprecated, file: Upload): Int
    }
    enum Order { ASC DESC RANDOM @deprecated }
    input By @oneOf { isbn: String rank: Int }
    scalar Upload
"#;

fn in_dialect(dialect: Dialect) -> Options {
    with(|options| options.dialect = dialect)
}

#[test]
fn the_standard_dialect_is_closed_inlined_and_in_schema_order() {
    let plan = planned(BOOKS, &all());
    let expected = concat!(
        r#"{"type":"object","properties":{"id":{"type":"string","description":"Which one."},"#,
        r#""order":{"type":"string","enum":["ASC","DESC"],"default":"ASC"},"#,
        r#""tags":{"anyOf":[{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"null"}]}},{"type":"null"}]},"#,
        r#""by":{"anyOf":[{"type":"object","properties":{"isbn":{"type":"string"},"rank":{"type":"integer"}},"#,
        r#""minProperties":1,"maxProperties":1,"additionalProperties":false},{"type":"null"}]}},"#,
        r#""required":["id"],"additionalProperties":false}"#,
    );
    let tool = &plan.tools[0];
    assert_eq!(tool.input_schema.get(), expected);
    assert!(
        tool.operation.starts_with(
            "query x($id: ID!, $order: Order!, $tags: [String], $by: By, $old: Int) {"
        )
    );
    let rewritten =
        input_schema(&plan.inputs, &tool.arguments, &[], plan.dialect, plan.schema_budget);
    assert_eq!(rewritten.get(), expected);
}

#[test]
fn the_portable_dialect_offers_no_null() {
    let schema = input(&planned(BOOKS, &in_dialect(Dialect::Portable)).tools[0]);
    assert_eq!(schema["properties"]["tags"], json!({"type": "array", "items": {"type": "string"}}));
}

/// Tables whose filters all refer to each other.
fn database(columns: usize) -> String {
    let relations: String = (0..6).map(|n| format!("to{n}: Where{n} ")).collect();
    let own = fields("column", columns, "Compare");
    let filter = |n| format!("input Where{n} {{ _and: [Where{n}!] {relations} {own} }} ");
    format!(
        "type Query {{ x(where: Where0, order_by: [RowOrderBy!], key: Key!): Int }} {}
         input Compare {{ _eq: String {} }} input Key {{ a: Inner! }} input Inner {{ b: Int! }}
         input RowOrderBy {{ {} }} enum Direction {{ asc desc }}",
        (0..6).map(filter).collect::<String>(),
        fields("_op", 16, "String"),
        fields("column", columns, "Direction"),
    )
}

#[test]
fn the_budget_cuts_relations_before_equality_on_a_row_s_own_fields() {
    for columns in [3, 12, 30] {
        let tool = &planned(&database(columns), &all()).tools[0];
        assert!(tool.input_schema.get().len() <= 5000);
        assert!(overrules(&tool.guesses).contains(&"dialect = exact"));
        let valid = |filter: Value| {
            jsonschema::is_valid(&input(tool), &json!({"key": {"a": {"b": 1}}, "where": filter}))
        };
        assert!(valid(json!({"_and": [{"to1": {"to2": {"column0": {"_op9": "a"}}}}]})));
        for column in (0..columns).map(|n| format!("column{n}")) {
            assert!(
                valid(json!({&column: {"_eq": "a"}})) && !valid(json!({&column: {"_eq": 1}})),
                "{column}"
            );
        }
        assert!(tool.input_schema.get().contains("`Where0`"));
        assert!(columns == 30 || tool.input_schema.get().contains(r#"["asc","desc"]"#));
    }
}

#[test]
fn the_commonest_filters_outlast_the_others() {
    let sdl = format!(
        "type Query {{ x(filter: TaskFilter): Int }} scalar Moment
         input TaskFilter {{ {} {} title: Text state: Related sprint: Related createdAt: Span
                            owner: Related ownerId: Text }}
         input Related {{ id: Text name: Text colour: Text tasks: TaskFilter }}
         input Text {{ eq: String contains: String }} input Flag {{ eq: Boolean neq: Boolean }}
         input Span {{ gte: Moment lte: Moment }}",
        fields("hasThing", 60, "Flag"),
        fields("column", 35, "Text"),
    );
    let tool = &planned(&sdl, &all()).tools[0];
    let is_spelled =
        |filter: Value| !jsonschema::is_valid(&input(tool), &json!({"filter": filter}));
    assert!(tool.input_schema.get().len() <= 5000);
    assert!(tool.input_schema.get().contains("Members not shown: contains."));
    for name in ["title", "column34", "ownerId"] {
        assert!(is_spelled(json!({name: {"eq": 1}})), "{name}");
    }
    assert!(["id", "name"].iter().all(|key| is_spelled(json!({"state": {*key: {"eq": 1}}}))));
    assert!(["gte", "lte"].iter().all(|bound| is_spelled(json!({"createdAt": {*bound: true}}))));
    assert!(["hasThing59", "sprint", "owner"].iter().all(|name| !is_spelled(json!({*name: 1}))));
}

#[test]
fn spare_bytes_go_to_the_summaries_that_say_most() {
    let words = "word ".repeat(25);
    let member = |name: String, ty| format!("\"{words}\" {name}: {ty} ");
    let ids: String = (0..20).map(|n| member(format!("thing{n}Id"), "String")).collect();
    let texts: String = (0..25).map(|n| member(format!("text{n}"), "String")).collect();
    let priority = member("priority".into(), "Int");
    let sdl = format!("type Mutation {{ x(a: A!): Int }} input A {{ {ids} {texts} {priority} }}");
    let members = &input(&planned(&sdl, &all()).tools[0])["properties"]["a"]["properties"];
    let described = ["priority", "text0", "text24", "thing0Id"]
        .map(|name| members[name]["description"].is_string());
    assert_eq!(described, [true, true, false, false]);
}

#[test]
fn what_an_update_stores_outlasts_the_operators_of_its_filter() {
    let sdl = format!(
        "{} type Mutation {{ y(updates: [Change!]!): Int }}
         input Change {{ _set: Row where: Where0! }} input Row {{ stored: Int }}",
        database(15)
    );
    assert!(get(&planned(&sdl, &all()), "y").input_schema.get().contains(r#""stored":"#));
}

#[test]
fn every_budget_is_kept_unless_required_members_exceed_it() {
    let plan = planned(&database(12), &all());
    let write = |budget| {
        input_schema(&plan.inputs, &plan.tools[0].arguments, &[], Dialect::Standard, budget)
    };
    let required = write(0).get().len();
    for budget in (0..12_000).step_by(97) {
        let schema = write(budget);
        assert!(schema.get().len() <= budget.max(required), "{budget}");
        let schema: Value = serde_json::from_str(schema.get()).unwrap();
        assert_eq!(schema["properties"]["key"]["properties"]["a"]["required"], json!(["b"]));
    }
}

#[test]
fn long_documentation_shrinks_to_its_opening() {
    for (text, expected) in
        [("Short. And more. ".repeat(400), "Short.".into()), ("語".repeat(2000), "語".repeat(66))]
    {
        let plan = planned(&format!("type Query {{ x(\"{text}\" a: Int): Int }}"), &all());
        assert_eq!(input(&plan.tools[0])["properties"]["a"]["description"], expected);
    }
}

#[test]
fn a_long_enum_gives_way() {
    let values: String = (0..900).map(|n| format!("LANG_{n} ")).collect();
    let plan = planned(&format!("type Query {{ x(l: L!): Int }} enum L {{ {values} }}"), &all());
    let description = &input(&plan.tools[0])["properties"]["l"]["description"];
    assert_eq!(description, "One of the 900 values of `L`, such as LANG_0, LANG_1, LANG_2.");
}

#[test]
fn required_members_that_multiply_or_never_end_are_cut() {
    let level = |n| format!("input I{n} {{ a: I{0}! b: I{0}! c: I{0}! }} ", n + 1);
    let sdl = format!(
        "type Query {{ x(i: I0!): Int }} {} input I3000 {{ n: Int }}",
        (0..3000).map(level).collect::<String>()
    );
    let planned = plan(&Schema::parse(&sdl).unwrap(), &all());
    assert!(planned.plan.tools[0].input_schema.get().len() < 300_000);
}

#[test]
fn the_exact_dialect_cuts_nothing() {
    let schema = input(&planned(&database(30), &in_dialect(Dialect::Exact)).tools[0]);
    let with_leaf =
        |leaf: Value| json!({"key": {"a": {"b": 1}}, "where": {"to1": {"_and": [{"to0": leaf}]}}});
    assert!(jsonschema::is_valid(&schema, &with_leaf(json!({"column29": {"_op15": null}}))));
    assert!(!jsonschema::is_valid(&schema, &with_leaf(json!({"column30": {}}))));
}

const SCALARS: &str = r#"
    type Query { x(at: DateTime!, id: uuid!, sum: Decimal!, json: JSON!, odd: Odd!, own: Own): Own }
    scalar DateTime scalar uuid scalar Decimal scalar JSON "Hex." scalar Odd scalar Own
"#;

#[test]
fn scalars_get_their_shapes() {
    let schema = &input(&planned(SCALARS, &all()).tools[0])["properties"];
    assert_eq!(schema["at"], json!({"type": "string", "format": "date-time"}));
    assert_eq!(schema["id"]["format"], "uuid");
    assert!([json!("1.5"), json!(1.5)].iter().all(|sum| jsonschema::is_valid(&schema["sum"], sum)));
    for any in [json!("a"), json!(1), json!(true), json!([{}, 1]), json!({"a": [[null]]})] {
        assert!(
            jsonschema::is_valid(&schema["json"], &any)
                && jsonschema::is_valid(&schema["odd"], &any)
        );
    }
    assert!(jsonschema::is_valid(&schema["json"], &json!([[true]])));
    assert_eq!(schema["odd"]["description"], "`Odd`: Hex.");
    planned(SCALARS, &in_dialect(Dialect::Portable));
}

#[test]
fn a_scalar_that_is_named_as_plain_takes_no_object() {
    for name in ["JSONString", "Cursor", "DueDate", "AssetId"] {
        let sdl = format!("type Query {{ x(a: {name}!): Int }} scalar {name}");
        let schema = input(&planned(&sdl, &all()).tools[0]);
        assert!(jsonschema::is_valid(&schema, &json!({"a": "text"})), "{name}");
        assert!(!jsonschema::is_valid(&schema, &json!({"a": {}})), "{name}");
    }
}

#[test]
fn a_named_scalar_gets_its_shape_later() {
    for dialect in [Dialect::Standard, Dialect::Portable, Dialect::Exact] {
        let options = Options { scalars: path("Own"), ..in_dialect(dialect) };
        let mut plan = plan(&Schema::parse(SCALARS).unwrap(), &options).plan;
        let shape = json!({"$schema": "s", "$ref": "#/$defs/A", "$defs": {"A": {"type": "string", "format": "email"}}});
        fill_scalars(&mut plan, &[("Own", shape)]);
        assert_eq!(crate::judge::Judge::new(SCALARS).faults(&plan), [""; 0]);
        assert!(input(&plan.tools[0])["properties"]["own"].to_string().contains("email"));
        assert_eq!(
            output(&plan.tools[0])["properties"]["x"]["anyOf"][0],
            json!({"type": "string"})
        );
        assert!(!serde_json::to_string(&plan).unwrap().contains("$comment"));
    }
}

#[test]
fn the_server_supplies_arguments() {
    let mut options = on_query("x", |tool| {
        tool.settings.default = value("tags", "\"new\"");
        tool.describe = vec![(word("tags"), "Labels.".into())];
    });
    options.settings.from_context = path("id");
    options.settings.default = value("tags", "[]");
    options.roots[0].settings.fixed = value("order", "DESC");
    let tool = &planned(BOOKS, &options).tools[0];
    let expected = json!([["id", "FromContext"], ["order", {"Fixed": "DESC"}], ["tags", {"Default": ["new"]}]]);
    assert_eq!(json!(tool.supplied), expected);
    let schema = input(tool);
    assert_eq!(
        schema["properties"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["by", "tags"]
    );
    assert_eq!(schema["properties"]["tags"]["default"], json!(["new"]));
    assert_eq!(schema["properties"]["tags"]["description"], "Labels.");
    assert!(body(tool).starts_with("x(id: $id, order: $order"));
}

#[test]
fn a_member_can_be_hidden_from_one_tool() {
    let sdl = "type Query { x(f: F = {a: 1, admin: true}): Int y(f: F): Int } input F { a: Int admin: Boolean }";
    let plan = planned(sdl, &on_query("x", |tool| tool.settings.hide = coordinates("F.admin")));
    assert_eq!(plan.tools[0].hidden_members, [(0, "admin".into())]);
    assert!(!plan.tools[0].input_schema.get().contains("admin"));
    assert!(
        plan.tools[1].input_schema.get().contains("admin")
            && plan.tools[1].hidden_members.is_empty()
    );
}

const ACCOUNTS: &str = "
    type Query {
        accounts(where: AccountFilter, after: AccountCursor, tokenContains: String): [Account!]!
        keys(where: api_key_bool_exp): [api_key!]!
    }
    type Account { id: ID!  name: String  token: String }
    type api_key { id: ID!  key: String }
    input AccountFilter {
        name: Text  token: Text  resetPasswordToken: Text  apiKey: api_key_bool_exp
        token_not_starts_with: String  nameStartsWith: String  tokenStartsAt: String  password: String
    }
    input AccountCursor { id: ID  token: String }
    input api_key_bool_exp { id: Text  key: Text }
    input Text { _eq: String  _like: String }
";

fn members(plan: &Plan, input: &str) -> String {
    let object = plan.inputs.objects.iter().find(|object| object.name == input).unwrap();
    object.members.iter().map(|member| &*member.name).collect::<Vec<_>>().join(" ")
}

#[test]
fn no_filter_spells_out_a_secret() {
    let plan = planned(ACCOUNTS, &with(|options| options.roots.truncate(1)));
    let kept = "name apiKey nameStartsWith tokenStartsAt password";
    assert_eq!(members(&plan, "AccountFilter"), kept);
    assert_eq!(members(&plan, "AccountCursor"), "id");
    assert_eq!(members(&plan, "api_key_bool_exp"), "id");
    assert!(!plan.tools[0].operation.contains("tokenContains"));
    let remark =
        plan.left_out.iter().find(|remark| remark.subject == "Query.accounts.tokenContains");
    assert_eq!(remark.unwrap().overrule.as_deref(), Some("reveal(Account.token)"));
}

#[test]
fn the_owner_may_filter_by_a_secret() {
    let revealing = with(|options| {
        options.roots.truncate(1);
        options.settings.reveal = coordinates("Account.token");
    });
    let plan = planned(ACCOUNTS, &revealing);
    assert_eq!(members(&plan, "AccountCursor"), "id token");
    assert_eq!(members(&plan, "api_key_bool_exp"), "id");

    let mut fixing =
        on_query("keys", |tool| tool.settings.fixed = value("where", r#"{key: {_like: "a%"}}"#));
    fixing.roots.truncate(1);
    let supplied = json!(get(&planned(ACCOUNTS, &fixing), "keys").supplied);
    assert_eq!(supplied, json!([["where", {"Fixed": {"key": {"_like": "a%"}}}]]));

    let mut fixing =
        on_query("accounts", |tool| tool.settings.fixed = value("tokenContains", "\"a\""));
    fixing.roots.truncate(1);
    let plan = planned(ACCOUNTS, &fixing);
    assert_eq!(json!(plan.tools[0].supplied), json!([["tokenContains", {"Fixed": "a"}]]));
    assert!(plan.tools[0].operation.contains("tokenContains: $tokenContains"));
}
