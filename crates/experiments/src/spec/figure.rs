//! A spec's `[[figure]]` tables. Nothing in them reaches a job.

use figures::{Scale, Text};

use super::axis;
use super::filter::{Filter, column};
use super::tree::{Item, Node, Table};
use crate::column::Column;
use crate::error::{BadInput, Origin};
use crate::job;
use crate::key::{Key, Kind};

pub const AXES: [&str; 3] = ["x", "y", "color"];
pub const SCALES: [&str; 2] = ["linear", "log"];

pub static SIZE: [Key; 3] = [
    Key::new("width", "", "the width in mm", Kind::Real(30.0..=600.0)),
    Key::new("height", "", "the height in mm", Kind::Real(20.0..=600.0)),
    Key::new("per_row", "", "panels side by side", Kind::Whole(1.0..=12.0)),
];

/// What a figure shows, and how. What is `None` is chosen to suit the data.
#[derive(Clone)]
pub struct Design {
    pub name: String,
    pub title: Option<Text>,
    /// A column of `runs.csv`.
    pub measure: &'static str,
    pub x: Column,
    /// With a second axis, the measure is drawn as colour.
    pub y: Option<Column>,
    pub series: Option<Vec<Column>>,
    pub panels: Option<Vec<Column>>,
    /// Of x, y and the colour.
    pub styles: [AxisStyle; 3],
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub per_row: Option<usize>,
}

#[derive(Clone, Default)]
pub struct AxisStyle {
    pub label: Option<Text>,
    pub scale: Option<Scale>,
    pub range: Option<[f64; 2]>,
}

pub struct FigureEntry {
    pub design: Design,
    pub filters: Vec<Filter>,
    pub origin: Origin,
}

impl Design {
    /// Named after what it shows, such as `overlap-ratio`.
    pub fn new(measure: &'static str, x: Column, y: Option<Column>) -> Self {
        let axes = [Some(x), y].into_iter().flatten().filter_map(Column::key).map(|key| key.name);
        let name = [measure].into_iter().chain(axes).collect::<Vec<_>>().join("-");
        let (title, series, panels, styles, width, height, per_row) = Default::default();
        Self { name, title, measure, x, y, series, panels, styles, width, height, per_row }
    }
}

impl FigureEntry {
    pub fn read(table: &Table, columns: &[Column]) -> Result<Self, BadInput> {
        let styles =
            AXES.map(|axis| ["label", "scale", "range"].map(|part| format!("{axis}_{part}")));
        let mut known = vec!["name", "title", "x", "y", "color", "where", "series", "panels"];
        known.extend(
            SIZE.iter().map(|key| key.name).chain(styles.as_flattened().iter().map(String::as_str)),
        );
        table.allow(&known, "[[figure]]")?;

        let numeric: Vec<Column> =
            columns.iter().copied().filter(|c| c.key().is_some_and(Key::is_numeric)).collect();
        let axis = |key: &str| {
            let missing = || {
                table.origin.error(format_args!(
                    "`{key}` is missing from [[figure]]. Name a swept key, such as \"ratio\""
                ))
            };
            let node = table.get(key).ok_or_else(missing)?;
            column(node.text(key)?, key, &node.origin, &numeric)
        };
        let mut design = match table.get("color") {
            Some(node) => Design::new(measure(node, "color")?, axis("x")?, Some(axis("y")?)),
            None => Design::new(
                table.get("y").map_or(Ok("overlap"), |node| measure(node, "y"))?,
                axis("x")?,
                None,
            ),
        };
        let misplaced = if design.y.is_some() { &["series".to_owned()][..] } else { &styles[2] };
        if let Some((key, node)) = misplaced.iter().find_map(|key| Some((key, table.get(key)?))) {
            return Err(node.origin.error(format_args!("`{key}` does not fit here. A figure with `color` is a heat map, and one without has series")));
        }

        let list = |key: &str| {
            let one = |node: &Node| column(node.text(key)?, key, &node.origin, columns);
            table.get(key).map(|node| node.one_or_many().iter().map(one).collect()).transpose()
        };
        (design.series, design.panels) = (list("series")?, list("panels")?);
        design.name = table.get("name").map_or(Ok(design.name), file_name)?;
        design.title = text(table, "title")?;
        for (style, keys) in design.styles.iter_mut().zip(&styles) {
            *style = AxisStyle::read(table, keys)?;
        }
        let [width, height, per_row] = SIZE.each_ref().map(|key| axis::single(table, key));
        (design.width, design.height, design.per_row) =
            (width?, height?, per_row?.map(|count| count as usize));

        let filters = match table.get("where") {
            Some(Node { item: Item::Table(conditions), .. }) => {
                Filter::read_all(conditions, columns)?
            }
            Some(node) => return Err(node.mistyped("where", "a table, such as { nodes = 1e5 }")),
            None => Vec::new(),
        };
        Ok(Self { design, filters, origin: table.origin.clone() })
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
fn measure(node: &Node, key: &str) -> Result<&'static str, BadInput> {
    let name = node.text(key)?;
    let stem =
        ["_mean", "_median", "_fraction"].iter().find_map(|suffix| name.strip_suffix(suffix));
    stem.and_then(job::column)
        .map_or_else(|| node.word(key, &Vec::from_iter(job::all_columns())), Ok)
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
