//! Labelled requests, read as the search reads them.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use crate::labelled::{self, Result};
use crate::search::{Index, Request};

pub struct Example {
    pub index: Rc<Index>,
    pub request: Request,
    /// The positions of the tools that would serve it.
    pub right: Vec<usize>,
}

pub fn load(folder: &Path, files: &[String]) -> Result<Vec<Example>> {
    let (mut apis, mut examples) = (HashMap::new(), Vec::new());
    for file in files {
        for labelled::Request { schema, text, labels } in labelled::requests(file)? {
            if !apis.contains_key(&schema) {
                let plan = labelled::planned(folder, &schema)?.plan;
                let index = Index::new(plan.tools.iter().map(|tool| (tool, &plan.inputs)));
                apis.insert(schema.clone(), (Rc::new(index), plan.tools));
            }
            let (index, tools) = &apis[&schema];
            let right =
                (0..tools.len()).filter(|&at| labels.contains(&tools[at].path[0])).collect();
            let request = Request::read(&text, index);
            examples.push(Example { index: index.clone(), request, right });
        }
    }
    Ok(examples)
}
