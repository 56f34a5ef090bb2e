//! A spec's `[[figure]]` tables. Nothing in them reaches a job.

use figures::{Scale, Text};

use super::design::{AxisStyle, Design, Picture, View};
use super::filter::{Filter, column};
use super::range::SCALES;
use super::tree::{Item, Node, Table};
use super::{Column, axis};
use crate::error::{BadInput, Origin};
use crate::keys::{Key, Kind, QUANTITIES};
use crate::record::Measure;
use crate::record::table::{LAYOUTS, Layout, REPLICATE};

pub const AXES: [&str; 3] = ["x", "y", "color"];

pub static SIZE: [Key; 3] = [
    Key::new("width", "", "the width in mm", Kind::Real(30.0..=600.0)),
    Key::new("height", "", "the height in mm", Kind::Real(20.0..=600.0)),
    Key::new("per_row", "", "panels side by side", Kind::Whole(1.0..=12.0)),
];

pub struct FigureEntry {
    pub design: Design,
    pub origin: Origin,
}

impl FigureEntry {
    pub fn read(table: &Table, columns: &[Column]) -> Result<Self, BadInput> {
        let styles =
            AXES.map(|axis| ["label", "scale", "range"].map(|part| format!("{axis}_{part}")));
        let mut known = vec!["name", "title", "x", "y", "color", "where", "series", "panels"];
        known.extend(["table", "collapse", "phases"]);
        known.extend(
            SIZE.iter().map(|key| key.name).chain(styles.as_flattened().iter().map(String::as_str)),
        );
        known.push("picture");
        table.allow(&known, "[[figure]]")?;

        let picture = picture(table)?;
        let layout = layout(table, picture, columns)?;
        let entries = layout
            .into_iter()
            .flat_map(|layout| layout.columns.iter().copied().chain([&REPLICATE]));
        let implied =
            QUANTITIES.into_iter().filter(|key| !columns.contains(&Column::Parameter(key)));
        let columns = &Vec::from_iter(columns.iter().copied().chain(implied.map(Column::Quantity)));
        let all: Vec<Column> = columns.iter().copied().chain(entries.map(Column::Entry)).collect();
        let (x, view) = match picture {
            Some(picture) => (Column::Graph, View::Picture(picture)),
            None => axes(table, layout, &all)?,
        };
        let mut design = Design::new(x, view);
        let misplaced =
            if design.view.y().is_some() { &["series".to_owned()][..] } else { &styles[2] };
        if let Some((key, node)) = misplaced.iter().find_map(|key| Some((key, table.get(key)?))) {
            return Err(node.origin.error(format_args!("`{key}` does not fit here. A figure with `color` is a heat map, and one without has series")));
        }

        let list = |key: &str, columns: &[Column]| {
            let one = |node: &Node| column(node.text(key)?, key, &node.origin, columns);
            table.get(key).map(|node| node.one_or_many().iter().map(one).collect()).transpose()
        };
        (design.series, design.panels) = (list("series", &all)?, list("panels", columns)?);
        design.has_phases = table.get("phases").map_or(Ok(true), |node| node.flag("phases"))?;
        design.name = table.get("name").map_or(Ok(design.name), file_name)?;
        design.title = text(table, "title")?;
        for (style, keys) in design.styles.iter_mut().zip(&styles) {
            *style = AxisStyle::read(table, keys)?;
        }
        let [width, height, per_row] = SIZE.each_ref().map(|key| axis::single(table, key));
        (design.width, design.height, design.per_row) =
            (width?, height?, per_row?.map(|count| count as usize));

        design.filters = match table.get("where") {
            Some(Node { item: Item::Table(conditions), .. }) => Filter::read_all(conditions, &all)?,
            Some(node) => return Err(node.mistyped("where", "a table, such as { nodes = 1e5 }")),
            None => Vec::new(),
        };
        Ok(Self { design, origin: table.origin.clone() })
    }
}

fn picture(table: &Table) -> Result<Option<Picture>, BadInput> {
    let Some(node) = table.get("picture") else { return Ok(None) };
    table.allow(
        &["picture", "name", "title", "where", "width", "per_row"],
        "a [[figure]] with `picture`",
    )?;
    node.choice("picture").map(Some)
}

/// The table that the figure is of, if any.
fn layout(
    table: &Table,
    picture: Option<Picture>,
    columns: &[Column],
) -> Result<Option<&'static Layout>, BadInput> {
    let (key, name) = match (picture, table.get("table")) {
        (Some(picture), _) => ("picture", picture.layout().name),
        (None, Some(node)) => ("table", node.word("table", &LAYOUTS.map(|layout| layout.name))?),
        (None, None) => return Ok(None),
    };
    match Layout::named(name) {
        Some(Layout { flag, .. }) if !columns.contains(&Column::Option(flag)) => {
            Err(table.origin_of(key).error(format_args!(
                "`{key}`: no method records \"{name}\". Add {} = true to a [[method]]",
                flag.name
            )))
        }
        layout => Ok(layout),
    }
}

/// The x axis and the view that a figure's keys ask for. `columns` include those of its table.
fn axes(
    table: &Table,
    layout: Option<&'static Layout>,
    columns: &[Column],
) -> Result<(Column, View), BadInput> {
    let axis = |key: &str, is_allowed: fn(&Column) -> bool| {
        let missing = || {
            table.origin.error(format_args!(
                "`{key}` is missing from [[figure]]. Name a swept key, such as \"ratio\""
            ))
        };
        let node = table.get(key).ok_or_else(missing)?;
        let allowed = Vec::from_iter(columns.iter().copied().filter(is_allowed));
        column(node.text(key)?, key, &node.origin, &allowed)
    };
    let is_numeric: fn(&Column) -> bool = |column| column.key().is_some_and(Key::is_numeric);
    let is_entry: fn(&Column) -> bool = |column| matches!(column, Column::Entry(_));
    let is_called = |key: &str, word: &str| {
        table.text(key).map(|text| text.is_some_and(|text| text.eq_ignore_ascii_case(word)))
    };
    let collapse = table.get("collapse").map_or(Ok(false), |node| node.flag("collapse"))?;
    let y_measure = || table.get("y").map_or(Ok(Measure::Overlap), |y| measure(y, "y"));
    let (view, misplaced) = match (layout, table.get("color")) {
        (Some(layout), _) if table.get("y").is_none() || is_called("y", "density")? => {
            axis("x", is_entry)?;
            (View::Table(layout, None), &["color", "collapse"][..])
        }
        (Some(layout), _) => {
            (View::Table(layout, axis("y", is_entry)?.key()), &["color", "collapse"][..])
        }
        (_, None) if !collapse && is_called("x", Measure::Seconds.name())? => {
            return Ok((Column::Graph, View::Race(y_measure()?)));
        }
        _ if collapse => (View::Collapse, &["color", "y"][..]),
        _ if is_called("color", "phase")? => (View::Phases(axis("y", is_numeric)?), &[][..]),
        (_, Some(node)) => (View::Map(measure(node, "color")?, axis("y", is_numeric)?), &[][..]),
        _ => (View::Lines(y_measure()?), &[][..]),
    };
    match misplaced.iter().find(|key| table.get(key).is_some()) {
        Some(key) => Err(table.origin_of(key).error(format_args!(
            "`{key}` does not fit a figure with `{}`. Leave it out",
            if layout.is_some() { "table" } else { "collapse" }
        ))),
        None => Ok((axis("x", is_numeric)?, view)),
    }
}

impl AxisStyle {
    fn read(table: &Table, [label, scale, range]: &[String; 3]) -> Result<Self, BadInput> {
        let word = table.get(scale).map(|node| node.word(scale, &SCALES)).transpose()?;
        let scale = word.map(|word| if word == "log" { Scale::Log } else { Scale::Linear });
        let ends = |node: &Node| {
            let ends = node
                .one_or_many()
                .iter()
                .map(|end| end.number(range))
                .collect::<Result<Vec<_>, _>>()?;
            match ends[..] {
                [low, _] if low <= 0.0 && scale == Some(Scale::Log) => Err(node
                    .origin
                    .error(format_args!("`{range}` is on a log scale. Start it above 0"))),
                [low, high] if low < high && (high - low).is_finite() => Ok([low, high]),
                _ => Err(node
                    .origin
                    .error(format_args!("`{range}` must be two numbers, the lower first"))),
            }
        };
        Ok(Self {
            label: text(table, label)?,
            scale,
            range: table.get(range).map(ends).transpose()?,
        })
    }
}

/// A column of `runs.csv`, which may go by its name in `summary.csv`.
fn measure(node: &Node, key: &str) -> Result<Measure, BadInput> {
    let name = node.text(key)?;
    let stem =
        ["_mean", "_median", "_fraction"].iter().find_map(|suffix| name.strip_suffix(suffix));
    stem.and_then(|stem| stem.parse().ok()).map_or_else(|| node.choice(key), Ok)
}

/// Text is shown as it is, unless it is given as `{ markup = "…" }`.
fn text(table: &Table, key: &str) -> Result<Option<Text>, BadInput> {
    if let Some(Node { item: Item::Table(inner), .. }) = table.get(key) {
        inner.allow(&["markup"], &format!("`{key}`"))?;
        return Ok(inner.text("markup")?.map(Text::markup));
    }
    Ok(table.text(key)?.map(Text::plain))
}

fn file_name(node: &Node) -> Result<String, BadInput> {
    let name = node.text("name")?;
    let is_safe = name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
    match is_safe && (1..=100).contains(&name.len()) && !name.starts_with('.') {
        true => Ok(name.to_owned()),
        false => Err(node.mistyped("name", "a short file name of letters, digits, - and _")),
    }
}
