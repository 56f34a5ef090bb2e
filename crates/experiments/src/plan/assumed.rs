//! The model that a method assumes in place of the true one.

use bp_core::BlockModel;

use super::Identity;
use crate::keys::{DEGREE, GROUPS, KEYS, Parameters, SNAPSHOTS};
use crate::methods::assumed::{ASSUMED, PREFIX};
use crate::methods::{Refusal, Size};
use crate::models::{FORMS, Features, Form};
use crate::spec::{GraphEntry, Source};
use crate::version::Version;

/// The model that `options` assume on graphs of this `size`, unless it is the true one. What they
/// leave out is as it is at `point`. Like a graph's keys, they describe it before any link errors.
pub fn model(
    version: Version,
    options: &Parameters,
    (graph, point): (&GraphEntry, &Parameters),
    size: Size,
) -> Result<Option<BlockModel>, Refusal> {
    let Some(&blamed) = ASSUMED.iter().rfind(|key| options.has(key)) else { return Ok(None) };
    let given = options.0.iter().filter_map(|(option, value)| {
        let name = option.name.strip_prefix(PREFIX)?;
        Some((KEYS.into_iter().find(|key| key.name == name)?, value.clone()))
    });
    let given: Vec<_> = given.collect();
    let ends = if size.features.contains(Features::DIRECTIONS) { 1.0 } else { 2.0 };
    let checked = |built: Result<_, _>| built.expect("the point was checked");
    // Version 0.1.0 began from the degree after the errors, and its jobs are named by that model.
    let degree = match (&graph.source, version) {
        (Source::File(_), Version::FIRST) => size.edges / size.nodes * ends,
        (Source::File(file), _) => file.graph.links() as f64 / size.nodes * ends,
        (Source::Drawn(form), Version::FIRST) => {
            checked(form.observed(point)).parameters().degree()
        }
        (Source::Drawn(form), _) => checked((form.build)(point)).parameters().degree(),
    };
    let implied = [(&GROUPS, size.groups.into()), (&DEGREE, degree.into())];
    // The first value of a key is the one that counts.
    let all = Parameters([&given[..], &point.0, &implied].concat());

    let takes_all = |form: &&Form| given.iter().all(|(key, _)| form.schema.takes(key));
    let lacking = |form: &Form| form.schema.keys.iter().filter(|key| !all.has(key));
    let mut forms = graph.form().into_iter().chain(FORMS.iter().copied()).filter(takes_all);
    let form = forms.find(|form| lacking(form).next().is_none()).ok_or_else(|| {
        let is_offered = |form: &&Form| form.features.is_empty() && !form.schema.takes(&SNAPSHOTS);
        let way = |form| {
            Vec::from_iter(lacking(form).map(|key| format!("`{PREFIX}{}`", key.name))).join(" and ")
        };
        let ways = FORMS.iter().copied().filter(is_offered).filter(takes_all).map(way);
        let remedy = match &Vec::from_iter(ways)[..] {
            [] => "Give only those of one way to write a model".to_owned(),
            ways => format!("Add {}", ways.join(", or ")),
        };
        Refusal::of(blamed, format_args!("the assumed keys describe no model. {remedy}"))
    })?;
    let model = (form.observed(&all).map(|ensemble| ensemble.parameters().clone()))
        .and_then(|model| model.group_counts(size.nodes as usize).map(|_| model))
        .map_err(|error| {
            Refusal::of(blamed, format_args!("in the assumed model, {error}. {}", form.remedy))
        })?;
    if model.groups() != size.groups {
        let why = format!("the graph has {} groups. Assume as many", size.groups);
        return Err(Refusal::of(blamed, why));
    }
    let truth =
        graph.form().map(|form| Identity::describe(checked(form.observed(point)).parameters()));
    Ok((version == Version::FIRST || truth != Some(Identity::describe(&model))).then_some(model))
}
