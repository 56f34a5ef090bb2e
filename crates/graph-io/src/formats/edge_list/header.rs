//! Where the edges of an edge list begin.
//!
//! A name that comes again further down is a node's, so its row is an edge. A row whose cells are
//! unlike all those below is a title or a header, but only if something else says so too.

use hashbrown::HashSet;

use super::field_columns::{is_asked_for, mostly};
use crate::error::{Result, bail, quoted};
use crate::table::{
    Heading, Kind, Row, SCAN_COLUMNS, SCAN_ROWS, SEPARATORS, Sample, Separator, keywords,
};
use crate::{Options, Time};

pub fn find(sample: &Sample, options: &Options) -> Result<Heading> {
    let (rows, cells) = (&sample.rows, sample.modal_cell_count());
    let time = match &options.time {
        Some(Time::Column(name)) => Some(name),
        _ => None,
    };
    let columns = options.columns.as_ref();
    let asked = || columns.into_iter().flatten().chain(&options.weight_column).chain(time);
    let is_asked = |row: &Row| asked().any(|name| row.holds(name));
    let is_named = |k: usize| {
        let is_prose = sample.separator == Separator::Whitespace && rows[k].width() > cells;
        is_asked(&rows[k]) || (names_ends(&rows[k], &rows[k + 1..]) && !is_prose)
    };
    let named = (0..rows.len().min(SCAN_ROWS)).find(|&k| is_named(k));
    let named =
        named.filter(|&k| is_asked(&rows[k]) || !rows[..k].iter().any(|r| is_edge(r, &rows[k..])));
    let titles = named.unwrap_or_else(|| {
        (0..SCAN_ROWS.min(rows.len() - 1))
            .take_while(|&k| is_title(&rows[k], &rows[k + 1..]))
            .count()
    });
    let (first, below) = (&rows[titles], &rows[titles + 1..]);
    if let Some(row) = rows[..titles].iter().find(|row| is_edge(row, &rows[titles..])) {
        bail!(
            row.line,
            "this names nodes, but is not laid out like the edges below; \
             correct it, or put # before it if it is a title"
        );
    }
    if named.is_some() {
        return Heading::new(sample, titles, Some(first));
    }
    let commented =
        sample.commented_headers().find(|r| is_asked(r) || keywords::ends_in(r).is_some());
    match is_header(first, below, options) {
        Some(true) => Heading::new(sample, titles, Some(first)),
        None if columns.is_none() && commented.is_none() => {
            let [a, b] = [0, 1].map(|k| quoted(first.filled().nth(k).unwrap_or_default()));
            bail!(
                first.line,
                "{a} and {b} appear in no other row, so this may be a header, a title or an edge; \
                 give {} by name if it is a header, or by number if it is an edge, \
                 or put # before a title",
                options.syntax.choose_ends()
            )
        }
        _ => Heading::new(sample, titles, commented.as_ref()),
    }
}

/// Whether the row says `source` and `target`, or the like, and no nodes are called so.
fn names_ends(row: &Row, below: &[Row]) -> bool {
    let Some(ends) = keywords::ends_in(row) else { return false };
    let names = ends.map(|k| row.cell(k));
    if below.is_empty() {
        return names.iter().all(|name| name.len() > 1 && name.chars().all(char::is_alphabetic));
    }
    let below = Below::new(row, below);
    !names.iter().any(|name| below.has(name) || below.has_like(name))
}

fn is_title(row: &Row, below: &[Row]) -> bool {
    let cells = Vec::from_iter(row.filled());
    let is_text = |cell: &&str| Kind::of(cell) == Kind::Text;
    if cells.len() == 1 {
        return true;
    }
    if !is_text(&cells[0]) || Below::new(row, below).has(cells[0]) {
        return false;
    }
    let is_prose =
        cells.get(2).is_some_and(is_text) && below.iter().all(|r| r.width() < cells.len());
    let is_above_header = || below.len() > 2 && is_text_over_numbers(&below[0], &below[1..]);
    is_prose || is_above_header()
}

/// Whether a supposed title begins with nodes, under any separator.
fn is_edge(row: &Row, below: &[Row]) -> bool {
    let below = Below::new(&Row::default(), below);
    let are_nodes = |row: &Row| row.filled().take(2).all(|cell| below.has(cell));
    let resplit = |&separator| Row::split(row.cell(0), separator, 0).ok().map(|(row, _)| row);
    are_nodes(row) || SEPARATORS.iter().filter_map(resplit).any(|r| r.width() > 1 && are_nodes(&r))
}

/// `None` if it is ambiguous.
fn is_header(row: &Row, rows: &[Row], options: &Options) -> Option<bool> {
    if rows.iter().all(|other| other.cells == row.cells) {
        return Some(false);
    }
    if row.cell(0).is_empty() && rows.iter().all(|row| !row.cell(0).is_empty()) {
        return Some(true);
    }
    let asked = (0..SCAN_COLUMNS).find(|&k| mostly(rows, k, |cell| is_asked_for(cell, options)));
    if asked.is_some_and(|k| is_asked_for(row.cell(k), options)) {
        return Some(false);
    }
    let below = Below::new(row, rows);
    let cells = || row.filled().take(SCAN_COLUMNS);
    if cells().take(2).any(|cell| below.has(cell)) {
        return Some(false);
    }
    let is_letters = matches!([row.cell(0), row.cell(1)], ["u", "v"] | ["i", "j"]);
    let is_words = || cells().all(|cell| cell.starts_with(char::is_alphabetic));
    let titles_the_asked = asked.is_some_and(|k| k < row.width()) && is_words();
    if is_text_over_numbers(row, rows) || heads_numeric_column(row, rows) || titles_the_asked {
        Some(true)
    } else if cells().take(2).all(|cell| below.has_like(cell)) {
        (!is_letters).then_some(false)
    } else if cells()
        .all(|c| keywords::is_node(c) || keywords::is_edge_attribute(c) || keywords::is_class(c))
    {
        Some(true)
    } else {
        // A number or a dictionary beside two names makes an edge.
        let is_attribute = |(k, cell)| k >= 2 && Kind::of(cell) == Kind::of_column(rows, k);
        let mut attributes = cells().enumerate().filter(|&(_, cell)| Kind::of(cell) != Kind::Text);
        attributes.any(is_attribute).then_some(false)
    }
}

fn is_text_over_numbers(row: &Row, below: &[Row]) -> bool {
    let are_numbers = |row: &Row| row.filled().take(2).all(|cell| Kind::of(cell).is_number());
    row.filled().all(|cell| Kind::of(cell) == Kind::Text) && below.iter().all(are_numbers)
}

/// Whether the row is all text, and some column below it is all numbers.
fn heads_numeric_column(row: &Row, below: &[Row]) -> bool {
    row.filled().all(|cell| Kind::of(cell) == Kind::Text)
        && (0..row.width().min(SCAN_COLUMNS)).any(|k| Kind::of_column(below, k).is_number())
}

/// The cells below a row, apart from copies of that row.
struct Below<'a>(HashSet<&'a str>);

impl<'a> Below<'a> {
    fn new(row: &Row, below: &'a [Row]) -> Self {
        let others = below.iter().filter(|other| other.cells != row.cells);
        Self(others.flat_map(|row| row.filled().take(SCAN_COLUMNS)).collect())
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Whether a cell differs from `name` only in its digits, or both are single letters.
    fn has_like(&self, name: &str) -> bool {
        let is_letter = |text: &str| text.len() == 1 && Kind::of(text) == Kind::Text;
        let has_digits = |text: &str| text.bytes().any(|byte| byte.is_ascii_digit());
        let stem = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        let mut cells = self.0.iter();
        if Kind::of(name).is_number() {
            cells.any(|cell| Kind::of(cell).is_number())
        } else if has_digits(name) {
            let own = stem(name);
            cells.any(|cell| has_digits(cell) && stem(cell) == own)
        } else {
            is_letter(name) && cells.any(|cell| is_letter(cell))
        }
    }
}
