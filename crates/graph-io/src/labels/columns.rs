//! Which column of a file of labels names the nodes, and which holds their classes.

use std::cmp::Reverse;

use crate::error::{Result, bail, quoted};
use crate::join::{Index, Key};
use crate::table::{Heading, Kind, Profile, Row, SCAN_COLUMNS, keywords};

/// The column and the kind of name that find the most nodes. Ids win a tie.
pub fn key<'a>(
    heading: &mut Heading,
    rows: &[Row],
    indices: &'a [Index],
    class: Option<usize>,
) -> Result<Key<'a>> {
    let columns =
        (0..SCAN_COLUMNS).filter(|&k| Some(k) != class && !keywords::is_class(heading.name(k)));
    let keys = Key::all(columns, indices, rows);
    let best = |is_wanted: &dyn Fn(&Key) -> bool| {
        // Of two columns, one called "label" holds the classes.
        let is_called = if heading.names.len() > 2 { is_name } else { keywords::is_key };
        let rank = |key: &&Key| Reverse((is_called(heading.name(key.column)), key.nodes));
        keys.iter().filter(|key| key.nodes > 0 && is_wanted(key)).min_by_key(rank).copied()
    };
    // Classes that are numbers match a few nodes by chance, but a column of nodes seldom repeats.
    let is_nodes = |key: &Key| {
        key.column == 0
            || keywords::is_key(heading.name(key.column))
            || seldom_repeats(&Profile::of(rows, key.column))
    };
    let Some(mut key) = best(&is_nodes) else {
        let name = quoted(rows[0].cell(0));
        bail!(
            rows[0].line,
            "no row names a node of the network (the first has {name}); \
             give each row a node's id or label, and its class"
        )
    };
    let is_unnamed =
        keywords::is_unnamed(heading.name(0)) && rows.iter().any(|row| row.width() > 2);
    let is_numbering =
        is_unnamed && (!heading.names.is_empty() || Profile::of(rows, 0).is_row_numbers());
    let is_rival = |k: &Key| k.column > 0 && 2 * k.nodes > rows.len() && is_nodes(k);
    if let Some(rival) = best(&is_rival).filter(|_| key.column == 0 && is_numbering) {
        let is_last = rows.iter().all(|row| row.width() <= rival.column + 1);
        if heading.names.is_empty() && (rival.nodes < key.nodes || is_last) {
            bail!(
                heading.line,
                "columns 1 and {} could both be the nodes; add a header that calls one \"node\"",
                rival.column + 1
            );
        }
        key = if is_last { key } else { rival };
    }
    let disagrees = |other: &&Key| {
        let differs = |row: &Row| {
            other.index.find(row.cell(key.column)) != key.index.find(row.cell(key.column))
        };
        other.column == key.column && other.nodes == key.nodes && rows.iter().any(differs)
    };
    if let Some(name) = keys.iter().find(disagrees).and_then(|other| other.index.attribute) {
        heading.remarks.push(format!(
            "the attribute {} matches as well, but other nodes; not used",
            quoted(name)
        ));
    }
    Ok(key)
}

/// The one column that is called a class, or else the one that looks like it.
pub fn class(heading: &Heading, rows: &[Row], key: usize, file: &str) -> Result<usize> {
    let width = heading.width(rows);
    let is_numbering = |k| k == 0 && key > 0 && width > 2 && Profile::of(rows, 0).is_row_numbers();
    let mut columns = Vec::from_iter((0..width).filter(|&k| k != key && !is_numbering(k)));
    let mut narrow = |is_kept: &dyn Fn(usize) -> bool| {
        let kept = Vec::from_iter(columns.iter().copied().filter(|&k| is_kept(k)));
        if !kept.is_empty() {
            columns = kept;
        }
    };
    let is_ours = heading.names.iter().any(|name| name == "confidence");
    narrow(&|k| is_ours && heading.name(k) == "group");
    narrow(&|k| keywords::is_class(heading.name(k)));
    // Only the first rows count in a wide table, where one column of words stands among features.
    let is_wide = width > 4 * SCAN_COLUMNS;
    narrow(&|k| is_wide && Kind::of_column(&rows[..rows.len().min(20)], k) == Kind::Text);
    narrow(&|k| is_wide || may_be_classes(heading.name(k), &Profile::of(rows, k)));
    match columns[..] {
        [column] => Ok(column),
        [] => bail!(heading.line, "there is one column only; give each row a node and its class"),
        [first, ..] => {
            let all = heading.list(&columns);
            let how = heading.choose_with(file, first);
            bail!(heading.line, "columns {all} could each hold the classes; choose {how}")
        }
    }
}

/// Classes are shared by several nodes, and are not fractions.
fn may_be_classes(name: &str, column: &Profile) -> bool {
    let is_naming = seldom_repeats(column) && (is_name(name) || column.cells.len() >= 20);
    let is_fraction = column.kind == Kind::Real && column.values.iter().any(|v| !v.ends_with(".0"));
    !(is_naming || is_fraction || column.values.is_empty())
}

fn seldom_repeats(column: &Profile) -> bool {
    10 * column.values.len() > 9 * column.cells.len()
}

fn is_name(name: &str) -> bool {
    keywords::is_key(name) || name.eq_ignore_ascii_case("label")
}
