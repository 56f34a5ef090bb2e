//! From a spec to its cases: each method, with each setting of its options, at each point.

use std::sync::Arc;

use bp_core::model::NodeFeatures;
use bp_core::{BlockModel, Ensemble, theory};

use super::naming::Content;
use super::{Identity, Job, assumed, curves, limits};
use crate::error::BadInput;
use crate::keys::{
    ALPHA, Axis, FEATURE_STRENGTH, Key, Kind, LABEL_NOISE, NODES, Parameters, TRUTH,
};
use crate::methods::{Family, Knowledge, Needs, Refusal, Size, effect, modularity, suitability};
use crate::models::Features;
use crate::spec::{GraphEntry, MethodEntry, Replicates, Source, Spec};
use crate::version::Version;

/// One row of `summary.csv`.
#[derive(Clone)]
pub struct Case<'a> {
    /// The version whose defaults and names it has. Only the current one's cases are run.
    pub version: Version,
    pub graph: &'a GraphEntry,
    pub method: &'a MethodEntry,
    /// Its place on the graph's grid, with expressions as their text. For the theory it has no `nodes`.
    pub written: Arc<Parameters>,
    /// The same, with their values.
    pub point: Arc<Parameters>,
    pub options: Arc<Parameters>,
    /// How many runs it needs, as far as is known.
    pub replicates: u32,
    pub size: Size,
    /// Roughly what one job needs with its graph, and the seconds of the method alone.
    pub needs: Needs,
    pub method_seconds: f64,
    /// The bytes that drawing its graph takes.
    pub graph_bytes: f64,
    /// The source of its graphs, which other methods meet too.
    pub graphs: Identity,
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
    for (_, curve) in curves(spec, refined, |&k| &cases[k]) {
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

impl<'a> Case<'a> {
    fn new(
        spec: &Spec,
        version: Version,
        graph: &'a GraphEntry,
        method: &'a MethodEntry,
        written: Arc<Parameters>,
        options: Arc<Parameters>,
    ) -> Result<Self, BadInput> {
        let point = match graph.expressions.is_empty() {
            true => written.clone(),
            false => graph.expressions.evaluate(&written)?.into(),
        };
        let (size, nodes) = (graph.size(&point)?, point.given(&NODES));
        limits::check_arcs(graph, size)?;
        let refusal = |Refusal { key, message }| method.origin(key).error(message);
        suitability::check(method.method, &options, size.features).map_err(refusal)?;
        let (graphs, sampling_bytes) = match &graph.source {
            Source::Drawn(form) => {
                let intact = (form.build)(&point).expect("the point was checked");
                let graphs = Identity::of_ensemble(spec.seed, nodes, form, intact.parameters());
                (graphs, intact.memory(size.nodes, size.edges))
            }
            Source::File(dataset) => {
                let shown = (&**dataset, size.groups, point.number(&ALPHA));
                let checked = suitability::check_truth(method.method, &options, shown);
                checked.map_err(|why| graph.origin(&TRUTH).error(why))?;
                (
                    Identity::of_dataset(spec.seed, dataset, size.groups),
                    16.0 * (size.nodes + size.edges),
                )
            }
        };
        let method_needs = (method.method.needs)(size, &options).map_err(refusal)?;
        let assumed = assumed::model(version, &options, (graph, &point), size).map_err(refusal)?;

        let content = Content {
            version,
            graphs,
            point: &point,
            features: size.features,
            assumed: assumed.as_ref(),
            method: method.method,
            options: &options,
        };
        let (identity, seed) = (content.identity(), content.seed());
        // Features are drawn only for a method that uses them.
        let features =
            f64::from(method.method.uses.contains(Features::NODE_FEATURES)) * size.node_features;
        let attached = 16.0 * size.words + NodeFeatures::memory(size.nodes, features);
        Ok(Self {
            replicates: method.replicates_on(graph).min,
            needs: Needs {
                seconds: method_needs.seconds
                    + 5e-8 * size.edges
                    + 4e-9 * size.nodes * features
                    + 5e-5,
                bytes: attached
                    + sampling_bytes.max(16.0 * size.nodes + 8.0 * size.edges + method_needs.bytes),
            },
            graph_bytes: attached + sampling_bytes,
            method_seconds: method_needs.seconds,
            seed,
            version,
            family: identity,
            is_extra: false,
            graph,
            method,
            written,
            point,
            options,
            size,
            graphs,
            identity,
        })
    }

    /// The same method and options where `axis` is `x`, if that describes a graph.
    pub fn at(&self, spec: &Spec, axis: &Key, x: f64) -> Option<Self> {
        let x = if matches!(axis.kind, Kind::Whole(_)) { x.round() } else { x };
        let written = self.written.with(axis, x).into();
        Self::new(spec, self.version, self.graph, self.method, written, self.options.clone()).ok()
    }

    /// The same case as another `version` has it, if that accepts it.
    pub fn in_version(&self, spec: &Spec, version: Version) -> Result<Self, BadInput> {
        let options = self.method.options_in(version, &self.options).into();
        Self::new(spec, version, self.graph, self.method, self.written.clone(), options)
    }

    pub fn jobs(&'a self) -> impl Iterator<Item = Job<'a>> {
        (0..self.replicates).map(move |replicate| Job { case: self, replicate })
    }

    /// The ensemble of the graphs that its method meets, unless they are from a file.
    pub fn ensemble(&self) -> Option<Box<dyn Ensemble>> {
        Some(self.graph.form()?.observed(&self.point).expect("the point was checked"))
    }

    /// The parameters of that ensemble.
    pub fn model(&self) -> Option<BlockModel> {
        Some(self.ensemble()?.parameters().clone())
    }

    /// Whether it is of two equal groups, for which the Kesten–Stigum bound is proved to be tight.
    pub fn has_two_equal_groups(&self) -> bool {
        self.model().is_some_and(|model| model.sizes() == [0.5, 0.5])
    }

    /// Whether its groups are known to differ in size.
    pub fn has_unequal_groups(&self) -> bool {
        self.model().is_some_and(|model| model.largest_size() * model.groups() as f64 > 1.0 + 1e-9)
    }

    /// The β of `modularity-bp`, if it is given one. Its phases then lie along that.
    pub fn temperature(&self) -> Option<f64> {
        self.options
            .given(&modularity::BETA)
            .filter(|_| self.method.method.family == Family::Modularity)
    }

    /// The model that the method is to assume in place of the true one, if any.
    pub fn assumed(&self) -> Option<BlockModel> {
        let assumed =
            assumed::model(self.version, &self.options, (self.graph, &self.point), self.size);
        assumed.expect("it was checked when the case was made")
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

    /// Whether it can find nothing. With any labels to go on, a method that knows the model always finds
    /// something. So it does from the features of unequal groups, and along a variable that gives the groups
    /// different degrees.
    pub fn has_onset(&self) -> bool {
        let says_nothing =
            |noise: f64| ((1.0 - noise) * self.size.groups as f64 - 1.0).abs() < 1e-9;
        let has_labels = self.point.number(&ALPHA) > 0.0
            || !self.point.given(&LABEL_NOISE).is_none_or(says_nothing);
        let has_telling_features = || {
            self.uses(Features::NODE_FEATURES)
                && self.point.number(&FEATURE_STRENGTH) > 0.0
                && self.has_unequal_groups()
        };
        let has_telling_degrees = || {
            !self.graph.expressions.is_empty()
                && self.model().is_some_and(|model| !model.has_equal_degrees())
        };
        self.method.method.knows != Knowledge::Model
            || !(has_labels || has_telling_features() || has_telling_degrees())
    }

    /// Whether its graphs have some `features`, and its method draws on them.
    pub fn uses(&self, features: Features) -> bool {
        (self.size.features & self.method.method.uses).contains(features)
    }

    pub fn is_theory(&self) -> bool {
        self.method.method.is_theory()
    }

    /// Whether the theory of sparse graphs holds for it.
    pub fn is_sparse(&self) -> bool {
        let nodes = self.point.given(&NODES);
        self.model().zip(nodes).is_none_or(|(model, n)| theory::is_sparse(&model, n))
    }

    pub fn is_optimal(&self) -> bool {
        (self.method.method.is_optimal)(&effect::effective(&self.options, self.size.features))
    }
}
