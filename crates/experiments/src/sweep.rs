//! From a spec to its cases: each method, with each setting of its options, at each point.

use std::collections::HashSet;
use std::sync::Arc;

use bp_core::BlockModel;

use crate::error::BadInput;
use crate::identity::Identity;
use crate::job::Job;
use crate::journal::Records;
use crate::key::{Axis, Parameters};
use crate::methods::{Ability, Needs, Refusal, Size, assumed, effect, modularity, start};
use crate::models::{ALPHA, NODES, TRUTH};
use crate::naming::Content;
use crate::spec::{GraphEntry, MethodEntry, Replicates, Spec};
use crate::table::TRACE;
use crate::version::Version;
use crate::{limits, thresholds};

/// One row of `summary.csv`.
#[derive(Clone)]
pub struct Case<'a> {
    /// The version whose defaults and names it has. Only the current one's cases are run.
    pub version: Version,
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
    /// The source of its method's random numbers.
    pub seed: Identity,
    /// The identity of the first case on its curve if the curve is refined, and else its own.
    pub family: Identity,
    /// Whether refinement added it.
    pub is_extra: bool,
}

/// The cases that `spec` lists, as `version` has them, in the order of the tables' rows.
pub fn cases(spec: &Spec, version: Version) -> Result<Vec<Case<'_>>, BadInput> {
    limits::check_grid(spec)?;
    let mut cases = Vec::new();
    for graph in &spec.graphs {
        let methods = spec.methods.iter().filter(|method| method.runs_on(graph));
        let mut settings = Vec::new();
        for method in methods {
            let all = method.grid.points().map(|options| method.options_in(version, &options));
            settings.extend(all.map(|options| (method, Arc::new(options))));
        }
        for point in graph.grid.points().map(Arc::new) {
            // The theory is the same for every size, and is listed beside the first.
            let is_first = point.get(&NODES) == graph.grid.axis(&NODES).map(|axis| &axis.values[0]);
            for (method, options) in settings.iter().cloned() {
                let point = match (method.method.is_theory(), is_first) {
                    (false, _) => point.clone(),
                    (true, true) => Arc::new(point.without(|key| key == &NODES)),
                    (true, false) => continue,
                };
                cases.push(Case::new(spec, version, graph, method, point, options)?);
            }
        }
    }
    if version > Version::FIRST {
        spec.methods.iter().try_for_each(check_effects)?;
    }
    let refined = (0..cases.len()).filter(|&k| cases[k].refine() > 0);
    for (_, curve) in thresholds::curves(spec, refined, |&k| &cases[k]) {
        curve.iter().for_each(|&k| cases[k].family = cases[curve[0]].identity);
    }
    Ok(cases)
}

/// Refuses an option that has no effect in any of a method's settings.
fn check_effects(method: &MethodEntry) -> Result<(), BadInput> {
    let is_changed =
        |axis: &&Axis| axis.values.iter().any(|v| Some(v) != axis.key.default_value().as_ref());
    for Axis { key, .. } in method.grid.0.iter().filter(is_changed) {
        let reasons = method.grid.points().map(|options| effect::why_unused(key, &options));
        if let Some([why, ..]) = reasons.collect::<Option<Vec<_>>>().as_deref() {
            let name = key.name;
            return Err(method
                .origin(key)
                .error(format_args!("`{name}` has no effect {why}. Leave it out")));
        }
    }
    Ok(())
}

/// Those of `jobs` that have no record. One that two cases share is listed once.
pub fn missing<'a>(jobs: impl Iterator<Item = Job<'a>>, records: &Records) -> Vec<Job<'a>> {
    let mut seen = HashSet::new();
    jobs.filter(|job| !job.is_done(records) && seen.insert(job.id())).collect()
}

impl<'a> Case<'a> {
    fn new(
        spec: &Spec,
        version: Version,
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
        let assumed =
            assumed::model(version, &options, (graph, &point, &model), size).map_err(refusal)?;

        let intact = graph.form.build_intact(&point).expect("the point was checked");
        let ensemble = match dataset {
            Some(dataset) => Identity::of_dataset(spec.seed, dataset, &intact),
            None => Identity::of_ensemble(spec.seed, nodes, graph.form, &intact),
        };
        let content = Content {
            version,
            ensemble,
            point: &point,
            graphs,
            assumed: assumed.as_ref(),
            method: method.method,
            options: &options,
        };
        let (identity, seed) = (content.identity(), content.seed());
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
            seed,
            version,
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

    /// The same method and options, at a `point` between two others.
    pub fn at(&self, spec: &Spec, point: Parameters) -> Self {
        Self::new(spec, self.version, self.graph, self.method, point.into(), self.options.clone())
            .expect("a point between two possible ones is possible")
    }

    /// The same case as another `version` has it, if that accepts it.
    pub fn in_version(&self, spec: &Spec, version: Version) -> Result<Self, BadInput> {
        let options = self.method.options_in(version, &self.options).into();
        Self::new(spec, version, self.graph, self.method, self.point.clone(), options)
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
        assumed::model(self.version, &self.options, (self.graph, &self.point, truth), self.size)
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
        (self.method.method.is_optimal)(&effect::effective(&self.options, self.size.graphs))
    }
}
