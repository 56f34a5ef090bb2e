//! From a spec to its cases: each method, with each setting of its options, at each point.

use std::sync::Arc;

use bp_core::BlockModel;

use crate::error::BadInput;
use crate::identity::Identity;
use crate::key::Parameters;
use crate::limits;
use crate::methods::{Needs, Size};
use crate::models::{ALPHA, NODES};
use crate::spec::{GraphEntry, MethodEntry, Spec};

/// One row of `summary.csv`.
#[derive(Clone)]
pub struct Case<'a> {
    pub graph: &'a GraphEntry,
    pub method: &'a MethodEntry,
    pub point: Arc<Parameters>,
    pub options: Arc<Parameters>,
    pub size: Size,
    pub ensemble: Identity,
    pub identity: Identity,
}

/// The cases of `spec`, in the order of the tables' rows.
pub fn cases(spec: &Spec) -> Result<Vec<Case<'_>>, BadInput> {
    limits::check_grid(spec)?;
    let mut cases = Vec::new();
    for graph in &spec.graphs {
        let methods = spec.methods.iter().filter(|method| method.runs_on(graph));
        let settings: Vec<_> = methods
            .flat_map(|method| method.grid.points().map(move |options| (method, Arc::new(options))))
            .collect();
        for point in graph.grid.points().map(Arc::new) {
            let (model, nodes) = (graph.model(&point)?, point.number(&NODES));
            let size = Size { nodes, edges: model.degree() * nodes / 2.0, groups: model.groups() };
            let ensemble = Identity::of_ensemble(spec.seed, nodes as usize, &model);
            for (method, options) in settings.iter().cloned() {
                let identity = ensemble.of_case(point.number(&ALPHA), method.method, &options);
                cases.push(Case {
                    graph,
                    method,
                    point: point.clone(),
                    options,
                    size,
                    ensemble,
                    identity,
                });
            }
        }
    }
    Ok(cases)
}

impl Case<'_> {
    pub fn model(&self) -> BlockModel {
        self.graph.model(&self.point).expect("the point was checked when the case was made")
    }

    /// Roughly what one job needs, with its graph.
    pub fn needs(&self) -> Needs {
        let Size { nodes, edges, .. } = self.size;
        let method = (self.method.method.needs)(self.size);
        // While it is drawn, a graph's edges are held twice.
        let bytes = 16.0 * nodes + 8.0 * edges + method.bytes.max(8.0 * edges);
        Needs { seconds: method.seconds + 5e-8 * edges + 5e-5, bytes }
    }
}
