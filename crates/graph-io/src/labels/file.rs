//! Reads the classes of nodes from a table.

use super::{Labelling, Roll, columns, header};
use crate::error::{Result, quoted, refuse};
use crate::join::{Index, inexact_remark};
use crate::network::Network;
use crate::table::{NO_ROWS, Profile, Row, Sample, Separator, each_row};
use crate::text::Text;
use crate::values::guard::unguard;

pub fn read(
    text: &mut Text,
    file: &str,
    column: Option<&str>,
    network: &Network,
) -> Result<Labelling> {
    let indices = Index::all(network);
    let is_node = |cell: &str| indices.iter().any(|index| index.find(cell).is_some());
    let has_nodes = |sample: &Sample| {
        let reach = if sample.separator == Separator::Blanks { 1 } else { 3 };
        let rows = sample.rows.iter().filter(|row| row.cells.len() > 1);
        rows.flat_map(|row| row.filled().take(reach.min(row.width().max(2) - 1))).any(is_node)
    };
    let sample = Sample::of(text, has_nodes)?;
    let mut heading = header::find(&sample, column, is_node)?;
    let rows = &heading.body(sample);
    let Some(width) = rows.iter().map(Row::width).max() else { refuse!(heading.line, "{NO_ROWS}") };
    if heading.is_one_short(rows)
        && (rows.iter().all(|row| row.starts_quoted) || Profile::of(rows, 0).is_counter())
    {
        heading.names.insert(0, String::new());
    }
    let width = if heading.names.is_empty() { width } else { heading.names.len() };
    // Between blanks, a cell that is missing or in two words moves the cells after it.
    let is_rigid = heading.separator == Separator::Blanks;
    let check = |row: &Row| {
        if row.width() > width || (is_rigid && (2..width).contains(&row.width())) {
            refuse!(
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
    let class = asked.map_or_else(|| columns::class(&heading, rows, key.column, file), Ok)?;

    let mut roll = Roll::new(network);
    let (mut strangers, mut inexact) = (0, 0);
    each_row(text, &heading, |row| {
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
        if let Some(earlier) = roll.enter(node, &class) {
            let [name, earlier, class] = [row.cell(key.column), earlier, &class].map(quoted);
            refuse!(row.line, "{name} is both {earlier} and {class}; keep one label");
        }
        Ok(())
    })?;

    let [nodes, classes] = [key.column, class].map(|k| heading.call(k));
    let mut remarks = heading.remarks;
    remarks.push(format!("column {nodes} names the nodes and column {classes} their classes"));
    remarks.extend(key.remark());
    remarks.extend(inexact_remark(inexact));
    if strangers == 1 && is_one_off(&roll.of_node, network) {
        remarks.push("the labels and the network may count from different numbers, 0 and 1".into());
    }
    roll.finish(strangers, remarks)
}

/// Whether only the first or the last of numbered nodes is left without a label.
fn is_one_off(of_node: &[Option<u32>], network: &Network) -> bool {
    let unlabelled = Vec::from_iter((0..of_node.len()).filter(|&i| of_node[i].is_none()));
    match network.names.first().map(String::as_str) {
        Some("0") => unlabelled == [0],
        Some("1") => unlabelled == [of_node.len() - 1],
        _ => false,
    }
}
