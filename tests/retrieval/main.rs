//! Measures how often `search_tools` finds the right tool for a request in plain words.
//!
//! ```text
//! cargo run --release -p retrieval -- FOLDER REQUESTS.tsv... [--misses]
//! ```
//!
//! `FOLDER` holds `NAME.graphql` for each schema.

mod labelled;
mod tuning;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use async_graphql::{EmptyMutation, EmptySubscription, SimpleObject};
use graphql_mcp::__private::{SchemaFile, from_file};
use graphql_mcp::Server;
use serde_json::json;

use self::labelled::{Request, Result};
use self::tuning::Tuning;

const USAGE: &str = "usage: retrieval FOLDER REQUESTS.tsv... [--misses]";
/// A search is timed this often, and the median counts.
const RUNS: usize = 9;

/// One schema's tools behind discovery.
struct Api {
    server: Server,
    /// The root field of each tool.
    fields: BTreeMap<String, String>,
    first_search: Duration,
    searches: Vec<Duration>,
    largest_reply: usize,
}

#[derive(Default)]
struct Score {
    requests: usize,
    /// Requests whose labelled fields gave no tool. They count in no other figure.
    without_tool: usize,
    first: usize,
    in_five: usize,
}

/// A search runs no operation, so any executor will do.
#[derive(SimpleObject)]
struct Unused {
    unused: bool,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (flags, arguments): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--misses");
    let (folder, files) =
        arguments.split_first().filter(|(_, files)| !files.is_empty()).ok_or(USAGE)?;
    let mut apis = BTreeMap::new();
    println!(
        "| Requests | Count | Without a tool | First | In the first five |\n|---|--:|--:|--:|--:|"
    );
    let tuning = Tuning::read()?;
    for file in files {
        let [all, unlike] =
            score(file, Path::new(folder), &tuning, &mut apis, !flags.is_empty()).await?;
        all.print(file);
        if (1..all.requests).contains(&unlike.requests) {
            unlike.print("of which unlike any in `tune/`");
        }
    }

    println!(
        "\n| Schema | Tools | List, B | Largest reply, B | First search, ms | Median search, µs \
         | Slowest search, µs | Huge query, µs |\n|---|{}",
        "--:|".repeat(7)
    );
    for (name, api) in &mut apis {
        api.searches.sort();
        let (median, slowest) =
            (api.searches[api.searches.len() / 2], api.searches[api.searches.len() - 1]);
        // The names of the tools are the words that match most.
        let huge = api.fields.keys().map(String::as_str).collect::<Vec<_>>().join(" ");
        let huge = api.search(&huge).await?.1;
        println!(
            "| {name} | {} | {} | {} | {} | {} | {} | {} |",
            api.fields.len(),
            json!({ "tools": api.server.list() }).to_string().len(),
            api.largest_reply,
            api.first_search.as_millis(),
            median.as_micros(),
            slowest.as_micros(),
            huge.as_micros(),
        );
    }
    Ok(())
}

/// The score of all the requests, and of those unlike any that the search is tuned on.
async fn score(
    file: &str,
    folder: &Path,
    tuning: &Tuning,
    apis: &mut BTreeMap<String, Api>,
    show_misses: bool,
) -> Result<[Score; 2]> {
    let (mut all, mut unlike) = (Score::default(), Score::default());
    for request in labelled::requests(file)? {
        let is_unlike = !tuning.has_one_like(&request);
        let Request { schema, text, labels } = request;
        if !apis.contains_key(&schema) {
            apis.insert(schema.clone(), Api::load(folder, &schema).await?);
        }
        let api = apis.get_mut(&schema).expect("it was just loaded");
        let (found, time) = api.search(&text).await?;
        api.searches.push(time);
        let serves = |field: &String| labels.contains(field);
        let has_tool = api.fields.values().any(serves);
        let rank = found.iter().position(|tool| serves(&api.fields[tool]));
        all.count(has_tool, rank);
        if is_unlike {
            unlike.count(has_tool, rank);
        }
        if show_misses && rank != Some(0) {
            eprintln!("{schema}: {text}\n  wanted {}, found {}", labels.join(" "), found.join(" "));
        }
    }
    Ok([all, unlike])
}

impl Score {
    fn count(&mut self, has_tool: bool, rank: Option<usize>) {
        self.requests += 1;
        self.without_tool += usize::from(!has_tool);
        self.first += usize::from(rank == Some(0));
        self.in_five += usize::from(rank.is_some_and(|rank| rank < 5));
    }

    fn print(&self, title: &str) {
        let scored = (self.requests - self.without_tool) as f64;
        let [first, in_five] = [self.first, self.in_five]
            .map(|hits| format!("{hits} ({:.1}%)", 100.0 * hits as f64 / scored));
        println!("| {title} | {} | {} | {first} | {in_five} |", self.requests, self.without_tool);
    }
}

impl Api {
    async fn load(folder: &Path, schema: &str) -> Result<Self> {
        let planned = labelled::planned(folder, schema)?;
        let embedded = SchemaFile {
            path: schema.to_owned().leak(),
            fingerprint: 0,
            plan: serde_json::to_string(&planned.plan)?.leak(),
            footprint: serde_json::to_string(&planned.footprint)?.leak(),
            sync: false,
        };
        let executor =
            async_graphql::Schema::new(Unused { unused: true }, EmptyMutation, EmptySubscription);
        let server = from_file(embedded, &[]).executor(executor)?.discovery()?;
        let tools = planned.plan.tools.into_iter();
        let fields = tools.map(|mut tool| (tool.name, tool.path.swap_remove(0))).collect();

        let start = Instant::now();
        server.call("search_tools", json!({ "query": "list users" })).await;
        let first_search = start.elapsed();
        Ok(Self { server, fields, first_search, searches: Vec::new(), largest_reply: 0 })
    }

    /// The names in the reply, and how long the whole call takes.
    async fn search(&mut self, query: &str) -> Result<(Vec<String>, Duration)> {
        let call = async || self.server.call("search_tools", json!({ "query": query })).await;
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let start = Instant::now();
            call().await;
            times.push(start.elapsed());
        }
        times.sort();
        let result = call().await;
        self.largest_reply = self.largest_reply.max(result.text().len());
        let reply = result.json();
        let hits =
            reply["tools"].as_array().ok_or_else(|| format!("the search failed: {reply}"))?;
        let names = hits.iter().filter_map(|hit| hit["name"].as_str().map(String::from));
        Ok((names.collect(), times[RUNS / 2]))
    }
}
