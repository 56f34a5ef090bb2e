//! The curves along which transitions are looked for. A case lies on at most one.

use super::{Case, partition};
use crate::keys::{
    Axis, CONTROLS, DEGREE, GROUPS, Key, Kind, MATRIX, NODES, SIDE_INFORMATION, SIZES,
};
use crate::models::Features;
use crate::spec::{Column, GraphEntry, Spec};

/// A jump shows only beside gentler steps, so it takes this many values.
const FEWEST_FOR_A_JUMP: usize = 6;

/// Two values of an axis are only two curves.
const FEWEST_FOR_A_PLANE: usize = 3;

/// Beside the step that holds a crossing, this many are halved on the side with no groups...
pub const NULL_STEPS: usize = 1;

/// ...and this many on the side with them, which is the one that is fitted.
pub const ORDERED_STEPS: usize = 2;

/// The most points that one round adds to one curve, which has up to two crossings.
pub const POINTS_PER_ROUND: usize = 2 * (1 + NULL_STEPS + ORDERED_STEPS);

/// The axis along which a graph's groups are lost: its most finely swept control, or variable in one.
/// Failing that, it is a variable in the groups' sizes.
pub fn control(graph: &GraphEntry) -> Option<&'static Key> {
    finest(graph, &[&CONTROLS[..], &[&MATRIX]].concat(), 2).or_else(|| finest(graph, &[&SIZES], 2))
}

/// The axis along which more and more of the labels is given away.
pub fn side_information(graph: &GraphEntry) -> Option<&'static Key> {
    finest(graph, &SIDE_INFORMATION, 2)
}

/// The axis along which to look for jumps when something of the labels is given away. The theory's branch needs only its ends.
pub fn jump_axis(graph: &GraphEntry, is_on_branch: bool) -> Option<&'static Key> {
    let keys = [&SIDE_INFORMATION[..], &CONTROLS, &[&MATRIX, &SIZES]].concat();
    finest(graph, &keys, if is_on_branch { 2 } else { FEWEST_FOR_A_JUMP })
}

/// The longest axis that makes a plane with `axis`, among those that have models between their values.
pub fn across(graph: &GraphEntry, axis: &Key) -> Option<&'static Key> {
    let axes = graph
        .grid
        .0
        .iter()
        .filter(|other| other.key != axis && other.values.len() >= FEWEST_FOR_A_PLANE);
    let axes = axes.filter(|other| other.range().is_some() && !is_whole(graph, other.key));
    axes.min_by_key(|other| std::cmp::Reverse(other.values.len())).map(|other| other.key)
}

/// Whether the values of `key` are whole numbers, with no model between them.
pub fn is_whole(graph: &GraphEntry, key: &Key) -> bool {
    let is_regular = graph.form().is_some_and(|form| form.features.contains(Features::REGULAR));
    let is_whole = |key: &Key| matches!(key.kind, Kind::Whole(_)) || (is_regular && key == &DEGREE);
    is_whole(key) || graph.expressions.users(key).any(is_whole)
}

/// The longest axis among `keys` and the variables in them. The graphs along it must be of one size.
fn finest(graph: &GraphEntry, keys: &[&'static Key], fewest: usize) -> Option<&'static Key> {
    let has_signal = graph.form().is_some_and(|form| !form.features.contains(Features::NO_GROUPS));
    let inputs = keys.iter().flat_map(|key| graph.expressions.inputs(key));
    let axes = keys
        .iter()
        .chain(inputs.filter(|key| key.is_variable()))
        .filter_map(|key| graph.grid.axis(key));
    let is_swept = |axis: &&Axis| {
        let sets_size =
            graph.expressions.users(axis.key).any(|key| key == &NODES || key == &GROUPS);
        axis.range().is_some() && axis.values.len() >= fewest && has_signal && !sets_size
    };
    axes.filter(is_swept)
        .min_by_key(|axis| std::cmp::Reverse(axis.values.len()))
        .map(|axis| axis.key)
}

/// The items whose cases differ only along the axis that they are searched on, each in order along it.
pub fn curves<'c, T>(
    spec: &Spec,
    items: impl IntoIterator<Item = T>,
    case: impl Fn(&T) -> &'c Case<'c>,
) -> Vec<(&'static Key, Vec<T>)> {
    let mut curves = Vec::new();
    for items in partition(items, &[Column::Graph], &case) {
        let graph = case(&items[0]).graph;
        let (onsets, aided): (Vec<T>, Vec<T>) = items
            .into_iter()
            .filter(|item| case(item).temperature().is_none())
            .partition(|item| case(item).has_onset());
        let (on_branch, on_grid): (Vec<T>, _) =
            aided.into_iter().partition(|item| case(item).is_on_branch());
        for (axis, items) in [
            (control(graph), onsets),
            (jump_axis(graph, false), on_grid),
            (jump_axis(graph, true), on_branch),
        ] {
            let Some(axis) = axis else { continue };
            let others = spec.columns_but(&[Column::Parameter(axis)]);
            curves.extend(partition(items, &others, &case).into_iter().map(|curve| (axis, curve)));
        }
    }
    curves
}
