//! The values that a spec gives to a key: one, a range, or a list of either.

use rust_decimal::{Decimal, prelude::ToPrimitive};

use super::MAX_CASES;
use super::tree::{Item, Node, Table};
use crate::error::BadInput;
use crate::keys::{Axis, Grid, Key, Kind, Value};

/// The grid of `keys` in `table`. Those that it does not give take their defaults, or else are
/// left out.
pub fn grid(table: &Table, keys: impl IntoIterator<Item = &'static Key>) -> Result<Grid, BadInput> {
    let mut axes = Vec::new();
    for key in keys {
        let given = table.get(key.name).map(|node| values(key, node)).transpose()?;
        let values = given.unwrap_or_else(|| Vec::from_iter(key.default_value()));
        axes.extend((!values.is_empty()).then_some(Axis { key, values }));
    }
    Ok(Grid(axes))
}

/// The number given for a key that cannot be swept, or else its default.
pub fn single(table: &Table, key: &Key) -> Result<Option<f64>, BadInput> {
    match table.get(key.name) {
        Some(node) => Ok(checked(key, node.number(key.name)?, node)?.number()),
        None => Ok(key.default_value().and_then(|value| value.number())),
    }
}

/// In increasing order, each once.
pub fn values(key: &Key, node: &Node) -> Result<Vec<Value>, BadInput> {
    match key.kind {
        Kind::Array(depth) => return Ok(vec![array(key, node, depth)?]),
        Kind::Flag => return Ok(Vec::from_iter(node.flag(key.name)?.then_some(true.into()))),
        Kind::Switch => return Ok(vec![node.flag(key.name)?.into()]),
        Kind::Text => {
            // A window or a column may be a bare number.
            let number = node.number(key.name).map(|x| x.to_string());
            return Ok(vec![
                number.or_else(|_| node.text(key.name).map(String::from))?.as_str().into(),
            ]);
        }
        _ => {}
    }
    let mut values = Vec::new();
    for node in node.one_or_many() {
        match (&key.kind, &node.item) {
            (Kind::Word(words), _) => values.push(node.word(key.name, words)?.into()),
            (_, Item::Table(ends)) => {
                for number in range(key, ends, MAX_CASES.saturating_sub(values.len()))? {
                    values.push(checked(key, number, node)?);
                }
            }
            _ => values.push(checked(key, node.number(key.name)?, node)?),
        }
    }
    values.sort();
    values.dedup();
    if values.is_empty() {
        return Err(node
            .origin
            .error(format_args!("`{}` is an empty list. Give at least one value", key.name)));
    }
    Ok(values)
}

fn array(key: &Key, node: &Node, depth: usize) -> Result<Value, BadInput> {
    match (&node.item, depth) {
        (_, 0) => Ok(node.number(key.name)?.into()),
        (Item::List(items), _) => items
            .iter()
            .map(|item| array(key, item, depth - 1))
            .collect::<Result<_, _>>()
            .map(Value::List),
        _ if matches!(key.kind, Kind::Array(1)) => {
            Err(node.mistyped(key.name, "a list, such as [0.3, 0.7]"))
        }
        _ => Err(node.mistyped(key.name, "a list of rows, such as [[5, 1], [1, 5]]")),
    }
}

fn checked(key: &Key, number: f64, node: &Node) -> Result<Value, BadInput> {
    let (Kind::Whole(allowed) | Kind::Real(allowed)) = &key.kind else {
        unreachable!("it is numeric")
    };
    let is_whole = matches!(key.kind, Kind::Whole(_));
    if allowed.contains(&number) && (!is_whole || number.fract() == 0.0) {
        return Ok(number.into());
    }
    let [low, high, given] = [*allowed.start(), *allowed.end(), number].map(Value::from);
    let kind = if is_whole { "a whole number" } else { "a number" };
    let bounds = if *allowed.end() == f64::MAX {
        format!("of at least {low}")
    } else {
        format!("from {low} to {high}")
    };
    Err(node.origin.error(format_args!("`{}` is {given}. Give {kind} {bounds}", key.name)))
}

/// Steps are taken in decimal, so that 0.1 + 0.2 is the 0.3 that a user would type.
fn range(key: &Key, table: &Table, most: usize) -> Result<impl Iterator<Item = f64>, BadInput> {
    let place = format!("the range of `{}`", key.name);
    let refuse = |why: &str| table.origin.error(format_args!("{place} {why}"));
    table.allow(&["from", "to", "step"], &place)?;
    let decimal = |part: &str| {
        let missing =
            || refuse(&format!("has no `{part}`. Write it as {{ from = 0, to = 1, step = 0.1 }}"));
        let number =
            table.get(part).ok_or_else(missing)?.number(&format!("{}.{part}", key.name))?;
        let decimal =
            Decimal::from_str_exact(&number.to_string()).ok().filter(|_| number.abs() < 1e15);
        decimal.ok_or_else(|| {
            refuse(&format!("has a `{part}` too large or too small to step with. Use a list"))
        })
    };
    let (from, to, step) = (decimal("from")?, decimal("to")?, decimal("step")?);
    if step.is_zero() {
        return Err(refuse("has a step of 0. Give the distance between its values"));
    }
    let step = if to < from { -step.abs() } else { step.abs() };
    let steps = (to - from).checked_div(step).and_then(|steps| steps.floor().to_usize());
    let too_long = || refuse(&format!("has more than {MAX_CASES} values. Use a larger step"));
    let steps = steps.filter(|&steps| steps < most).ok_or_else(too_long)?;
    Ok((0..=steps).map(move |k| {
        (from + step * Decimal::from(k)).to_string().parse().expect("a decimal is a number")
    }))
}
