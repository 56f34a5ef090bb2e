//! Which two columns hold the ends of the edges, when no header says.
//!
//! The columns of the two ends share many values, but are seldom equal within a row. A column of
//! weights, times or row numbers may share values with an end by chance, but then it also equals
//! that end in some rows by chance.

use super::other_tables::{ADJACENCY_LIST, is_adjacency_list};
use crate::table::{Kind, Profile};

/// Why the ends cannot be inferred, with the likeliest pair if there is one.
pub struct Ambiguity(pub &'static str, pub Option<[usize; 2]>);

pub type Inferred<T> = Result<T, Ambiguity>;

const ROW_NUMBERS: &str = "the first column may be nodes or the numbers of the rows";
const TIMES: &str = "the first column never falls, so it may be nodes or times";
const RIVAL: &str = "several pairs of columns could be the ends of the edges";

pub fn infer_ends(columns: &[Profile]) -> Inferred<[usize; 2]> {
    let (a, b, rest) = match columns {
        [] | [_] => return Err(Ambiguity("fewer than two columns could hold nodes", None)),
        [a, b] => return Ok([a.column, b.column]),
        [a, b, rest @ ..] => (a, b, rest),
    };
    let first_two = [a.column, b.column];
    let shared = a.jaccard(b);
    let is_lone_number = a.kind == Kind::Text && matches!(rest, [c] if c.kind == Kind::Integer);
    let are_alike = a.kind == b.kind || shared > 0.0;
    if are_alike
        && (rest.iter().all(|c| is_attribute(c, b)) || is_lone_number && b.kind == Kind::Text)
    {
        return Ok(first_two);
    }
    if is_adjacency_list(columns) {
        return Err(Ambiguity(ADJACENCY_LIST, None));
    }
    if a.is_row_numbers() && !is_attribute(&rest[0], b) {
        return after_row_numbers(columns);
    }
    if may_be_times(a, b, &rest[0]) {
        return Err(Ambiguity(TIMES, Some([b.column, rest[0].column])));
    }
    let pairs = (0..columns.len()).flat_map(|j| (0..j).map(move |i| (&columns[i], &columns[j])));
    let mut rivals = pairs.skip(1).filter(|(c, d)| is_rival([c, d], [a, b]));
    match rivals.next() {
        Some((c, d)) => Err(Ambiguity(RIVAL, Some([c.column, d.column]))),
        None if shared == 0.0 => Err(Ambiguity("the first two columns share no names", None)),
        None => Ok(first_two),
    }
}

/// Whether a column is plainly not nodes like those of `end`.
fn is_attribute(column: &Profile, end: &Profile) -> bool {
    let is_sign = |value: &&str| matches!(*value, "1" | "+1" | "-1");
    (matches!(column.kind, Kind::Real | Kind::Dictionary) && column.kind != end.kind)
        || column.values.iter().all(is_sign)
}

fn is_rival([c, d]: [&Profile; 2], [a, b]: [&Profile; 2]) -> bool {
    if is_attribute(c, a) && is_attribute(d, a) {
        return false;
    }
    let (shared, to_beat) = (c.jaccard(d), a.jaccard(b));
    let (loops, loops_to_beat) = (c.loops(d), a.loops(b));
    let shares_more = shared > 1.5 * to_beat && loops <= loops_to_beat + c.cells.len() / 20;
    shares_more || (loops < loops_to_beat && shared > 0.8 * to_beat && shared > 0.0)
}

/// Whether sorted rows of three whole numbers read as well as `t i j` as they do as `i j w`.
fn may_be_times(a: &Profile, b: &Profile, c: &Profile) -> bool {
    let [Some(t), Some(i), Some(j)] = [a, b, c].map(Profile::integers) else { return false };
    let is_one_way = |x: &[i64], y: &[i64]| {
        x.iter().zip(y).all(|(x, y)| x < y) || x.iter().zip(y).all(|(x, y)| x > y)
    };
    let are_tidy_edges = is_one_way(&t, &i) && a.repeats(b) == 0 && !is_one_way(&i, &j);
    let [top_i, top_j] = [&i, &j].map(|x| largest(x));
    let are_alike = top_i < 2.0 * top_j && top_j < 3.0 * top_i && b.jaccard(c) > 0.0;
    t.is_sorted() && are_alike && !is_attribute(c, b) && b.loops(c) <= a.loops(b) && !are_tidy_edges
}

fn largest(numbers: &[i64]) -> f64 {
    numbers.iter().copied().max().unwrap_or(0) as f64
}

/// Whether the rows could give each node of a tree its parent and a weight.
fn may_be_tree(a: &Profile, b: &Profile, c: &Profile) -> bool {
    let [Some(parents), Some(weights)] = [b, c].map(Profile::integers) else { return false };
    let rows = parents.len() as f64;
    let are_tidy_edges =
        b.loops(c) + b.repeats(c) == 0 && rows >= 1.4 * largest(&parents).max(largest(&weights));
    a.loops(b) == 0 && largest(&parents) <= rows + 1.0 && !are_tidy_edges
}

/// A first column 0, 1, 2, … numbers the rows, or else the nodes of a path, a ring or a tree.
fn after_row_numbers(columns: &[Profile]) -> Inferred<[usize; 2]> {
    let [a, b, c] = [0, 1, 2].map(|k| &columns[k]);
    let (first_two, next_two) = ([a.column, b.column], [b.column, c.column]);
    let (shared, loops) = (b.jaccard(c), b.loops(c));
    if is_chain(a, b) {
        let could_be_nodes = c.values.difference(&b.values).count() <= 1 && loops == 0;
        return if could_be_nodes && shared >= 0.4 {
            Err(Ambiguity(ROW_NUMBERS, None))
        } else {
            Ok(first_two)
        };
    }
    let is_linked = match b.kind {
        Kind::Text => shared > 0.0,
        _ => shared >= 0.4 && loops <= b.cells.len() / 20 || shared > 0.0 && a.loops(b) > loops,
    };
    if is_linked && !may_be_tree(a, b, c) && infer_ends(&columns[1..])? == next_two {
        return Ok(next_two);
    }
    Err(Ambiguity(ROW_NUMBERS, is_linked.then_some(next_two)))
}

/// Whether each row joins a number to the next, but for one that may close a ring.
fn is_chain(a: &Profile, b: &Profile) -> bool {
    let step = |(a, b): (&&str, &&str)| b.parse::<i64>().ok()?.checked_sub(a.parse().ok()?);
    let breaks = |by| a.cells.iter().zip(&b.cells).filter(|&pair| step(pair) != Some(by)).count();
    b.is_distinct() && breaks(1).min(breaks(-1)) <= usize::from(a.cells.len() >= 3)
}
