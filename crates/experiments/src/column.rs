//! The columns that say which case a row is about.

use figures::Text;

use crate::key::{Key, Kind};
use crate::models::{CONTROLS, KEYS, NODES, is_optional};
use crate::spec::{GraphEntry, MethodEntry};
use crate::sweep::Case;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Graph,
    Model,
    Parameter(&'static Key),
    Method,
    Label,
    Option(&'static Key),
    Granted,
    /// A column of a run's own table, which no case has a value of.
    Entry(&'static Key),
}

impl Column {
    /// Those that a spec uses, in the tables' order.
    pub fn all(graphs: &[GraphEntry], methods: &[MethodEntry]) -> Vec<Self> {
        let is_used = |key: &&Key| match is_optional(key) {
            true => graphs.iter().any(|graph| graph.grid.axis(key).is_some()),
            false => *key == &NODES || graphs.iter().any(|graph| graph.form.takes(key)),
        };
        let mut columns = vec![Self::Graph, Self::Model];
        columns.extend(KEYS.into_iter().filter(is_used).map(Self::Parameter));
        columns.extend([Self::Method, Self::Label]);
        for key in methods.iter().flat_map(|entry| &entry.grid.0).map(|axis| axis.key) {
            if !columns.contains(&Self::Option(key)) {
                columns.push(Self::Option(key));
            }
        }
        columns.push(Self::Granted);
        columns
    }

    pub fn name(self) -> String {
        match self {
            Self::Graph => "graph".into(),
            Self::Model => "model".into(),
            Self::Parameter(key) | Self::Entry(key) => key.name.into(),
            Self::Method => "method".into(),
            Self::Label => "label".into(),
            Self::Option(key) => format!("method.{}", key.name),
            Self::Granted => "granted".into(),
        }
    }

    pub fn key(self) -> Option<&'static Key> {
        match self {
            Self::Parameter(key) | Self::Option(key) | Self::Entry(key) => Some(key),
            _ => None,
        }
    }

    /// Its key, if thresholds lie along it.
    pub fn control(self) -> Option<&'static Key> {
        match self {
            Self::Parameter(key) if CONTROLS.contains(&key) => Some(key),
            _ => None,
        }
    }

    pub fn of(self, case: &Case) -> Option<Value> {
        match self {
            Self::Graph => Some(case.graph.name.as_str().into()),
            Self::Model => Some(case.graph.form.model.into()),
            Self::Parameter(key) => case.point.get(key).cloned(),
            Self::Method => Some(case.method.method.name.into()),
            Self::Label => Some(case.method.label.as_str().into()),
            Self::Option(key) => case.options.get(key).cloned(),
            Self::Granted => {
                Some(case.method.method.grants(&case.options, case.size.graphs).as_str().into())
            }
            Self::Entry(_) => None,
        }
    }

    /// Whether a case has this value of the column. The theory stands beside every size.
    pub fn admits(self, case: &Case, value: Option<&Value>) -> bool {
        self.of(case).as_ref() == value || (self == Self::Parameter(&NODES) && case.is_theory())
    }

    pub fn number(self, case: &Case) -> Option<f64> {
        self.of(case)?.number()
    }

    /// Its name along an axis, such as "mean degree *c*".
    pub fn axis_label(self) -> Text {
        match self.key() {
            Some(key) if key.symbol.contains('*') && !key.symbol.contains('_') => {
                Text::plain(key.meaning) + Text::markup(&format!(" {}", key.symbol))
            }
            Some(key) => Text::markup(key.symbol),
            None => Text::plain(&self.name()),
        }
    }

    /// A case's value in a legend or a heading, such as "*c* = 3".
    pub fn caption(self, case: &Case) -> Option<Text> {
        if self == Self::Label {
            return Some(Text::plain(&case.method.caption));
        }
        Some(self.with_value(&self.of(case)?))
    }

    pub fn with_value(self, value: &Value) -> Text {
        if let Some(key) = self.key().filter(|key| matches!(key.kind, Kind::Switch)) {
            return Text::plain(&format!(
                "{}{}",
                if *value == "true".into() { "" } else { "not " },
                key.symbol
            ));
        }
        let shown = value.number().map_or_else(|| Text::plain(&value.to_string()), Text::number);
        // The spaces do not break, so a caption stays on one line.
        let name = self.key().map(|key| Text::markup(&format!("{}\u{a0}=\u{a0}", key.symbol)));
        name.unwrap_or_default() + shown
    }
}

/// Splits `items` into those that agree in all of `columns`, in order of first appearance.
pub fn partition<'c, T>(
    items: impl IntoIterator<Item = T>,
    columns: &[Column],
    case: impl Fn(&T) -> &'c Case<'c>,
) -> Vec<Vec<T>> {
    let (mut index, mut parts) = (std::collections::BTreeMap::new(), Vec::new());
    for item in items {
        let values: Vec<Option<Value>> =
            columns.iter().map(|column| column.of(case(&item))).collect();
        let part = *index.entry(values).or_insert(parts.len());
        parts.resize_with(parts.len().max(part + 1), Vec::new);
        parts[part].push(item);
    }
    parts
}
