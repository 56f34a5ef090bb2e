//! Figures from plain descriptions to their three files.

use figures::{Axis, Cell, Figure, HeatMap, Point, Scale, Series, Style, Text};

fn figure(scale: Scale, points: &[(f64, f64)]) -> Figure {
    let mut figure = Figure::new(
        Axis::linear(Text::markup("*c*_{in}")),
        Axis { label: Text::plain("y"), scale },
    );
    let points = points.iter().map(|&(x, y)| Point::at(x, y)).collect();
    figure.series.push(Series { label: Text::plain("data"), style: Style::Joined(0), points });
    figure
}

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn all_three_files_are_a_column_wide_and_carry_their_text() {
    let files = figure(Scale::Linear, &[(0.0, -1.0), (1.0, 1.0)]).render().unwrap();
    assert!(files.svg.contains(r#"width="86.00mm""#) && files.svg.contains(">−0.5<"));
    assert!(files.svg.contains(
        r#"<tspan font-style="oblique">c</tspan><tspan font-size="115" dy="32">in</tspan>"#
    ));
    assert!(contains(&files.pdf, "243.7") && contains(&files.pdf, "DejaVuSans-Oblique"));
    assert_eq!(files.png[16..20], 1354u32.to_be_bytes());
}

#[test]
fn a_users_text_stays_text() {
    let mut figure = figure(Scale::Linear, &[(0.0, 0.0)]);
    figure.heading.push(Text::plain("<b>*a*_{1}^{2}\\ & 群\u{0}</text>"));
    assert!(
        figure
            .render()
            .unwrap()
            .svg
            .contains("<tspan>&lt;b&gt;*a*_{1}^{2}\\ &amp; 群 &lt;/text&gt;</tspan>")
    );
}

#[test]
fn a_log_axis_names_its_decades_to_the_last() {
    let svg = figure(Scale::Log, &[(0.0, 1e-5), (1.0, 1e5), (2.0, 0.0)]).svg();
    assert!([">−4<", ">0.01<", ">100<", ">4<"].iter().all(|label| svg.contains(label)));
}

#[test]
fn numbers_are_written_as_in_print() {
    let written = [0.0, -0.25, 1e5, 2e4, 12345.0, 1.5e-7].map(Text::number);
    assert_eq!(
        written,
        ["0", "−0.25", "10^{5}", "2×10^{4}", "12345", "1.5×10^{−7}"].map(Text::markup)
    );
}

#[test]
fn awkward_data_still_draw() {
    let awkward: [&[(f64, f64)]; 5] = [
        &[],
        &[(1.0, 0.0)],
        &[(0.0, f64::NAN), (1.0, f64::INFINITY)],
        &[(1e-30, 1e300), (2e-30, -1e300)],
        &[(1.0, 1.0), (1.0 + 1e-8, 1.0)],
    ];
    for (points, scale) in
        awkward.into_iter().flat_map(|points| [(points, Scale::Linear), (points, Scale::Log)])
    {
        let mut figure = figure(scale, points);
        assert!(!figure.render().unwrap().svg.contains("NaN"));
        let cells =
            points.iter().map(|&(x, y)| Cell { x, y, value: Some(y), flagged: true }).collect();
        figure.heat_map = Some(HeatMap { label: Text::plain("z"), cells });
        assert!(!figure.render().unwrap().svg.contains("NaN"));
    }
}
