//! From a spec to its cases: each method, with each setting of its options, at each point.

use std::collections::HashSet;
use std::sync::Arc;

use bp_core::BlockModel;

use crate::error::BadInput;
use crate::identity::Identity;
use crate::job::Job;
use crate::journal::Records;
use crate::key::{Key, Parameters};
use crate::methods::assumed::{self, ASSUMED};
use crate::methods::{Ability, Needs, Refusal, Size, modularity, start};
use crate::models::{ALPHA, NODES, TRUTH};
use crate::spec::{GraphEntry, MethodEntry, Replicates, Spec};
use crate::table::TRACE;
use crate::{limits, thresholds};

/// One row of `summary.csv`.
#[derive(Clone)]
pub struct Case<'a> {
    pub graph: &'a GraphEntry,
    pub method: &'a MethodEntry,
    /// For the theory it has no `nodes`.
    pub point: Arc<Parameters>,
    pub options: Arc<Parameters>,
    /// How many runs it needs, as far as is known.
    pub replicates: u32,
    pub size: Size,
    /// Roughly what one job needs with its graph, and the seconds of the method alone.
    pub needs: Needs,
    pub method_seconds: f64,
    pub ensemble: Identity,
    pub identity: Identity,
    /// The identity without the flags, so that asking for a table gives the same run.
    pub seed: Identity,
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
            // The theory is the same for every size, and is listed beside the first.
            let is_first = point.get(&NODES) == graph.grid.axis(&NODES).map(|axis| &axis.values[0]);
            for (method, options) in settings.iter().cloned() {
                let point = match (method.method.is_theory(), is_first) {
                    (false, _) => point.clone(),
                    (true, true) => Arc::new(point.without(|key| key == &NODES)),
                    (true, false) => continue,
                };
                cases.push(Case::new(spec, graph, method, point, options)?);
            }
        }
    }
    let refined = (0..cases.len()).filter(|&k| cases[k].refine() > 0);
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
        let (model, nodes) = (graph.model(&point)?, point.given(&NODES));
        let dataset = graph.dataset.as_ref();
        let size = Size::new(&model, &point, dataset);
        let (n, graphs) = (size.nodes, size.graphs);
        limits::check_arcs(graph, size)?;
        let refusal =
            |(key, why): Refusal| method.origin(key).error(format_args!("`{}`: {why}", key.name));
        if let Err(why) = method.method.check(graphs) {
            let name = method.method.name;
            return Err(method
                .origin(&NODES)
                .error(format_args!("\"{name}\" {why}. Keep it off other graphs, with `graphs`")));
        }
        if let Some(dataset) = dataset {
            let uses_all = start::informed(&options) > 0.0 || options.has(&TRACE.flag);
            let is_shown = point.number(&ALPHA) > 0.0 || method.method.can(Ability::Ask);
            let checked = dataset.check_truth(size.groups, is_shown, uses_all);
            checked.map_err(|why| graph.origin(&TRUTH).error(why))?;
        }
        let method_needs = (method.method.needs)(size, &options).map_err(refusal)?;
        let assumed = assumed::model(&options, (graph.form, &point, &model), size);

        let intact = graph.form.build_intact(&point).expect("the point was checked");
        let ensemble = match dataset {
            Some(dataset) => Identity::of_dataset(spec.seed, dataset, &intact),
            None => Identity::of_ensemble(spec.seed, nodes, graph.form, &intact),
        };
        let met = ensemble.dressed(&point);
        let met = assumed.map_err(refusal)?.map_or(met, |model| met.assuming(&model));
        let name = |is_left_out: fn(&Key) -> bool| {
            let options = options.without(|key| is_left_out(key) || ASSUMED.contains(&key));
            met.of_case(point.number(&ALPHA), method.method, &options)
        };
        let identity = name(|_| false);
        let has_flags = options.0.iter().any(|(key, _)| key.is_flag());
        Ok(Self {
            replicates: method.replicates_on(graph).min,
            needs: Needs {
                seconds: method_needs.seconds + 5e-8 * size.edges + 5e-5,
                bytes: 16.0 * size.words
                    + graph
                        .form
                        .sampling_bytes(n, size.edges)
                        .max(16.0 * n + 8.0 * size.edges + method_needs.bytes),
            },
            method_seconds: method_needs.seconds,
            seed: if has_flags { name(Key::is_flag) } else { identity },
            family: identity,
            is_extra: false,
            graph,
            method,
            point,
            options,
            size,
            ensemble,
            identity,
        })
    }

    pub fn jobs(&'a self) -> impl Iterator<Item = Job<'a>> {
        (0..self.replicates).map(move |replicate| Job { case: self, replicate })
    }

    pub fn model(&self) -> BlockModel {
        self.graph.model(&self.point).expect("the point was checked when the case was made")
    }

    /// The model, unless the graph is from a file.
    pub fn ensemble_model(&self) -> Option<BlockModel> {
        (!self.size.graphs.is_file).then(|| self.model())
    }

    /// The β of `modularity-bp`, if it is given one. Its phases then lie along that.
    pub fn temperature(&self) -> Option<f64> {
        let is_of_modularity = std::ptr::eq(self.method.method, &modularity::MODULARITY_BP);
        self.options.get(&modularity::BETA)?.number().filter(|_| is_of_modularity)
    }

    /// The model that the method is to assume in place of the `truth`, if any.
    pub fn assumed(&self, truth: &BlockModel) -> Option<BlockModel> {
        assumed::model(&self.options, (self.graph.form, &self.point, truth), self.size)
            .expect("it was checked when the case was made")
    }

    /// How many replicates it is to have.
    pub fn rule(&self) -> Replicates {
        self.method.replicates_on(self.graph)
    }

    /// How many times the steps near its curve's transitions are halved.
    pub fn refine(&self) -> u32 {
        self.method.refine_on(self.graph)
    }

    /// Whether the results of some of its jobs decide which others are run.
    pub fn is_adaptive(&self) -> bool {
        self.refine() > 0 || self.rule().target.is_some()
    }

    /// Whether it can find nothing. With any labels to go on, a method always finds something.
    pub fn has_onset(&self) -> bool {
        self.point.number(&ALPHA) == 0.0 || !self.method.method.knows_model
    }

    pub fn is_theory(&self) -> bool {
        self.method.method.is_theory()
    }

    pub fn is_optimal(&self) -> bool {
        (self.method.method.is_optimal)(&self.options)
    }
}
