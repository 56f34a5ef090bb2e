//! From a spec to its cases: each method, with each setting of its options, at each point.

use std::collections::HashSet;
use std::sync::Arc;

use bp_core::BlockModel;

use crate::error::BadInput;
use crate::identity::Identity;
use crate::job::Job;
use crate::journal::Records;
use crate::key::Parameters;
use crate::methods::{Needs, Size};
use crate::models::{ALPHA, NODES};
use crate::spec::{GraphEntry, MethodEntry, Spec};
use crate::{limits, thresholds};

/// One row of `summary.csv`.
#[derive(Clone)]
pub struct Case<'a> {
    pub graph: &'a GraphEntry,
    pub method: &'a MethodEntry,
    pub point: Arc<Parameters>,
    pub options: Arc<Parameters>,
    /// How many runs it needs, as far as is known.
    pub replicates: u32,
    pub size: Size,
    pub ensemble: Identity,
    pub identity: Identity,
    /// The identity of the first case on its curve if the curve is refined, and else its own.
    pub family: Identity,
    /// Whether refinement added it.
    pub is_extra: bool,
}

/// The cases that `spec` lists, in the order of the tables' rows.
pub fn cases(spec: &Spec) -> Result<Vec<Case<'_>>, BadInput> {
    limits::check_grid(spec)?;
    let mut cases = Vec::new();
    for graph in &spec.graphs {
        let methods = spec.methods.iter().filter(|method| method.runs_on(graph));
        let settings: Vec<_> = methods
            .flat_map(|method| method.grid.points().map(move |options| (method, Arc::new(options))))
            .collect();
        for point in graph.grid.points().map(Arc::new) {
            for (method, options) in settings.iter().cloned() {
                cases.push(Case::new(spec, graph, method, point.clone(), options)?);
            }
        }
    }
    let refined = (0..cases.len()).filter(|&k| cases[k].graph.refine > 0);
    for (_, curve) in thresholds::curves(spec, refined, |&k| &cases[k]) {
        curve.iter().for_each(|&k| cases[k].family = cases[curve[0]].identity);
    }
    Ok(cases)
}

pub fn any_done(cases: &[Case], records: &Records) -> bool {
    cases.iter().flat_map(Case::jobs).any(|job| job.is_done(records))
}

/// Those of `jobs` that have no record. One that two cases share is listed once.
pub fn missing<'a>(jobs: impl Iterator<Item = Job<'a>>, records: &Records) -> Vec<Job<'a>> {
    let mut seen = HashSet::new();
    jobs.filter(|job| !job.is_done(records) && seen.insert(job.id())).collect()
}

impl<'a> Case<'a> {
    pub fn new(
        spec: &Spec,
        graph: &'a GraphEntry,
        method: &'a MethodEntry,
        point: Arc<Parameters>,
        options: Arc<Parameters>,
    ) -> Result<Self, BadInput> {
        let (model, nodes) = (graph.model(&point)?, point.number(&NODES));
        let size = Size { nodes, edges: model.degree() * nodes / 2.0, groups: model.groups() };
        limits::check_arcs(graph, size)?;
        let ensemble = Identity::of_ensemble(spec.seed, nodes as usize, &model);
        let identity = ensemble.of_case(point.number(&ALPHA), method.method, &options);
        let replicates = graph.replicates.min;
        Ok(Self {
            graph,
            method,
            point,
            options,
            replicates,
            size,
            ensemble,
            identity,
            family: identity,
            is_extra: false,
        })
    }

    pub fn jobs(&'a self) -> impl Iterator<Item = Job<'a>> {
        (0..self.replicates).map(move |replicate| Job { case: self, replicate })
    }

    pub fn model(&self) -> BlockModel {
        self.graph.model(&self.point).expect("the point was checked when the case was made")
    }

    /// While it is drawn, a graph's edges are held twice.
    pub fn sampling_bytes(&self) -> f64 {
        16.0 * (self.size.nodes + self.size.edges)
    }

    /// Roughly what one job needs, with its graph.
    pub fn needs(&self) -> Needs {
        let Size { nodes, edges, .. } = self.size;
        let method = (self.method.method.needs)(self.size);
        let bytes = self.sampling_bytes().max(16.0 * nodes + 8.0 * edges + method.bytes);
        Needs { seconds: method.seconds + 5e-8 * edges + 5e-5, bytes }
    }
}
