//! A spec's `[graph]` tables.

use bp_core::{BlockModel, MAX_GROUPS, ModelError};

use super::axis;
use super::replicates::{REFINE, Replicates};
use super::tree::Table;
use crate::dataset::Dataset;
use crate::error::{BadInput, Origin};
use crate::key::{Axis, Grid, Key, Parameters};
use crate::models::{
    DEGREE, FORMS, Form, GROUPS, KEYS, MATRIX, MODELS, NEEDS, NODES, PATH, SIZES, clashes,
};
use crate::value::Value;

pub struct GraphEntry {
    /// Empty if the spec's only graph has none.
    pub name: String,
    pub form: &'static Form,
    pub grid: Grid,
    pub replicates: Replicates,
    /// How many times the steps near each transition are halved.
    pub refine: u32,
    /// The network of a `file` model, once the spec has been read to its end.
    pub dataset: Option<Dataset>,
    table: Table,
}

impl GraphEntry {
    /// `replicates` and `refine` are the spec's, which a graph may replace with its own.
    pub fn read(table: Table, replicates: Replicates, refine: u32) -> Result<Self, BadInput> {
        let mut known = vec!["name", "model", "replicates", "refine"];
        known.extend(KEYS.map(|key| key.name));
        table.allow(&known, "[graph]")?;
        let form = form(&table)?;
        check_company(&table)?;
        Ok(Self {
            name: table.text("name")?.unwrap_or_default().to_owned(),
            form,
            grid: axis::grid(&table, KEYS.into_iter().filter(|key| form.takes(key)))?,
            replicates: replicates.replaced_by(&table)?,
            refine: axis::single(&table, &REFINE)?.map_or(refine, |rounds| rounds as u32),
            dataset: None,
            table,
        })
    }

    /// Reads the file of a `file` model. It sets `nodes`, and by default `groups`.
    pub fn load(&mut self) -> Result<(), BadInput> {
        let Some(keys) = self.grid.points().next().filter(|_| self.form.is_file()) else {
            return Ok(());
        };
        let dataset = Dataset::load(&keys, self.origin(&PATH))?;
        let mut set = |key: &'static Key, value: usize| {
            self.grid.0.retain(|axis| axis.key != key);
            self.grid.0.push(Axis { key, values: vec![(value as f64).into()] });
        };
        set(&NODES, dataset.graph.individuals());
        if self.table.get(GROUPS.name).is_none() {
            set(&GROUPS, dataset.classes.len().clamp(2, MAX_GROUPS));
        }
        self.dataset = Some(dataset);
        Ok(())
    }

    /// Where `key` was set, or else where the table begins.
    pub fn origin(&self, key: &Key) -> &Origin {
        self.table.origin_of(key.name)
    }

    /// The model at one point of the grid, if graphs can be drawn from it.
    pub fn model(&self, point: &Parameters) -> Result<BlockModel, BadInput> {
        let model = self.form.build(point);
        let nodes = point.get(&NODES).and_then(Value::number);
        if let Some(nodes) = nodes.filter(|_| self.form.is_regular()) {
            self.check_regular(nodes, point.number(&DEGREE))?;
        }
        let fitting = |model: BlockModel| match nodes {
            Some(nodes) => model.group_counts(nodes as usize).map(|_| model),
            None => Ok(model),
        };
        model.and_then(fitting).map_err(|error| {
            let last = self.form.keys[self.form.keys.len() - 1];
            let (key, remedy) = match error {
                ModelError::Groups(_) | ModelError::Sizes(_) => {
                    (&SIZES, "Give one fraction for each group")
                }
                ModelError::Shape(_) => {
                    (&MATRIX, "Give a row and a column for each of the `sizes`")
                }
                ModelError::Asymmetric { .. } => {
                    (&MATRIX, "Make them equal, or add directed = true")
                }
                ModelError::Negative(_) | ModelError::Probability(_) => (last, self.form.remedy),
                ModelError::Degree { .. } => (&DEGREE, "Give a whole number"),
                ModelError::TooDense { .. } => {
                    (self.densest_key(), "Use more `nodes`, or fewer edges")
                }
                ModelError::EmptyGroup { .. } => (
                    if self.form.is_file() { &GROUPS } else { &NODES },
                    "Use more `nodes`, or fewer `groups`",
                ),
            };
            let numbers = point
                .0
                .iter()
                .filter(|(k, _)| k.is_numeric() && (self.form.keys.contains(k) || *k == &NODES));
            let at: Vec<String> =
                numbers.map(|(k, value)| format!("{} = {value}", k.name)).collect();
            self.origin(key).error(format_args!(
                "`{}`: with {}, {error}. {remedy}",
                key.name,
                at.join(", ")
            ))
        })
    }

    fn check_regular(&self, nodes: f64, degree: f64) -> Result<(), BadInput> {
        if degree.fract() == 0.0 && degree < nodes && (nodes * degree) % 2.0 == 0.0 {
            return Ok(());
        }
        Err(self.origin(&DEGREE).error(format_args!(
            "`degree`: no graph of {nodes} nodes has every degree {degree}. \
             Give a whole number below `nodes`, and make one of the two even"
        )))
    }

    /// The key that does most to set the number of edges.
    fn densest_key(&self) -> &'static Key {
        let largest = |key: &&Key| self.grid.axis(key).and_then(|axis| axis.values.last());
        let rates = self
            .form
            .keys
            .iter()
            .copied()
            .filter(|key| ["degree", "c_in", "c_out", "matrix"].contains(&key.name));
        rates.max_by_key(largest).unwrap_or(&NODES)
    }
}

/// Refuses keys that cannot go together, or that are of no use alone.
fn check_company(table: &Table) -> Result<(), BadInput> {
    let is_given =
        |key: &Key| table.get(key.name).is_some_and(|node| node.flag(key.name).unwrap_or(true));
    let refuse = |[key, other]: [&Key; 2], verb: &str, remedy: &str| {
        Err(table
            .origin_of(key.name)
            .error(format_args!("`{}` {verb} `{}`. {remedy}", key.name, other.name)))
    };
    if let Some(pair) = clashes().find(|pair| pair.iter().all(|key| is_given(key))) {
        return refuse(pair, "cannot be used with", "Leave out one of them");
    }
    match NEEDS.into_iter().find(|[key, needed]| is_given(key) && !is_given(needed)) {
        Some(pair) => refuse(pair, "needs", "Add that too"),
        None => Ok(()),
    }
}

/// The one way of specifying the table's model that fits the keys it gives.
fn form(table: &Table) -> Result<&'static Form, BadInput> {
    let model = table.get("model").map_or(Ok(MODELS[0]), |node| node.word("model", MODELS))?;
    let forms = || FORMS.iter().filter(|form| form.model == model);
    let given: Vec<&Key> = KEYS.into_iter().filter(|key| table.get(key.name).is_some()).collect();
    let required = |form: &Form| form.keys.iter().filter(|key| key.default.is_none());
    let strays = |form: &Form| given.iter().filter(|key| !form.takes(key)).count();
    let lacks = |form: &Form| required(form).filter(|key| !given.contains(key)).count();
    let nearest =
        forms().min_by_key(|form| strays(form) + lacks(form)).expect("each model has a form");

    let spell = |form: &Form| {
        required(form).map(|key| format!("`{}`", key.name)).collect::<Vec<_>>().join(" with ")
    };
    let remedy = format!(
        "The model \"{model}\" takes {}",
        forms().map(spell).collect::<Vec<_>>().join(", or ")
    );
    if let Some((key, node)) = given
        .iter()
        .filter(|key| !nearest.takes(key))
        .find_map(|key| Some((key, table.get(key.name)?)))
    {
        let owner = FORMS
            .iter()
            .find(|form| form.takes(key))
            .filter(|_| !forms().any(|form| form.takes(key)));
        let hint =
            owner.map(|form| format!(". `{}` belongs to model = \"{}\"", key.name, form.model));
        return Err(node.origin.error(format_args!(
            "`{}` does not fit here. {remedy}{}",
            key.name,
            hint.unwrap_or_default()
        )));
    }
    match required(nearest).find(|key| !given.contains(key)) {
        Some(key) => Err(table
            .origin
            .error(format_args!("`{}` is missing from [graph]. {remedy}", key.name))),
        None => Ok(nearest),
    }
}
