//! Naming a case in a row of the verdict.

use crate::keys::NODES;
use crate::plan::Case;
use crate::spec::Column;

/// A case's method with the options that it sweeps, and its graph, both without the `free` columns.
pub fn describe(case: &Case, columns: &[Column], free: &[Column]) -> [String; 2] {
    let name = if free.contains(&Column::Graph) { "" } else { &case.graph.name };
    let [mut method, mut graph] = [case.method.label.clone(), name.to_owned()];
    if case.is_of_every_size() || free.contains(&Column::Parameter(&NODES)) {
        graph = format!("{graph} nodes=∞").trim_start().to_owned();
    }
    for &column in columns.iter().filter(|column| !free.contains(column)) {
        let (text, grid) = match column {
            Column::Option(_) => (&mut method, &case.method.grid),
            _ => (&mut graph, &case.graph.grid),
        };
        let (Some(key), Some(value)) = (column.key(), column.of(case)) else { continue };
        let is_swept = grid.axis(key).is_some_and(|axis| axis.values.len() > 1);
        let is_number = value.number().is_some();
        if is_swept
            || (matches!(column, Column::Parameter(_)) && key.default.is_none() && is_number)
        {
            *text = format!("{text} {}={}", key.name, value.shortened()).trim_start().to_owned();
        }
    }
    [method, graph]
}
