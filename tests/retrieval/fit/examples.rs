//! Labelled requests, read as the search reads them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::labelled::{self, Result};
use crate::search::weights::Weights;
use crate::search::{Index, Request};

pub struct Api {
    pub index: Index,
    /// The root field of each tool.
    pub fields: Vec<String>,
}

pub struct Example {
    pub api: Arc<Api>,
    pub request: Request,
    pub line: labelled::Request,
    right: Vec<usize>,
}

pub fn load(folder: &Path, files: &[String]) -> Result<Vec<Example>> {
    let mut apis = HashMap::new();
    let mut examples = Vec::new();
    for file in files {
        for line in labelled::requests(file)? {
            if !apis.contains_key(&line.schema) {
                let plan = labelled::planned(folder, &line.schema)?.plan;
                let index = Index::new(plan.tools.iter().map(|tool| (tool, &plan.inputs)));
                let fields = plan.tools.iter().map(|tool| tool.path[0].clone()).collect();
                apis.insert(line.schema.clone(), Arc::new(Api { index, fields }));
            }
            let api = apis[&line.schema].clone();
            let right =
                (0..api.fields.len()).filter(|&tool| line.labels.contains(&api.fields[tool]));
            let (right, request) = (right.collect(), Request::read(&line.text, &api.index));
            examples.push(Example { api, request, line, right });
        }
    }
    Ok(examples)
}

impl Example {
    pub fn is_right(&self, tool: usize) -> bool {
        self.right.contains(&tool)
    }

    /// The tools that match and their scores, best first.
    pub fn ranked(&self, weights: &Weights<f32>) -> Vec<(usize, f32)> {
        let mut scores = self.api.index.scores(&self.request, weights, |_| true);
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores
    }
}
