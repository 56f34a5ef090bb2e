//! Parameters that a method assumes in place of the true ones.

use bp_core::BlockModel;

use super::{Refusal, Size};
use crate::identity::Identity;
use crate::key::{Key, Kind, Parameters};
use crate::models::{ANY, DEGREE, FORMS, Form, GROUPS, KEYS, NOT_NEGATIVE, SNAPSHOTS};
use crate::spec::GraphEntry;
use crate::version::Version;

const PREFIX: &str = "assumed_";

/// Each stands in for the graph's key of the same name.
pub static ASSUMED: [&Key; 8] = [
    &Key::new("assumed_sizes", "assumed *n*_{*a*}", "assumed sizes", Kind::Array(1)),
    &Key::new("assumed_matrix", "assumed *c*_{*ab*}", "assumed matrix", Kind::Array(2)),
    &Key::new("assumed_degree", "*c*′", "assumed mean degree", NOT_NEGATIVE),
    &Key::new("assumed_c_in", "assumed *c*_{in}", "assumed c_in", NOT_NEGATIVE),
    &Key::new("assumed_c_out", "assumed *c*_{out}", "assumed c_out", NOT_NEGATIVE),
    &Key::new("assumed_ratio", "assumed *c*_{out}/*c*_{in}", "assumed ratio", NOT_NEGATIVE),
    &Key::new("assumed_difference", "assumed *c*_{in} − *c*_{out}", "assumed difference", ANY),
    &Key::new("assumed_signal", "*λ*′", "assumed signal", ANY),
];

pub fn is_any_in(options: &Parameters) -> bool {
    ASSUMED.iter().any(|key| options.has(key))
}

/// The model that `options` assume on graphs of this `size`, unless it is the `truth`. What they
/// leave out is as it is at `point`. Like a graph's keys, they describe it before any link errors.
pub fn model(
    version: Version,
    options: &Parameters,
    (graph, point, truth): (&GraphEntry, &Parameters, &BlockModel),
    size: Size,
) -> Result<Option<BlockModel>, Refusal> {
    let Some(&blamed) = ASSUMED.iter().rfind(|key| options.has(key)) else { return Ok(None) };
    let given = options.0.iter().filter_map(|(option, value)| {
        let name = option.name.strip_prefix(PREFIX)?;
        Some((KEYS.into_iter().find(|key| key.name == name)?, value.clone()))
    });
    let given: Vec<_> = given.collect();
    let (form, ends) = (graph.form, if truth.is_directed() { 1.0 } else { 2.0 });
    // Version 0.1.0 began from the degree after the errors, and its jobs are named by that model.
    let degree = match (&graph.dataset, version) {
        (Some(_), Version::FIRST) => size.edges / size.nodes * ends,
        (None, Version::FIRST) => truth.degree(),
        (Some(file), _) => file.graph.links() as f64 / size.nodes * ends,
        (None, _) => form.build_intact(point).expect("the point was checked").degree(),
    };
    let implied = [(&GROUPS, (truth.groups() as f64).into()), (&DEGREE, degree.into())];
    // The first value of a key is the one that counts.
    let all = Parameters([&given[..], &point.0, &implied].concat());

    let fits = |form: &&Form| {
        given.iter().all(|(key, _)| form.takes(key)) && form.keys.iter().all(|key| all.has(key))
    };
    let form = [form].into_iter().chain(&FORMS).find(fits).ok_or_else(|| {
        let takes_all = |form: &&Form| given.iter().all(|(key, _)| form.takes(key));
        let lacking = |form: &Form| {
            let keys = form.keys.iter().filter(|key| !all.has(key));
            Vec::from_iter(keys.map(|key| format!("`{PREFIX}{}`", key.name))).join(" and ")
        };
        let static_forms = FORMS.iter().filter(|form| !form.takes(&SNAPSHOTS));
        let remedy = match &Vec::from_iter(static_forms.filter(takes_all).map(lacking))[..] {
            [] => "Give only those of one way to write a model".to_owned(),
            ways => format!("Add {}", ways.join(", or ")),
        };
        (blamed, format!("the assumed keys describe no model. {remedy}"))
    })?;
    let model = form
        .build(&all)
        .and_then(|model| model.group_counts(size.nodes as usize).map(|_| model))
        .map_err(|error| (blamed, format!("in the assumed model, {error}. {}", form.remedy)))?;
    if model.groups() != truth.groups() {
        return Err((blamed, format!("the graph has {} groups. Assume as many", truth.groups())));
    }
    let is_true = Identity::describe(&model) == Identity::describe(truth);
    Ok((version == Version::FIRST || !is_true).then_some(model))
}
