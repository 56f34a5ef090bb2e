//! What was found of each node: the columns of `nodes.csv`, which the GraphML has too.

use std::io::{self, Write};

use graph_io::{Column, Values, guard};

use super::{Detection, Partition};
use crate::report::pictures::path_name;

/// More groups than this have no column of probabilities each, unless they were asked for.
const MOST_COLUMNS: usize = 32;

impl Detection {
    pub(super) fn columns(&self) -> Vec<Column> {
        let best = self.best();
        let column = |name: &str, values| Column { name: name.into(), values };
        let groups = |partition: &Partition| {
            Values::Text(
                partition
                    .placing
                    .iter()
                    .map(|place| place.map(|(a, _)| self.names[usize::from(a)].clone()))
                    .collect(),
            )
        };
        // Messages are good to about this many places.
        let probability = |p: f32| (f64::from(p) * 1e6).round() / 1e6;

        let mut columns = vec![column("group", groups(best))];
        let is_shown = self.names.len() <= MOST_COLUMNS || self.options.groups.is_some();
        if let Some(marginals) = best.marginals.as_ref().filter(|_| is_shown) {
            for (a, name) in self.names.iter().enumerate() {
                let is_judged = |node: usize| {
                    best.placing[node].is_some() || !self.finding.pieces.is_set_aside(node)
                };
                let values = marginals
                    .rows()
                    .enumerate()
                    .map(|(node, psi)| is_judged(node).then(|| probability(psi[a])));
                columns.push(column(&format!("p_{name}"), Values::Real(values.collect())));
            }
        }
        let confidence = best
            .placing
            .iter()
            .map(|place| place.filter(|_| !self.is_spectral()).map(|(_, p)| probability(p)));
        columns.push(column("confidence", Values::Real(confidence.collect())));
        let evidence = best.placing.iter().map(|place| Some(place.is_some().to_string()));
        columns.push(column("evidence", Values::Text(evidence.collect())));
        if self.hierarchy.levels() > 1 {
            let paths = self
                .hierarchy
                .paths()
                .into_iter()
                .map(|path| (!path.is_empty()).then(|| path_name(&path, &self.names)));
            columns.push(column("subgroup", Values::Text(paths.collect())));
        }
        if !self.supergroups.is_empty() {
            let paths = Vec::from_iter((0..self.names.len()).map(|a| self.supergroup_path(a)));
            let values =
                best.placing.iter().map(|place| place.map(|(a, _)| paths[usize::from(a)].clone()));
            columns.push(column("supergroup", Values::Text(values.collect())));
        }
        if self.finding.pieces.edges.len() > 1 {
            let pieces =
                self.finding.pieces.of_node.iter().map(|piece| piece.map(|k| i64::from(k) + 1));
            columns.push(column("piece", Values::Whole(pieces.collect())));
        }
        for (k, other) in self.partitions.iter().enumerate().skip(1) {
            columns.push(column(&format!("optimum_{}", k + 1), groups(other)));
        }
        columns
    }

    pub(super) fn nodes_csv(&self, columns: &[Column]) -> Vec<u8> {
        let mut table = Vec::new();
        self.write_csv(&mut table, columns).expect("memory can be written to");
        table
    }

    fn write_csv(&self, out: &mut dyn Write, columns: &[Column]) -> io::Result<()> {
        let network = &self.input.network;
        let (mut table, labels) = (csv::Writer::from_writer(out), network.attribute("label"));
        let header = columns.iter().map(|column| column.name.as_str());
        table.write_record(["node"].into_iter().chain(header).chain(labels.map(|_| "label")))?;
        let text = |text: &Option<String>| guard(text.as_deref().unwrap_or_default()).into_owned();
        for (node, name) in network.names.iter().enumerate() {
            let cells = columns.iter().map(|column| match &column.values {
                Values::Whole(values) => values[node].map(|x| x.to_string()).unwrap_or_default(),
                Values::Real(values) => values[node].map(|x| x.to_string()).unwrap_or_default(),
                Values::Text(values) => text(&values[node]),
            });
            let label = labels.map(|labels| text(&labels.values[node]));
            table.write_record([guard(name).into_owned()].into_iter().chain(cells).chain(label))?;
        }
        table.flush()
    }
}
