//! Reads the classes of nodes from a table.

use super::{Labelling, LabellingBuilder, columns, header};
use crate::error::{Result, bail, quoted};
use crate::join::{Index, NodeFile, inexact_remark};
use crate::network::Network;
use crate::stream::TextStream;
use crate::table::{NO_ROWS, Profile, Row, Sample, Separator, for_each_row};
use crate::values::unguard;

pub fn read(text: &mut TextStream, file: NodeFile) -> Result<Labelling> {
    let NodeFile { column, network, .. } = file;
    let indices = Index::all(network);
    let is_node = |cell: &str| indices.iter().any(|index| index.find(cell).is_some());
    let has_nodes = |sample: &Sample| {
        let reach = if sample.separator == Separator::Whitespace { 1 } else { 3 };
        let rows = sample.rows.iter().filter(|row| row.cells.len() > 1);
        rows.flat_map(|row| row.filled().take(reach.min(row.width().max(2) - 1))).any(is_node)
    };
    let sample = Sample::of(text, has_nodes)?;
    let mut heading = header::find(&sample, column, is_node)?;
    let rows = &heading.body(sample);
    let Some(width) = rows.iter().map(Row::width).max() else { bail!(heading.line, "{NO_ROWS}") };
    if heading.is_one_short(rows)
        && (rows.iter().all(|row| row.starts_quoted) || Profile::of(rows, 0).is_row_numbers())
    {
        heading.names.insert(0, String::new());
    }
    let width = if heading.names.is_empty() { width } else { heading.names.len() };
    // Between spaces, a cell that is missing or in two words moves the cells after it.
    let is_strict = heading.separator == Separator::Whitespace;
    let check = |row: &Row| {
        if row.width() > width || (is_strict && (2..width).contains(&row.width())) {
            bail!(
                row.line,
                "this row has {} cells where others have {width}; \
                 put quotes around names and classes that hold the separator",
                row.width()
            );
        }
        Ok(())
    };
    rows.iter().try_for_each(check)?;

    let asked = column.map(|column| heading.find(column, rows)).transpose()?;
    let key = columns::key(&mut heading, rows, &indices, asked)?;
    let class = asked.map_or_else(|| columns::class(&heading, rows, key.column, file.name), Ok)?;

    let mut builder = LabellingBuilder::new(network);
    let (mut strangers, mut inexact) = (0, 0);
    for_each_row(text, &heading, |row| {
        // A comment is data only if it begins with a node's name, such as a hashtag.
        if row.is_comment && key.column > 0 {
            return Ok(());
        }
        let Some(node) = key.node(row, &mut inexact)? else {
            strangers += usize::from(!row.is_comment);
            return Ok(());
        };
        check(row)?;
        let class = unguard(row.cell(class));
        if let Some(earlier) = builder.assign(node, &class) {
            let [name, earlier, class] = [row.cell(key.column), earlier, &class].map(quoted);
            bail!(row.line, "{name} is both {earlier} and {class}; keep one label");
        }
        Ok(())
    })?;

    let [nodes, classes] = [key.column, class].map(|k| heading.describe(k));
    let mut remarks = heading.remarks;
    remarks.push(format!("column {nodes} names the nodes and column {classes} their classes"));
    remarks.extend(key.remark());
    remarks.extend(inexact_remark(inexact));
    if strangers == 1 && is_off_by_one(&builder.of_node, network) {
        remarks.push("the labels and the network may count from different numbers, 0 and 1".into());
    }
    builder.finish(strangers, remarks)
}

/// Whether only the first or the last of numbered nodes is left without a label.
fn is_off_by_one(of_node: &[Option<u32>], network: &Network) -> bool {
    let unlabelled = Vec::from_iter((0..of_node.len()).filter(|&i| of_node[i].is_none()));
    match network.names.first().map(String::as_str) {
        Some("0") => unlabelled == [0],
        Some("1") => unlabelled == [of_node.len() - 1],
        _ => false,
    }
}
