//! Edge lists: tables with one edge to a row.

mod columns;
mod evidence;
mod header;
mod layout;
mod lookalikes;
mod measures;

use layout::{Layout, one_end};

use crate::builder::Builder;
use crate::error::{Result, quoted, refuse};
use crate::network::{Direction, Network};
use crate::table::{Kind, Row, each_row, words};
use crate::text::Text;
use crate::values::spelling::near_twins;
use crate::{Options, Syntax};

pub fn read(text: &mut Text, options: &Options, mut builder: Builder) -> Result<Network> {
    let layout = Layout::of(text, options)?;
    builder.meter.unused_time = layout.unused_time.map(|k| layout.heading.call(k));
    let mut comments = 0;
    each_row(text, &layout.heading, |row| {
        if let Some(k) = layout.ends.into_iter().find(|&k| words::is_error(row.cell(k))) {
            refuse!(row.line, "{} is a spreadsheet's error; correct it", quoted(row.cell(k)));
        }
        if row.is_comment {
            comments += usize::from(builder.rows() > 0);
            return layout.check_comment(row);
        }
        let [from, to] = layout.ends_of(row, options.syntax)?;
        let ends = [builder.node(from, row.line)?, builder.node(to, row.line)?];
        let marks = layout.measures.marks(row, &layout.heading, &mut builder.meter)?;
        builder.edge(ends, Direction::Unstated, marks, row.line)
    })?;
    if let Some([nodes, edges]) = layout.counts
        && edges == builder.rows() - 1
        && nodes >= builder.nodes().saturating_sub(2).max(3)
    {
        refuse!(
            layout.heading.line,
            "{nodes} and {edges} look like the numbers of nodes and edges; \
             put # before them, or pass {} if they are an edge",
            options.syntax.choose_ends()
        );
    }
    builder.remarks = layout.heading.remarks;
    if comments > 0 {
        builder.remarks.push(format!("comment lines skipped among the edges: {comments}"));
    }
    let mut network = builder.finish("edge list", Direction::Unstated, text.line())?;
    let missing = network.names.iter().filter(|name| words::is_missing(name));
    network.remarks.extend(missing.map(|name| format!("{} taken as a node's name", quoted(name))));
    network.remarks.extend(near_twins(&network.names, "nodes"));
    Ok(network)
}

impl Layout {
    fn ends_of<'a>(&self, row: &'a Row, syntax: Syntax) -> Result<[&'a str; 2]> {
        let ends = self.ends.map(|k| row.cell(k));
        if ends.contains(&"") {
            return Err(one_end(row, syntax));
        }
        if !self.widths.contains(&row.width()) {
            refuse!(
                row.line,
                "this row has {} cells, unlike the header or the rows above; put quotes around \
                 names that hold the separator, or check {}",
                row.width(),
                syntax.choose_ends()
            );
        }
        if self.are_numbers
            && let Some(word) = ends.iter().find(|end| Kind::of(end) != Kind::Whole)
        {
            refuse!(
                row.line,
                "{} stands among nodes that are numbers; put # before a title or a total, \
                 or pass {} if it is a node",
                quoted(word),
                syntax.choose_ends()
            );
        }
        Ok(ends)
    }

    fn check_comment(&self, row: &Row) -> Result<()> {
        let is_tag = row.cell(0).chars().nth(1).is_some_and(char::is_alphanumeric);
        if self.has_hashtags && is_tag && row.width() >= 2 {
            refuse!(
                row.line,
                "{} may be a node or begin a comment; put quotes around a name, \
                 or a space after a comment's mark",
                quoted(row.cell(0))
            );
        }
        Ok(())
    }
}
