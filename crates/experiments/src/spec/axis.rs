//! The values that a spec gives to a key: one, a range, or a list of either.

use super::MAX_CASES;
use super::range::Range;
use super::tree::{Item, Node, Table};
use crate::error::BadInput;
use crate::keys::{Axis, Grid, Key, Kind, Value};

/// Reads one number of a key. That of a graph also takes an expression, and returns its text.
pub type Reader<'a> = &'a mut dyn FnMut(&'static Key, &Node) -> Result<Value, BadInput>;

/// The [`Reader`] of plain numbers.
pub fn number(key: &Key, node: &Node) -> Result<Value, BadInput> {
    node.number(key.name).map(Value::from)
}

/// The grid of `keys` in `table`. Those that it does not give take their defaults, or else are
/// left out.
pub fn grid(
    table: &Table,
    keys: impl IntoIterator<Item = &'static Key>,
    reader: Reader,
) -> Result<Grid, BadInput> {
    let axis = |key: &'static Key| match table.get(key.name) {
        Some(node) => read(key, node, reader),
        None => Ok(Axis::new(key, key.default_value())),
    };
    let mut axes = keys.into_iter().map(axis).collect::<Result<Vec<_>, _>>()?;
    axes.retain(|axis| !axis.values.is_empty());
    Ok(Grid(axes))
}

/// The number given for a key that cannot be swept, or else its default.
pub fn single(table: &Table, key: &Key) -> Result<Option<f64>, BadInput> {
    let given = table.get(key.name).map(|node| checked_at(key, number(key, node)?, node));
    Ok(given.transpose()?.or(key.default_value()).and_then(|value| value.number()))
}

/// The values that `node` gives to `key`.
pub fn read(key: &'static Key, node: &Node, reader: Reader) -> Result<Axis, BadInput> {
    let only = match key.kind {
        Kind::Array(depth) => Some(array(key, node, depth, reader)?),
        Kind::Flag => node.flag(key.name)?.then_some(true.into()),
        Kind::Switch => Some(node.flag(key.name)?.into()),
        Kind::Text => {
            // A window or a column may be a bare number.
            let number = node.number(key.name).map(|x| x.to_string());
            Some(number.or_else(|_| node.text(key.name).map(String::from))?.as_str().into())
        }
        _ => return swept(key, node, reader),
    };
    Ok(Axis::new(key, only))
}

fn swept(key: &'static Key, node: &Node, reader: Reader) -> Result<Axis, BadInput> {
    let Axis { mut values, mut is_log, .. } = Axis::new(key, None);
    for node in node.one_or_many() {
        match (&key.kind, &node.item) {
            (Kind::Word(words), _) => values.push(node.word(key.name, words)?.into()),
            (_, Item::Table(ends)) => {
                let range = Range::read(key, ends, MAX_CASES.saturating_sub(values.len()), reader)?;
                is_log |= range.is_log;
                for number in range.values {
                    values.push(checked_at(key, number.into(), node)?);
                }
            }
            _ => values.push(checked_at(key, reader(key, node)?, node)?),
        }
    }
    values.sort();
    values.dedup();
    if values.is_empty() {
        return Err(node
            .origin
            .error(format_args!("`{}` is an empty list. Give at least one value", key.name)));
    }
    Ok(Axis { key, values, is_log })
}

fn array(key: &'static Key, node: &Node, depth: usize, reader: Reader) -> Result<Value, BadInput> {
    match (&node.item, depth) {
        (_, 0) => reader(key, node),
        (Item::List(items), _) => items
            .iter()
            .map(|item| array(key, item, depth - 1, reader))
            .collect::<Result<_, _>>()
            .map(Value::List),
        _ if matches!(key.kind, Kind::Array(1)) => {
            Err(node.mistyped(key.name, "a list, such as [0.3, 0.7]"))
        }
        _ => Err(node.mistyped(key.name, "a list of rows, such as [[5, 1], [1, 5]]")),
    }
}

/// An expression is checked later, at each point.
fn checked_at(key: &Key, value: Value, node: &Node) -> Result<Value, BadInput> {
    value.number().map_or(Ok(value), |x| checked(key, x)).map_err(|why| node.origin.error(why))
}

/// The `number` as a value of `key`, or else why it cannot be one.
pub fn checked(key: &Key, number: f64) -> Result<Value, String> {
    let (Kind::Whole(allowed) | Kind::Real(allowed)) = &key.kind else { return Ok(number.into()) };
    let is_whole = matches!(key.kind, Kind::Whole(_));
    if allowed.contains(&number) && (!is_whole || number.fract() == 0.0) {
        return Ok(number.into());
    }
    let [low, high, given] = [*allowed.start(), *allowed.end(), number].map(Value::from);
    let kind = if is_whole { "a whole number" } else { "a number" };
    let bounds = if *allowed.end() >= f64::MAX {
        format!("of at least {low}")
    } else {
        format!("from {low} to {high}")
    };
    Err(format!("`{}` is {given}. Give {kind} {bounds}", key.name))
}
