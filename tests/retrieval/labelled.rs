//! Files of labelled requests, and the schemas that they name.
//!
//! Each line has a schema's name, a request, and the root fields that would serve it, separated by
//! commas.

use std::error::Error;
use std::path::Path;

use graphql_mcp_planner::{Options, Planned, RootKind, RootOptions, Schema, plan};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Request {
    pub schema: String,
    pub text: String,
    pub labels: Vec<String>,
}

pub fn requests(file: &str) -> Result<Vec<Request>> {
    let request = |(line, number): (&str, usize)| match line.split('\t').collect::<Vec<_>>()[..] {
        [schema, text, labels] => Ok(Request {
            schema: schema.into(),
            text: text.into(),
            labels: labels.split(',').map(String::from).collect(),
        }),
        _ => Err(format!("{file}:{number}: expected three columns with tabs between").into()),
    };
    read(Path::new(file))?.lines().zip(1..).map(request).collect()
}

/// Publishes all three roots of `NAME.graphql` with no options.
pub fn planned(folder: &Path, name: &str) -> Result<Planned> {
    let kinds = [RootKind::Query, RootKind::Mutation, RootKind::Subscription];
    let roots = kinds.map(|kind| RootOptions { kind: Some(kind), ..RootOptions::default() });
    let options = Options { roots: roots.into(), ..Options::default() };
    Ok(plan(&Schema::parse(&read(&folder.join(format!("{name}.graphql")))?)?, &options))
}

fn read(file: &Path) -> Result<String> {
    Ok(std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?)
}
