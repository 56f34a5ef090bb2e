//! The two columns of nodes: as the user says, or else the header, or else the evidence.

use super::evidence::{Doubt, by_evidence};
use super::lookalikes;
use crate::error::{Fault, Result, refuse};
use crate::table::{Heading, Kind, LEFT, Profile, Row, words};
use crate::{Options, Syntax};

/// Moves the header along if it leaves the first column without a name.
pub fn align(heading: &mut Heading, rows: &[Row], options: &Options) -> Result<()> {
    let is_number = |column: &String| column.trim().parse::<usize>().is_ok();
    let are_numbers = options.columns.as_ref().is_some_and(|c| c.iter().all(is_number));
    if heading.is_one_short(rows) {
        match has_row_names(rows) {
            Ok(true) => heading.names.insert(0, String::new()),
            Err(doubt) if !are_numbers => return Err(unclear(heading, doubt, options.syntax)),
            _ => {}
        }
    }
    Ok(())
}

/// The ends. Evidence is not sought in a column that `is_taken` by weights or times.
pub fn choose(
    heading: &Heading,
    rows: &[Row],
    options: &Options,
    is_taken: impl Fn(usize) -> bool,
) -> Result<[usize; 2]> {
    let (line, unclear) = (heading.line, |doubt| unclear(heading, doubt, options.syntax));
    if let Some([from, to]) = &options.columns {
        let ends = [heading.find(from, rows)?, heading.find(to, rows)?];
        if ends[0] == ends[1] {
            let columns = options.syntax.name("columns");
            refuse!(line, "both ends are column {}; give {columns} two", heading.call(ends[0]));
        }
        return Ok(ends);
    }
    let ends = match words::ends(heading.names.iter().map(String::as_str))[..] {
        [ends] => ends,
        [ends, ..] => {
            return Err(unclear(Doubt("the header names several pairs of ends", Some(ends))));
        }
        [] if lookalikes::is_matrix(heading, rows) => {
            return Err(unclear(Doubt(lookalikes::MATRIX, None)));
        }
        [] => {
            let is_aside = |k| {
                let name = heading.name(k);
                is_taken(k)
                    || words::is_aside(name)
                    || k == 0 && heading.names.len() > 2 && words::is_unnamed(name)
            };
            by_evidence(&profiles(rows, |k| !is_aside(k))).map_err(unclear)?
        }
    };
    let [a, b] = ends.map(|k| Profile::of(rows, k));
    lookalikes::flaw(heading, &a, &b).map_or(Ok(ends), |flaw| Err(unclear(Doubt(flaw, None))))
}

fn unclear(heading: &Heading, Doubt(cause, guess): Doubt, syntax: Syntax) -> Fault {
    let guess = guess.map(|[i, j]| syntax.value("columns", &format!("{},{}", i + 1, j + 1)));
    let guess = guess.map_or(String::new(), |guess| format!(" (perhaps {guess})"));
    let remedy = format!("name the two columns of nodes with {}{guess}", syntax.choose_ends());
    Fault::at(heading.line, format!("{cause}; {remedy}"))
}

fn profiles<'a>(rows: &'a [Row], is_wanted: impl Fn(usize) -> bool) -> Vec<Profile<'a>> {
    let width = Row::max_width(rows).min(4 * LEFT);
    let profiles = (0..width).filter(|&k| is_wanted(k)).map(|k| Profile::of(rows, k));
    profiles.filter(|profile| !profile.values.is_empty()).take(LEFT).collect()
}

/// Whether the column that a header leaves without a name is the first, rather than the last.
fn has_row_names(rows: &[Row]) -> std::result::Result<bool, Doubt> {
    let (first, second) = (Profile::of(rows, 0), Profile::of(rows, 1));
    let is_quoted = rows.iter().all(|row| row.starts_quoted) && first.kind == Kind::Whole;
    if is_quoted && first.is_distinct() || first.is_counter() && second.kind == Kind::Text {
        return Ok(true);
    }
    by_evidence(&profiles(rows, |_| true)).map(|ends| ends != [0, 1])
}
